employees:
  - {id: EMP-101, name: Priya Nair, email: priya@fernhill.example, role: Managing director, team: Management, annual_leave_days: 28}
  - {id: EMP-102, name: Tessa Marlow, email: tessa@fernhill.example, role: Operations lead, team: Operations, manager_id: EMP-101}
  - {id: EMP-103, name: Owen Pryce, email: owen@fernhill.example, role: Firmware engineer, team: Engineering, manager_id: EMP-101}
  - {id: EMP-104, name: Dana Okoro, email: dana@fernhill.example, role: Finance manager, team: Finance, manager_id: EMP-101}
  - {id: EMP-105, name: Marek Zielinski, email: marek@fernhill.example, role: Warehouse supervisor, team: Operations, manager_id: EMP-102}
  - {id: EMP-106, name: Hana Sato, email: hana@fernhill.example, role: Support specialist, team: Operations, manager_id: EMP-102}
  - {id: EMP-107, name: Jonah Beckett, email: jonah@fernhill.example, role: Sales lead, team: Sales, manager_id: EMP-101}
holidays:
  - {id: HOL-101, day: 2026-01-01, name: New Year's Day}
  - {id: HOL-102, day: 2026-04-03, name: Good Friday}
  - {id: HOL-103, day: 2026-04-06, name: Easter Monday}
  - {id: HOL-104, day: 2026-05-04, name: Early May bank holiday}
  - {id: HOL-105, day: 2026-05-25, name: Spring bank holiday}
  - {id: HOL-106, day: 2026-08-31, name: Summer bank holiday}
  - {id: HOL-107, day: 2026-12-25, name: Christmas Day}
  - {id: HOL-108, day: 2026-12-28, name: Boxing Day (substitute)}
requests:
  - {id: LVE-101, employee_id: EMP-102, first_day: 2026-01-12, last_day: 2026-01-14, note: Exams, state: approved}
  - {id: LVE-102, employee_id: EMP-106, kind: sick, first_day: 2026-02-09, last_day: 2026-02-10, state: approved}
  - {id: LVE-103, employee_id: EMP-105, first_day: 2026-03-30, last_day: 2026-04-07, note: Easter with family}
  - {id: LVE-104, employee_id: EMP-103, first_day: 2026-05-11, last_day: 2026-05-15}
