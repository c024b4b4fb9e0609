databases:
  - id: DB-101
    title: Projects
    properties:
      - {name: Stage, type: select, options: [Planned, In progress, Blocked, Done]}
      - {name: Lead, type: email}
      - {name: Due, type: date}
      - {name: Budget, type: number}
  - id: DB-102
    title: Suppliers
    properties:
      - {name: Supplies, type: text}
      - {name: Contact, type: email}
      - {name: Quoted lead days, type: number}
      - {name: Approved, type: checkbox}
pages:
  - {id: PAGE-101, title: Operations, edited_at: 2026-01-12T10:00, edited_by: tessa@fernhill.example, blocks: ["Purchasing, the warehouse and support. The stand-up is on Tuesdays at 09:30."]}
  - {id: PAGE-102, title: Warehouse, parent_id: PAGE-101, edited_at: 2026-02-03T15:10, edited_by: marek@fernhill.example, blocks: [Goods in until 12:00. The courier collects at 16:00.]}
  - {id: PAGE-103, title: How we count stock, parent_id: PAGE-102, edited_at: 2026-02-11T11:30, edited_by: marek@fernhill.example, blocks: ["Count in pairs, shelf by shelf.", Recount any line that is out by more than 2%.]}
  - {id: PAGE-104, title: GreenTech 2026, edited_at: 2026-03-05T14:00, edited_by: jonah@fernhill.example, blocks: ["Amsterdam, 24-25 March.", "Demo kit: four SP-200, two CN-40 and one GW-5."]}
  - {id: PAGE-105, title: Release CN-40 firmware 2.4, parent_id: DB-101, edited_at: 2026-03-09T16:45, edited_by: owen@fernhill.example, properties: {Stage: In progress, Lead: owen@fernhill.example, Due: "2026-03-20"}, blocks: [Mends the battery drain in 2.3. In review.]}
  - {id: PAGE-106, title: April CN-40 build, parent_id: DB-101, edited_at: 2026-03-06T09:20, edited_by: tessa@fernhill.example, properties: {Stage: Blocked, Lead: tessa@fernhill.example, Due: "2026-04-17", Budget: 14000}, blocks: [Waiting for the boards from Lanhai.]}
  - {id: PAGE-107, title: GreenTech stand, parent_id: DB-101, edited_at: 2026-03-05T14:05, edited_by: jonah@fernhill.example, properties: {Stage: In progress, Lead: jonah@fernhill.example, Due: "2026-03-24", Budget: 6500}}
  - {id: PAGE-108, title: Find a second board supplier, parent_id: DB-101, edited_at: 2026-03-05T12:00, edited_by: tessa@fernhill.example, properties: {Stage: Planned, Lead: tessa@fernhill.example, Due: "2026-05-29", Budget: 2000}}
  - {id: PAGE-109, title: Lanhai Electronics, parent_id: DB-102, edited_at: 2026-01-20T10:00, edited_by: tessa@fernhill.example, properties: {Supplies: Circuit boards, Contact: chenwei@lanhai.example, Quoted lead days: 35, Approved: true}}
  - {id: PAGE-110, title: Severn Packaging, parent_id: DB-102, edited_at: 2026-01-20T10:05, edited_by: tessa@fernhill.example, properties: {Supplies: Boxes, Contact: gareth@severnpack.example, Quoted lead days: 7, Approved: true}}
