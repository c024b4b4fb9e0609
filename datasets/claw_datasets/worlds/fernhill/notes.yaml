notes:
  - {id: NOTE-101, title: Packing list for work trips, updated: 2026-01-18T20:10, is_pinned: true, body: "Passport, plug adapter, laptop charger, business cards, running shoes."}
  - {id: NOTE-102, title: Journal, updated: 2026-03-01T22:05, is_locked: true, body: "A tiring week, but the long run helped."}
  - id: NOTE-103
    kind: meeting
    title: Operations stand-up, 3 March
    updated: 2026-03-03T09:50
    attendees: [tessa@fernhill.example, marek@fernhill.example, hana@fernhill.example]
    body: The CN-40 boards from Lanhai are late. Hana is seeing more battery complaints, all on firmware 2.3.
    action_items: ["Marek: prepare the stock count for 11 March", "Hana: list the customers on firmware 2.3", "Tessa: chase Lanhai"]
  - id: NOTE-104
    kind: meeting
    title: Leadership meeting, 5 March
    updated: 2026-03-05T11:40
    attendees: [priya@fernhill.example, tessa@fernhill.example, dana@fernhill.example, jonah@fernhill.example]
    body: GreenTech is on 24-25 March in Amsterdam. Firmware 2.4 should be out before it. Agreed to look for a second board supplier.
    action_items: ["Jonah: invite Polderglas to the stand", "Tessa: present supplier lead times on 12 March"]
  - {id: NOTE-105, title: Present ideas for Mum, updated: 2026-03-08T16:30, body: "A climbing rose, good secateurs or a bird bath."}
  - {id: NOTE-106, title: Shopping, updated: 2026-02-28T09:15, trashed: 2026-03-01T10:00, body: "Rice, lemons, coffee."}
