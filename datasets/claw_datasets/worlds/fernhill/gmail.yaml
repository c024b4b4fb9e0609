filters:
  - {id: FLT-101, sender: offers@dealdrop.example, to_spam: true}
messages:
  - {id: MSG-101, folder: archive, time: 2026-02-24T18:02, sender: desk@redcliffedental.example, to: [tessa.marlow@post.example], subject: Your check-up, body: "We have you down for Thursday 12 March at 08:30. Please give us a day's notice if you cannot come."}
  - {id: MSG-102, time: 2026-03-02T07:15, sender: bills@avonwater.example, to: [tessa.marlow@post.example], subject: Your March bill is ready, body: "Bill AW-231407 comes to £41.75 and is due on 15 March.", labels: [Bills]}
  - {id: MSG-103, time: 2026-03-06T20:41, sender: felix.marlow@post.example, to: [tessa.marlow@post.example], subject: Mum's birthday, body: "I can drive up to Ludlow on the Monday. Shall we go halves on something? She keeps talking about the garden."}
  - {id: MSG-104, folder: sent, time: 2026-03-07T09:12, sender: tessa.marlow@post.example, to: [felix.marlow@post.example], subject: "Re: Mum's birthday", body: "Halves is fine. I will have a think.", in_reply_to: MSG-103}
  - {id: MSG-105, folder: spam, time: 2026-03-08T03:20, sender: offers@dealdrop.example, to: [tessa.marlow@post.example], subject: Last hours of the sale, body: "Everything must go.", is_read: false}
  - {id: MSG-106, time: 2026-03-09T19:30, sender: bea.l@post.example, to: [tessa.marlow@post.example], subject: Saturday's route, body: "The long loop this week, about 12 km. Meet at the lodge gate as usual.", is_read: false}
