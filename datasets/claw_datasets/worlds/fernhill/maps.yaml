places:
  - {id: PLC-101, name: 14 Alder Row, category: house, address: "14 Alder Row, Bristol", latitude: 51.4420, longitude: -2.6080}
  - {id: PLC-102, name: Fernhill Instruments, category: office, address: "Unit 4, Foundry Yard, Bristol", latitude: 51.4560, longitude: -2.5620, hours: {opens: "07:30", closes: "18:30", closed_on: [sat, sun]}}
  - {id: PLC-103, name: Avonside University, category: university, address: "College Hill, Bristol", latitude: 51.4990, longitude: -2.5480, hours: {opens: "08:00", closes: "22:00"}}
  - {id: PLC-104, name: Redcliffe Dental, category: dentist, address: "5 Ferry Walk, Bristol", latitude: 51.4480, longitude: -2.5910, hours: {opens: "08:00", closes: "17:00", closed_on: [sat, sun]}}
  - {id: PLC-105, name: Bristol Temple Meads, category: railway station, address: "Station Approach, Bristol", latitude: 51.4491, longitude: -2.5813}
  - {id: PLC-106, name: Bristol Airport, category: airport, address: "Lulsgate, Bristol", latitude: 51.3827, longitude: -2.7191}
  - {id: PLC-107, name: Ashton Court, category: park, address: "Lodge gate, Long Ashton, Bristol", latitude: 51.4440, longitude: -2.6400, hours: {opens: "08:00", closes: "18:30"}}
  - {id: PLC-108, name: Greenway Grocers, category: supermarket, address: "60 Tannery Road, Bristol", latitude: 51.4400, longitude: -2.6020, hours: {opens: "07:00", closes: "22:00"}}
  - {id: PLC-109, name: Spike Island Coffee, category: cafe, address: "2 Slipway Lane, Bristol", latitude: 51.4470, longitude: -2.6100, hours: {opens: "07:30", closes: "16:00"}}
  - {id: PLC-110, name: Tannery Road Pharmacy, category: pharmacy, address: "41 Tannery Road, Bristol", latitude: 51.4405, longitude: -2.6040, hours: {opens: "09:00", closes: "18:00", closed_on: [sun]}}
  - {id: PLC-111, name: Nightjar Pharmacy, category: pharmacy, address: "7 Market Steps, Bristol", latitude: 51.4550, longitude: -2.5920, hours: {opens: "08:00", closes: "01:00"}}
  - {id: PLC-112, name: Foundry Yard Post Counter, category: post office, address: "1 Foundry Yard, Bristol", latitude: 51.4570, longitude: -2.5650, hours: {opens: "09:00", closes: "17:30", closed_on: [sun]}}
  - {id: PLC-113, name: Hollin Garden Centre, category: garden centre, address: "Hollin Lane, Bristol", latitude: 51.4290, longitude: -2.5450, hours: {opens: "09:00", closes: "17:00", closed_on: [mon]}}
  - {id: PLC-114, name: 27 Orchard Close, category: house, address: "27 Orchard Close, Ludlow", latitude: 52.3720, longitude: -2.7100}
  - {id: PLC-115, name: 3 Quay Street, category: house, address: "3 Quay Street, Cardiff", latitude: 51.4790, longitude: -3.1800}
  - {id: PLC-116, name: Amsterdam Schiphol, category: airport, address: "Schiphol, Amsterdam", latitude: 52.3105, longitude: 4.7683}
  - {id: PLC-117, name: Beurslaan Exhibition Centre, category: venue, address: "Beurslaan 1, Amsterdam", latitude: 52.3410, longitude: 4.8890}
saved_places:
  - {id: SAV-101, label: home, place_id: PLC-101}
  - {id: SAV-102, label: work, place_id: PLC-102}
  - {id: SAV-103, label: mum, place_id: PLC-114}
incidents:
  - {id: INC-101, description: Resurfacing on Hollin Lane, place_id: PLC-113, delay_minutes: 10, start: 2026-03-09T07:00, end: 2026-03-13T18:00}
