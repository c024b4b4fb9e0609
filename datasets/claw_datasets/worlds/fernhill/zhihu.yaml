questions:
  - {id: QST-101, asker: Lin Qiao, time: 2026-01-19T03:10, title: "How long do Shenzhen factories take to recover after Spring Festival?", detail: We order assembled boards and want to plan around it., topics: [Manufacturing, Supply chains], is_followed: true}
  - {id: QST-102, asker: Zhou Min, time: 2026-02-08T09:45, title: "How do you set safety stock when lead times vary?", topics: [Supply chains, Inventory]}
  - {id: QST-103, asker: Guo Tao, time: 2026-02-20T13:00, title: "Which board maker is the best?", topics: [Manufacturing], closed_because: It invites advertising}
  - {id: QST-104, asker: He Yun, time: 2026-03-08T06:30, title: "What is a part-time master's in Britain like alongside a job?", detail: I would like to know how many hours a week it really takes., topics: [Study abroad]}
answers:
  - {id: ANS-101, question_id: QST-101, author: Fang Lei, time: 2026-01-19T08:00, text: "Two weeks shut, then two to three at reduced output while new workers are trained. Order six weeks early, and inspect the first batch afterwards closely.", votes: 412, my_vote: up}
  - {id: ANS-102, question_id: QST-101, author: Chen Wei, time: 2026-01-21T11:20, text: "Assembly recovers quickly, but parts suppliers are slower. Ask your factory which components it already has in stock.", votes: 96}
  - {id: ANS-103, question_id: QST-102, author: Tessa Marlow, time: 2026-02-09T21:15, text: "Start by recording promised and actual dates for every order. Our spread was much wider than anyone had guessed.", votes: 23}
  - {id: ANS-104, question_id: QST-102, author: Xu Jing, time: 2026-02-10T02:40, text: "Add the variance of demand over the lead time to the variance of the lead time times demand squared. Take the root and multiply by your service factor, 1.65 for 95%.", votes: 187}
  - {id: ANS-105, question_id: QST-103, author: Ma Rui, time: 2026-02-20T14:10, text: "It depends on volume. Order a trial batch from three and compare.", votes: 8}
collections:
  - {id: COL-101, name: Dissertation, answer_ids: [ANS-101]}
