photos:
  - {id: PHO-101, time: 2025-08-17T15:20, caption: Mum among her roses, place: Ludlow, people: [Joan Marlow], is_favourite: true}
  - {id: PHO-102, time: 2025-12-25T14:05, caption: Christmas dinner, place: Ludlow, people: [Joan Marlow, Felix Marlow, Nico Ferrara, Tessa Marlow], is_favourite: true}
  - {id: PHO-103, time: 2026-01-11T19:40, caption: Passport, place: Bristol, recognised_text: "PASSPORT MARLOW TESSA Date of expiry 14 JUN 2031", is_hidden: true}
  - {id: PHO-104, time: 2026-02-14T13:30, caption: Windy walk on the pier, place: Clevedon, people: [Nico Ferrara, Tessa Marlow]}
  - {id: PHO-105, time: 2026-02-28T10:25, caption: Muddy finish, place: "Ashton Court, Bristol", people: [Bea Lindqvist, Tessa Marlow]}
  - {id: PHO-106, time: 2026-02-28T10:26, caption: Blurred shoes, place: "Ashton Court, Bristol", deleted: 2026-03-01T09:00}
  - {id: PHO-107, time: 2026-03-04T11:10, caption: Whiteboard, place: "Fernhill Instruments, Bristol", recognised_text: "GreenTech packing: demo probes, climate nodes, gateway, banner, leaflets, plug adapters"}
  - {id: PHO-108, time: 2026-03-05T15:45, caption: SP-200 probes boxed for dispatch, place: "Fernhill Instruments, Bristol", people: [Marek Zielinski]}
  - {id: PHO-109, time: 2026-03-07T10:53, caption: Grocery receipt, place: Bristol, recognised_text: "GREENWAY GROCERS 07/03/2026 10:51 Fruit and veg 22.40 Dairy 11.86 Bakery 6.10 Store cupboard 18.50 Household 12.50 TOTAL £71.36 CARD"}
  - {id: PHO-110, time: 2026-03-09T08:33, caption: Coffee receipt, place: Bristol, recognised_text: "SPIKE ISLAND COFFEE 09/03/2026 08:32 Flat white 3.80 TOTAL £3.80"}
albums:
  - {id: ALB-101, name: Family, photo_ids: [PHO-101, PHO-102], shared_with: [joan.marlow@post.example, felix.marlow@post.example]}
  - {id: ALB-102, name: Receipts, photo_ids: [PHO-109]}
  - {id: ALB-103, name: Running, photo_ids: [PHO-105]}
