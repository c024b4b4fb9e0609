messages:
  - {id: SMS-101, time: 2026-03-08T16:05, number: "+447700900114", direction: in, text: "Lovely to talk. The daffodils are out. x"}
  - {id: SMS-102, time: 2026-03-09T17:48, number: "+447700900115", direction: out, text: "Leaving now. Need anything?"}
  - {id: SMS-103, time: 2026-03-09T17:50, number: "+447700900115", direction: in, text: "Oat milk please"}
  - {id: SMS-104, time: 2026-03-10T08:12, number: "+447700900117", direction: in, text: "Took in a parcel for you, knock any time after 6"}
