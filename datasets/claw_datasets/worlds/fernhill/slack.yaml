users:
  - {id: USR-101, name: Priya Nair, email: priya@fernhill.example}
  - {id: USR-102, name: Owen Pryce, email: owen@fernhill.example}
  - {id: USR-103, name: Dana Okoro, email: dana@fernhill.example}
  - {id: USR-104, name: Marek Zielinski, email: marek@fernhill.example}
  - {id: USR-105, name: Hana Sato, email: hana@fernhill.example}
  - {id: USR-106, name: Jonah Beckett, email: jonah@fernhill.example}
channels:
  - {id: CHN-101, name: announcements, topic: Company news, members: [priya@fernhill.example, tessa@fernhill.example, owen@fernhill.example, dana@fernhill.example, marek@fernhill.example, hana@fernhill.example, jonah@fernhill.example], posters: [priya@fernhill.example]}
  - {id: CHN-102, name: operations, topic: "Stock, suppliers and shipping", members: [tessa@fernhill.example, marek@fernhill.example, hana@fernhill.example, priya@fernhill.example]}
  - {id: CHN-103, name: firmware, topic: Releases and bugs, members: [owen@fernhill.example, hana@fernhill.example, tessa@fernhill.example]}
  - {id: CHN-104, name: sales, topic: Customers and fairs, members: [jonah@fernhill.example, priya@fernhill.example]}
  - {id: CHN-105, name: leadership, kind: private, members: [priya@fernhill.example, tessa@fernhill.example, dana@fernhill.example, jonah@fernhill.example]}
  - {id: CHN-106, name: Marek Zielinski, kind: direct, members: [tessa@fernhill.example, marek@fernhill.example]}
messages:
  - {id: SLM-101, channel_id: CHN-102, time: 2026-02-16T08:45, sender: marek@fernhill.example, text: "The courier collects at 15:30. Orders packed later go the next day.", is_pinned: true}
  - {id: SLM-102, channel_id: CHN-101, time: 2026-03-02T12:00, sender: priya@fernhill.example, text: "We are exhibiting at GreenTech in Amsterdam on 24 and 25 March.", reactions: {tada: [jonah@fernhill.example, hana@fernhill.example]}}
  - {id: SLM-103, channel_id: CHN-104, time: 2026-03-06T14:10, sender: jonah@fernhill.example, text: "Ingrid from Polderglas plans to visit our stand."}
  - {id: SLM-104, channel_id: CHN-103, time: 2026-03-09T10:05, sender: owen@fernhill.example, text: "CN-40 firmware 2.4 is in review. It mends the battery drain in 2.3."}
  - {id: SLM-105, channel_id: CHN-103, time: 2026-03-09T10:12, sender: hana@fernhill.example, text: "Can I give customers a date?", thread_id: SLM-104}
  - {id: SLM-106, channel_id: CHN-103, time: 2026-03-09T10:20, sender: owen@fernhill.example, text: "Not before Wednesday's review.", thread_id: SLM-104}
  - {id: SLM-107, channel_id: CHN-105, time: 2026-03-09T16:00, sender: priya@fernhill.example, text: "Send me anything for Thursday's agenda by Wednesday evening."}
  - {id: SLM-108, channel_id: CHN-102, time: 2026-03-10T08:15, sender: marek@fernhill.example, text: "No sign of the Lanhai boards yet."}
  - {id: SLM-109, channel_id: CHN-106, time: 2026-03-10T08:31, sender: marek@fernhill.example, text: "The sheets for tomorrow's stock count are on your desk."}
