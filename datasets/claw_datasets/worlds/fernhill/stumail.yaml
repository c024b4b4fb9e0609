courses:
  - {id: CRS-101, title: MSc Dissertation, list_address: dissertation@lists.avonside.example, staff: [a.osei@avonside.example]}
  - {id: CRS-102, title: Inventory and Forecasting, list_address: forecasting@lists.avonside.example, staff: [r.whitlock@avonside.example]}
assignments:
  - {id: ASG-101, course_id: CRS-101, title: Research question, due: 2026-02-06T12:00, word_limit: 100}
  - {id: ASG-102, course_id: CRS-102, title: Safety stock case note, due: 2026-03-20T12:00, word_limit: 500}
  - {id: ASG-103, course_id: CRS-101, title: Methods outline, due: 2026-04-02T12:00, word_limit: 1500}
submissions:
  - {id: SUB-101, assignment_id: ASG-101, time: 2026-02-05T21:14, text: "How far do quoted supplier lead times differ from actual ones at small electronics makers, and what predicts the gap?", mark: 68, feedback: "A clear question. Say how many orders you can get data on."}
messages:
  - {id: MSG-301, folder: archive, time: 2026-02-05T21:14, sender: coursework@avonside.example, to: [t.marlow@avonside.example], subject: Receipt for SUB-101, body: "We have received your work for: Research question"}
  - {id: MSG-302, time: 2026-03-03T13:10, sender: r.whitlock@avonside.example, to: [forecasting@lists.avonside.example], subject: Safety stock case note, body: "The case note is due at noon on 20 March. Keep to 500 words, and state the service level that you assume."}
  - {id: MSG-303, time: 2026-03-05T17:25, sender: a.osei@avonside.example, to: [t.marlow@avonside.example], subject: Supervision on the 13th, body: "Tessa, please bring your lead time data and a first list of sources when we meet on Friday 13 March at 16:00."}
  - {id: MSG-304, folder: sent, time: 2026-03-05T20:02, sender: t.marlow@avonside.example, to: [a.osei@avonside.example], subject: "Re: Supervision on the 13th", body: "Will do. See you then.", in_reply_to: MSG-303}
  - {id: MSG-305, time: 2026-03-09T06:00, sender: library@avonside.example, to: [t.marlow@avonside.example], subject: A loan is due soon, body: "Buffers and Bottlenecks is due back on 18 March.", is_read: false}
