colleagues:
  - {id: COL-101, name: Priya Nair, email: priya@fernhill.example, role: Managing director}
  - {id: COL-102, name: Owen Pryce, email: owen@fernhill.example, role: Firmware engineer}
  - {id: COL-103, name: Dana Okoro, email: dana@fernhill.example, role: Finance manager}
  - {id: COL-104, name: Marek Zielinski, email: marek@fernhill.example, role: Warehouse supervisor}
  - {id: COL-105, name: Hana Sato, email: hana@fernhill.example, role: Support specialist}
  - {id: COL-106, name: Jonah Beckett, email: jonah@fernhill.example, role: Sales lead}
  - {id: COL-107, name: Tessa Marlow, email: tessa@fernhill.example, role: Operations lead}
lists:
  - {id: DL-101, name: Operations, email: ops@fernhill.example, members: [tessa@fernhill.example, marek@fernhill.example, hana@fernhill.example]}
  - {id: DL-102, name: Leadership, email: leadership@fernhill.example, members: [priya@fernhill.example, tessa@fernhill.example, dana@fernhill.example, jonah@fernhill.example]}
  - {id: DL-103, name: Everyone, email: all@fernhill.example, members: [ops@fernhill.example, leadership@fernhill.example, owen@fernhill.example]}
messages:
  - {id: MSG-201, folder: archive, time: 2026-03-02T10:20, sender: jonah@fernhill.example, to: [leadership@fernhill.example], subject: GreenTech stand confirmed, body: "We have our stand in Amsterdam for 24 and 25 March. Tessa, can operations get the demo kit there by the 23rd?"}
  - {id: MSG-202, time: 2026-03-04T08:05, sender: chenwei@lanhai.example, to: [tessa@fernhill.example], subject: CN-40 board order, body: "Dear Tessa, I am sorry that the CN-40 boards are behind plan. We are waiting for radio modules. I will give you a firm date as soon as I have one."}
  - {id: MSG-203, folder: sent, time: 2026-03-04T09:40, sender: tessa@fernhill.example, to: [chenwei@lanhai.example], cc: [marek@fernhill.example], subject: "Re: CN-40 board order", body: "Thank you for telling me. A part shipment would help, if any boards are ready sooner.", in_reply_to: MSG-202}
  - {id: MSG-204, time: 2026-03-05T16:30, sender: priya@fernhill.example, to: [leadership@fernhill.example], subject: "Confidential: second source for boards", body: "I would like us to discuss a second board supplier at next Thursday's meeting. Please keep this among ourselves for now."}
  - {id: MSG-205, time: 2026-03-06T11:12, sender: gareth@severnpack.example, to: [tessa@fernhill.example], subject: Easter deliveries, body: "We are closed from 3 to 6 April. Orders placed by 27 March will reach you before then."}
  - {id: MSG-206, time: 2026-03-09T15:45, sender: dana@fernhill.example, to: [all@fernhill.example], subject: February expenses, body: "I am closing February on Wednesday afternoon. Please have your claims in by noon that day.", is_read: false}
  - {id: MSG-207, time: 2026-03-10T07:52, sender: i.voss@polderglas.example, to: [tessa@fernhill.example], cc: [hana@fernhill.example], subject: Climate node batteries, body: "Good morning Tessa. Our CN-40 nodes have been running down quickly since firmware 2.3. Is there any news of the update?", is_read: false}
deliveries:
  - {id: MSG-203, internal: [marek@fernhill.example], outside: [chenwei@lanhai.example], read_by: [marek@fernhill.example]}
