groups:
  - {id: GRP-101, name: Lanhai and Fernhill production, members: [tessa@fernhill.example, marek@fernhill.example, chenwei@lanhai.example, liumin@lanhai.example]}
  - {id: GRP-102, name: Board engineering, members: [tessa@fernhill.example, owen@fernhill.example, liumin@lanhai.example]}
messages:
  - {id: FSM-101, group_id: GRP-102, time: 2026-02-26T09:15, sender: owen@fernhill.example, text: "The test checklist is shared here. Edit it as you see fit."}
  - {id: FSM-102, group_id: GRP-101, time: 2026-03-05T08:40, sender: chenwei@lanhai.example, text: "I have updated the production plan after our call."}
  - {id: FSM-103, group_id: GRP-101, time: 2026-03-09T08:20, sender: marek@fernhill.example, text: "Please put the order number on every carton this time."}
  - {id: FSM-104, group_id: GRP-101, time: 2026-03-09T08:34, sender: liumin@lanhai.example, text: "Understood. I have told the packing line."}
docs:
  - id: DOC-101
    title: Production plan
    author: chenwei@lanhai.example
    shared: {GRP-101: view}
    revisions:
      - {time: 2026-02-10T07:30, editor: chenwei@lanhai.example, body: "CN-40 boards: on plan."}
      - {time: 2026-03-05T08:38, editor: chenwei@lanhai.example, body: "CN-40 boards: late, waiting for radio modules. Date to be confirmed."}
  - id: DOC-102
    title: Board test checklist
    author: owen@fernhill.example
    shared: {GRP-102: edit}
    revisions:
      - {time: 2026-02-26T09:10, editor: owen@fernhill.example, body: "1. Inspect the solder joints.\n2. Measure the sleep current.\n3. Pair with a GW-5."}
meetings:
  - {id: FMT-101, group_id: GRP-101, topic: CN-40 board delay, organizer: chenwei@lanhai.example, start: 2026-03-05T08:00, end: 2026-03-05T08:30, state: ended}
