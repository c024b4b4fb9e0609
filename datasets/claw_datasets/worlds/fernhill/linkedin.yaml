profiles:
  - {id: PRO-101, headline: Operations lead at Fernhill Instruments, about: "I run purchasing, the warehouse and support for a maker of greenhouse sensors, and study supply chains part time.", skills: [Procurement, Inventory planning, Supplier management, Team leadership, Spreadsheets]}
companies:
  - {id: CMP-101, name: Fernhill Instruments, industry: Sensors, is_followed: true}
  - {id: CMP-102, name: Lanhai Electronics, industry: Electronics manufacturing, is_followed: true}
  - {id: CMP-103, name: Polderglas Growers, industry: Horticulture}
  - {id: CMP-104, name: Tidewell Energy, industry: Renewable energy}
  - {id: CMP-105, name: Cartwright Cycles, industry: Consumer goods}
  - {id: CMP-106, name: Avonside University, industry: Higher education, is_followed: true}
jobs:
  - {id: JOB-101, company_id: CMP-106, title: Guest tutor in operations, location: Bristol, workplace: on_site, required_skills: [Inventory planning], description: Lead four evening seminars for undergraduates in the summer term., deadline: 2026-02-27, is_saved: true}
  - {id: JOB-102, company_id: CMP-104, title: Supply chain manager, location: Bristol, workplace: hybrid, salary: 58000, required_skills: [Procurement, Supplier management], description: "Own sourcing for tidal turbine controllers, with a team of four. Three days a week in the office.", deadline: 2026-03-20, is_saved: true}
  - {id: JOB-103, company_id: CMP-105, title: Head of operations, location: London, workplace: on_site, salary: 72000, required_skills: [Team leadership, Lean manufacturing], description: Run assembly and distribution for a folding bicycle maker with 60 staff., deadline: 2026-03-27}
  - {id: JOB-104, company_id: CMP-105, title: Demand planner, location: United Kingdom, workplace: remote, salary: 46000, required_skills: [Inventory planning, Spreadsheets], description: Forecast sales and set stock levels for three warehouses., deadline: 2026-03-16}
  - {id: JOB-105, company_id: CMP-103, title: Logistics coordinator, location: Naaldwijk, workplace: on_site, salary: 41000, required_skills: [Dutch, Inventory planning], description: Plan daily chilled deliveries to supermarkets., deadline: 2026-04-03}
  - {id: JOB-106, company_id: CMP-104, title: Procurement analyst, location: Cardiff, workplace: hybrid, salary: 44000, required_skills: [Procurement, SQL], description: Report on spend and supplier performance., deadline: 2026-04-10}
applications:
  - {id: APP-101, job_id: JOB-101, time: 2026-02-22T20:30, note: I can bring real cases from a small manufacturer.}
