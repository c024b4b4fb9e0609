friends:
  - {id: FRD-101, name: Chen Wei, note: Account manager at Lanhai Electronics}
  - {id: FRD-102, name: Liu Min, note: Quality engineer at Lanhai Electronics}
  - {id: FRD-103, name: Owen Pryce, note: Fernhill}
chats:
  - {id: CHT-101, name: Chen Wei, unread: 1}
  - {id: CHT-102, name: Liu Min}
  - {id: CHT-103, name: Owen Pryce}
  - {id: CHT-104, name: Lanhai shipping, members: [Tessa Marlow, Chen Wei, Liu Min, Zhao Lei]}
messages:
  - {id: IM-101, chat_id: CHT-104, time: 2026-03-06T07:10, sender: Zhao Lei, text: "Air freight to Bristol is taking about five days at present."}
  - {id: IM-102, chat_id: CHT-101, time: 2026-03-09T08:50, sender: Tessa Marlow, text: "Good afternoon! Any news of the CN-40 boards?"}
  - {id: IM-103, chat_id: CHT-101, time: 2026-03-10T02:35, sender: Chen Wei, text: "Sorry for the wait. I am asking the factory for a date, and will tell you this week."}
posts:
  - {id: PST-101, author: Tessa Marlow, time: 2026-02-28T11:05, text: "Frost and sunshine on this morning's run.", likes: [Chen Wei, Owen Pryce]}
  - {id: PST-102, author: Chen Wei, time: 2026-03-03T12:30, text: "Happy Lantern Festival from all of us at Lanhai!", likes: [Liu Min, Zhao Lei], comments: [{author: Liu Min, time: 2026-03-03T12:41, text: "Save me some tangyuan."}]}
