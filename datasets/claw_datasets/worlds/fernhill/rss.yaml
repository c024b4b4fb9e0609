feeds:
  - {id: FEED-101, name: Freight Ledger, url: "https://freightledger.example/feed", category: Supply chains, is_subscribed: true}
  - {id: FEED-102, name: Under Glass, url: "https://underglass.example/rss", category: Horticulture, is_subscribed: true}
  - {id: FEED-103, name: Solder Notes, url: "https://soldernotes.example/atom", category: Electronics, is_subscribed: true}
  - {id: FEED-104, name: Steady Miles, url: "https://steadymiles.example/feed", category: Running}
  - {id: FEED-105, name: Operations Research Letterbox, url: "https://orletterbox.example/feed", category: Supply chains}
articles:
  - {id: ART-101, feed_id: FEED-101, time: 2026-02-24T07:00, title: Factories restart slowly after the new year holiday, body: "Plants around Shenzhen are running at about 70% of capacity as workers return. Buyers should expect backlogs to last into late March.", is_read: true, is_starred: true}
  - {id: ART-102, feed_id: FEED-102, time: 2026-02-26T10:30, title: Growers turn to sensors to cut heating bills, body: "A survey of 140 glasshouse growers found that those with zone-by-zone climate sensing used 11% less gas last winter.", is_read: true}
  - {id: ART-103, feed_id: FEED-103, time: 2026-03-03T12:00, title: Where the microamps go, body: "A radio that fails to go back to sleep is the usual cause of a flat battery in a sensor node. Measure sleep current after every firmware change.", is_read: true}
  - {id: ART-104, feed_id: FEED-101, time: 2026-03-05T07:00, title: Air freight from South China rises 9%, body: "Rates to northern Europe reached £4.10 a kilo this week as shippers tried to make up lost time. Sea freight is steady at 34 days port to port."}
  - {id: ART-105, feed_id: FEED-104, time: 2026-03-05T18:00, title: Building up to a half marathon, body: "Add no more than 2 km to the long run each week, and ease off every fourth week."}
  - {id: ART-106, feed_id: FEED-102, time: 2026-03-06T09:15, title: What to see at GreenTech, body: "The fair comes to Amsterdam on 24 and 25 March with 480 exhibitors. Talks on wireless sensing fill the first afternoon."}
  - {id: ART-107, feed_id: FEED-105, time: 2026-03-06T14:00, title: Variance matters more than the mean, body: "In a study of 62 small manufacturers, the spread of supplier lead times explained twice as many stock-outs as their average length."}
  - {id: ART-108, feed_id: FEED-103, time: 2026-03-09T12:00, title: Lead times lengthen for low-power radio chips, body: "Distributors now quote 14 weeks, up from 10 in December. Passives and connectors are unaffected."}
  - {id: ART-109, feed_id: FEED-101, time: 2026-03-10T07:00, title: Cardboard prices to rise in April, body: "Two large mills have announced a 6% increase on corrugated board from 1 April. Box makers are expected to pass most of it on."}
digests:
  - {id: DIG-101, time: 2026-02-27T16:00, title: February reading, body: "Two pieces worth five minutes: one on factory backlogs, one on what growers save.", article_ids: [ART-101, ART-102], recipients: [priya@fernhill.example, jonah@fernhill.example]}
