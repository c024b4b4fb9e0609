name: Marit Holloway
role: Purchasing manager
company: Lowmere Cycles
industry: bicycle manufacture
goods: [brake pads, chain sets, alloy rims, saddles, inner tubes, bottom brackets, rear lights, gear cables]
city: Leeds
other_cities: [London, Edinburgh, Manchester, Bristol]
timezone: Europe/London
currency: GBP
interests: [birdwatching, baking, swimming]
traits: [terse, careful with money]
unused_services: [qq, zhihu, feishu, stumail, zotero, obsidian]
today: 2026-03-10
