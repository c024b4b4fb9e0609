posts:
  - {id: POST-101, author: Tessa Marlow, time: 2026-02-28T12:10, audience: friends, text: "Ten muddy kilometres and a very large breakfast.", reactions: {Bea Lindqvist: love, Felix Marlow: like}, comments: [{author: Joan Marlow, time: 2026-02-28T14:02, text: Well done love}]}
  - {id: POST-102, author: Fernhill Instruments, time: 2026-03-03T10:00, audience: public, text: "We will be at GreenTech in Amsterdam on 24 and 25 March. Come and meet the SP-200, the CN-40 and the people who make them.", reactions: {Jonah Beckett: like, Ingrid Voss: like}}
  - {id: POST-103, author: Ashton Court Runners, time: 2026-03-05T19:00, audience: public, text: "New runners are welcome every Saturday at 09:00, at the lodge gate. Nobody is left behind.", reactions: {Bea Lindqvist: like}, is_saved: true}
  - {id: POST-104, author: Felix Marlow, time: 2026-03-07T17:35, audience: friends, text: "First loaf that did not need a saw.", reactions: {Tessa Marlow: laugh}}
  - {id: POST-105, author: Joan Marlow, time: 2026-03-08T11:20, audience: friends, text: "Daffodils all along the wall. I have my eye on a climbing rose for the bare corner.", comments: [{author: Felix Marlow, time: 2026-03-08T12:01, text: Looking good Mum}]}
  - {id: POST-106, author: Mo Siddiq, time: 2026-03-09T18:15, audience: public, text: "Alder Row litter pick on Sunday the 22nd. Bags and grabbers provided."}
events:
  - {id: FBE-101, host: Ashton Court Runners, title: Club quiz night, start: 2026-03-19T19:30, end: 2026-03-19T22:00, location: "The Lodge Arms, Bristol", places_left: 6, reply: interested}
  - {id: FBE-102, host: Felix Marlow, title: Felix's birthday supper, start: 2026-03-21T19:00, end: 2026-03-21T23:00, location: "3 Quay Street, Cardiff"}
  - {id: FBE-103, host: Mo Siddiq, title: Alder Row litter pick, start: 2026-03-22T10:00, end: 2026-03-22T12:00, location: "Alder Row, Bristol"}
  - {id: FBE-104, host: Kiln Yard Studio, title: Pottery taster, start: 2026-03-28T14:00, end: 2026-03-28T16:00, location: "Kiln Yard, Bristol", places_left: 0}
