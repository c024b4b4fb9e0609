name: Desmond Achebe
role: Account manager
company: Tidewell Coffee
industry: coffee roasting
goods: [espresso blend sacks, filter papers, grinder burrs, takeaway cups, milk jugs, valve bags]
city: Portland
other_cities: [Seattle, Eugene, Tacoma]
timezone: America/Los_Angeles
currency: USD
interests: [jazz, hiking]
traits: [chatty, forgetful]
