# Times are Bristol's, also for departures from Amsterdam.
departures:
  - {id: DEP-101, mode: flight, carrier: Kestrel Air, origin: Bristol Airport (BRS), destination: Amsterdam Schiphol (AMS), departs: 2026-03-23T10:20, arrives: 2026-03-23T11:35, seats_left: 31, prices: {saver: 74, flexible: 139}}
  - {id: DEP-102, mode: flight, carrier: Lowland Wings, origin: Bristol Airport (BRS), destination: Amsterdam Schiphol (AMS), departs: 2026-03-23T17:45, arrives: 2026-03-23T19:00, seats_left: 12, prices: {saver: 96, flexible: 158}}
  - {id: DEP-103, mode: flight, carrier: Kestrel Air, origin: Bristol Airport (BRS), destination: Amsterdam Schiphol (AMS), departs: 2026-03-24T06:05, arrives: 2026-03-24T07:20, seats_left: 2, prices: {saver: 128, flexible: 204}}
  - {id: DEP-104, mode: flight, carrier: Kestrel Air, origin: Amsterdam Schiphol (AMS), destination: Bristol Airport (BRS), departs: 2026-03-25T14:10, arrives: 2026-03-25T15:25, seats_left: 26, prices: {saver: 69, flexible: 132}}
  - {id: DEP-105, mode: flight, carrier: Lowland Wings, origin: Amsterdam Schiphol (AMS), destination: Bristol Airport (BRS), departs: 2026-03-25T19:50, arrives: 2026-03-25T21:05, seats_left: 8, prices: {saver: 104, flexible: 166}}
  - {id: DEP-106, mode: flight, carrier: Kestrel Air, origin: Amsterdam Schiphol (AMS), destination: Bristol Airport (BRS), departs: 2026-03-26T08:30, arrives: 2026-03-26T09:45, seats_left: 40, prices: {saver: 61, flexible: 124}}
  - {id: DEP-107, mode: train, carrier: Marches Rail, origin: Bristol Temple Meads, destination: Ludlow, departs: 2026-03-16T08:24, arrives: 2026-03-16T10:31, seats_left: 80, prices: {saver: 27.40, flexible: 46.80}}
  - {id: DEP-108, mode: train, carrier: Marches Rail, origin: Bristol Temple Meads, destination: Ludlow, departs: 2026-03-16T15:24, arrives: 2026-03-16T17:29, seats_left: 95, prices: {saver: 21.10, flexible: 38.50}}
  - {id: DEP-109, mode: train, carrier: Marches Rail, origin: Ludlow, destination: Bristol Temple Meads, departs: 2026-03-16T20:42, arrives: 2026-03-16T22:51, seats_left: 110, prices: {saver: 18.60, flexible: 38.50}}
  - {id: DEP-110, mode: train, carrier: Marches Rail, origin: Ludlow, destination: Bristol Temple Meads, departs: 2026-03-17T06:38, arrives: 2026-03-17T08:47, seats_left: 64, prices: {saver: 29.90, flexible: 46.80}}
  - {id: DEP-111, mode: train, carrier: Marches Rail, origin: Bristol Temple Meads, destination: Cardiff Central, departs: 2026-03-21T11:30, arrives: 2026-03-21T12:20, seats_left: 120, prices: {saver: 9.80, flexible: 16.40}}
  - {id: DEP-112, mode: train, carrier: Marches Rail, origin: Cardiff Central, destination: Bristol Temple Meads, departs: 2026-03-21T21:30, arrives: 2026-03-21T22:22, seats_left: 120, prices: {saver: 9.80, flexible: 16.40}}
rooms:
  - {id: ROOM-101, hotel: Hotel Reigerhof, address: "Beurslaan 12, Amsterdam", description: "Double with breakfast, 5 minutes' walk from the exhibition centre", sleeps: 2, count: 20, prices: {saver: 142, flexible: 168}, taken: {"2026-03-23": 16, "2026-03-24": 19}}
  - {id: ROOM-102, hotel: Tulpenkade Lodge, address: "Tulpenkade 88, Amsterdam", description: "Single, 25 minutes by tram from the exhibition centre", sleeps: 1, count: 12, prices: {saver: 88, flexible: 104}, taken: {"2026-03-24": 7}}
  - {id: ROOM-103, hotel: The Lantern House, address: "Lantaarngracht 3, Amsterdam", description: Canal-view suite with breakfast, sleeps: 3, count: 4, prices: {saver: 236, flexible: 275}}
  - {id: ROOM-104, hotel: The Teme Arms, address: "9 Weir Street, Ludlow", description: Double with breakfast and parking, sleeps: 2, count: 6, prices: {saver: 79, flexible: 92}}
bookings:
  - {id: BKG-101, title: Train from Bristol Temple Meads to Ludlow, start: 2025-12-23T15:24, end: 2025-12-23T17:29, travellers: [Tessa Marlow, Nico Ferrara], fare: saver, total: 48.20}
