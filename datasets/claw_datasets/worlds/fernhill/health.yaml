measurements:
  - {id: MEA-101, time: 2026-03-02T07:00, metric: weight_kg, value: 63.4}
  - {id: MEA-102, time: 2026-03-03T06:50, metric: resting_pulse, value: 56}
  - {id: MEA-103, time: 2026-03-06T06:50, metric: resting_pulse, value: 59}
  - {id: MEA-104, time: 2026-03-07T22:00, metric: steps, value: 16840}
  - {id: MEA-105, time: 2026-03-09T07:00, metric: weight_kg, value: 63.1}
  - {id: MEA-106, time: 2026-03-09T22:00, metric: steps, value: 8215}
  - {id: MEA-107, time: 2026-03-10T06:50, metric: sleep_hours, value: 7.2}
workouts:
  - {id: WKT-101, start: 2026-02-28T09:10, activity: run, minutes: 66, km: 10}
  - {id: WKT-102, start: 2026-03-03T18:30, activity: run, minutes: 30, km: 5.2}
  - {id: WKT-103, start: 2026-03-05T19:00, activity: yoga, minutes: 45}
  - {id: WKT-104, start: 2026-03-07T09:20, activity: run, minutes: 55, km: 9.1}
medications:
  - {id: MED-101, name: Iron 200 mg, instructions: One tablet a day with breakfast, min_gap_hours: 20, doses_per_pack: 28, doses_left: 9, refills_left: 2}
  - {id: MED-102, name: Hay fever tablets, instructions: One a day when needed, min_gap_hours: 24, doses_per_pack: 30, doses_left: 22}
doses:
  - {id: DOSE-101, medication_id: MED-101, time: 2026-03-08T08:30}
  - {id: DOSE-102, medication_id: MED-101, time: 2026-03-09T07:20}
  - {id: DOSE-103, medication_id: MED-101, time: 2026-03-10T07:15}
slots:
  - {id: SLOT-101, clinic: Wharf Road Surgery, clinician: Dr Lena Whitlock, kind: GP, start: 2026-03-11T10:20, minutes: 15}
  - {id: SLOT-102, clinic: Wharf Road Surgery, clinician: Dr Imran Vale, kind: GP, start: 2026-03-12T16:40, minutes: 15}
  - {id: SLOT-103, clinic: Wharf Road Surgery, clinician: Nurse Colm Reilly, kind: Blood test, start: 2026-03-13T08:10, minutes: 10}
  - {id: SLOT-104, clinic: Wharf Road Surgery, clinician: Dr Lena Whitlock, kind: GP, start: 2026-03-18T08:30, minutes: 15}
  - {id: SLOT-105, clinic: Stride Physiotherapy, clinician: Asha Corbett, kind: Physiotherapy, start: 2026-03-18T17:45, minutes: 40}
  - {id: SLOT-106, clinic: Wharf Road Surgery, clinician: Nurse Colm Reilly, kind: Blood test, start: 2026-03-19T12:30, minutes: 10}
