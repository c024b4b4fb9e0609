# What a made-up persona is drawn from.
places:
  - {city: Leeds, timezone: Europe/London, currency: GBP, other_cities: [London, Edinburgh, Manchester, Bristol]}
  - {city: Glasgow, timezone: Europe/London, currency: GBP, other_cities: [London, Aberdeen, Newcastle, Birmingham]}
  - {city: Dublin, timezone: Europe/Dublin, currency: EUR, other_cities: [Cork, Galway, Belfast, Limerick]}
  - {city: Utrecht, timezone: Europe/Amsterdam, currency: EUR, other_cities: [Brussels, Cologne, Paris, Groningen]}
  - {city: Hamburg, timezone: Europe/Berlin, currency: EUR, other_cities: [Berlin, Frankfurt, Cologne, Hanover]}
  - {city: Baltimore, timezone: America/New_York, currency: USD, other_cities: [New York, Philadelphia, Richmond, Newark]}
  - {city: Portland, timezone: America/Los_Angeles, currency: USD, other_cities: [Seattle, Eugene, Tacoma, Vancouver]}
  - {city: Ottawa, timezone: America/Toronto, currency: CAD, other_cities: [Toronto, Montreal, Kingston, Quebec City]}
trades:
  - {suffix: Coffee, industry: coffee roasting, goods: [espresso blend sacks, filter papers, grinder burrs, takeaway cups, milk jugs, valve bags, descaler tubs, tasting spoons]}
  - {suffix: Cycles, industry: bicycle manufacture, goods: [brake pads, chain sets, alloy rims, saddles, inner tubes, bottom brackets, rear lights, gear cables]}
  - {suffix: Diagnostics, industry: laboratory supplies, goods: [pipette tips, sample vials, nitrile gloves, reagent kits, filter membranes, petri dishes, cryo boxes, swab packs]}
  - {suffix: Lighting, industry: commercial lighting, goods: [LED drivers, track heads, dimmer modules, diffuser panels, ceiling brackets, cable glands, motion sensors, exit signs]}
  - {suffix: Press, industry: book publishing, goods: [paper reams, mailing boxes, dust jackets, toner cartridges, display stands, bookplates, binding tape rolls, padded envelopes]}
  - {suffix: Outdoors, industry: camping equipment, goods: [tent poles, gas stoves, dry bags, head torches, sleeping mats, guy lines, water filters, zip sliders]}
  - {suffix: Networks, industry: network installation, goods: [patch cables, access points, rack shelves, fibre modules, wall plates, power strips, cable ties, switch fans]}
  - {suffix: Interiors, industry: office furniture, goods: [desk frames, castors, monitor arms, acoustic panels, drawer runners, seat cushions, cable trays, shelf brackets]}
roles: [Operations manager, Account manager, Programme lead, Head of customer service, Purchasing manager, Office manager, Product manager, Regional manager]
interests: [running, baking, cycling, birdwatching, chess, gardening, pottery, swimming, photography, hiking, jazz, woodwork, climbing, knitting, astronomy, sailing]
traits: [terse, chatty, forgetful, frugal, an early riser, careful with money, always in a hurry, fond of lists, slow to answer mail, particular about detail]
