friends:
  - {id: FRD-101, name: Sun Yue, note: MSc classmate}
  - {id: FRD-102, name: Liu Min, note: Quality engineer at Lanhai Electronics}
chats:
  - {id: CHT-101, name: Sun Yue, unread: 1}
  - {id: CHT-102, name: Liu Min}
  - {id: CHT-103, name: Avonside supply chain study group, members: [Tessa Marlow, Sun Yue, Kofi Mensah, Elena Petrova]}
  - {id: CHT-104, name: Shenzhen board buyers, members: [Tessa Marlow, Huang Tao, Liu Min], is_muted: true}
standings:
  - {id: STD-101, chat_id: CHT-103, name: Sun Yue, role: founder}
  - {id: STD-102, chat_id: CHT-103, name: Tessa Marlow, role: admin}
  - {id: STD-103, chat_id: CHT-104, name: Huang Tao, role: founder}
announcements:
  - {id: ANN-101, chat_id: CHT-104, time: 2026-01-12T03:00, author: Huang Tao, text: "No advertising, and no posting of other firms' prices."}
  - {id: ANN-102, chat_id: CHT-103, time: 2026-03-03T19:00, author: Sun Yue, text: "The safety stock case note is due at noon on 20 March."}
messages:
  - {id: IM-101, chat_id: CHT-104, time: 2026-03-05T04:22, sender: Huang Tao, text: "Radio modules are short everywhere this month."}
  - {id: IM-102, chat_id: CHT-103, time: 2026-03-08T18:15, sender: Kofi Mensah, text: "What service level is everyone assuming?"}
  - {id: IM-103, chat_id: CHT-103, time: 2026-03-08T18:40, sender: Tessa Marlow, text: "95 percent, as in the lecture."}
  - {id: IM-104, chat_id: CHT-101, time: 2026-03-09T21:05, sender: Sun Yue, text: "Coffee after your supervision on Friday?"}
posts:
  - {id: PST-101, author: Tessa Marlow, time: 2026-02-05T21:30, text: "Research question handed in.", likes: [Sun Yue]}
  - {id: PST-102, author: Sun Yue, time: 2026-03-07T15:20, text: "First walk over the suspension bridge. Worth the climb.", visibility: public, likes: [Kofi Mensah]}
