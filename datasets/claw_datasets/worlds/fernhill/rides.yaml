vehicles:
  - {id: VEH-101, name: Standard, seats: 4, base_fare: 2.50, per_km: 1.10, per_minute: 0.15}
  - {id: VEH-102, name: Executive, seats: 4, base_fare: 5.00, per_km: 1.80, per_minute: 0.25}
  - {id: VEH-103, name: Van, seats: 7, base_fare: 4.00, per_km: 1.60, per_minute: 0.20}
surges:
  - {id: SRG-101, start: 2026-03-13T22:00, end: 2026-03-14T02:00, multiplier: 1.5}
trips:
  - {id: RIDE-101, state: completed, origin_id: PLC-101, destination_id: PLC-105, title: Ride from 14 Alder Row to Bristol Temple Meads, vehicle_id: VEH-101, passengers: 2, pickup: 2025-12-23T14:50, arrival: 2025-12-23T14:59, total: 6.71, driver: Yusuf, stars: 5}
  - {id: RIDE-102, state: completed, origin_id: PLC-103, destination_id: PLC-101, title: Ride from Avonside University to 14 Alder Row, vehicle_id: VEH-101, pickup: 2026-01-29T21:15, arrival: 2026-01-29T21:41, total: 17.18, driver: Carys}
