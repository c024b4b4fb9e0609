jobs:
  - {id: JOB-101, name: Database backup, command: backup --full, schedule: "daily 02:00", maintainer: owen@fernhill.example, is_protected: true}
  - {id: JOB-102, name: Stock export, command: export stock --format csv, schedule: "weekdays 06:00", maintainer: tessa@fernhill.example}
  - {id: JOB-103, name: Low stock report, command: report low-stock --to marek@fernhill.example, schedule: "weekdays 06:30", maintainer: tessa@fernhill.example, depends_on: [JOB-102]}
  - {id: JOB-104, name: Support summary, command: report tickets --to tessa@fernhill.example, schedule: "weekly mon 08:00", maintainer: hana@fernhill.example}
  - {id: JOB-105, name: Subscription billing, command: bill subscriptions, schedule: "monthly 1 05:00", maintainer: dana@fernhill.example, is_protected: true}
  - {id: JOB-106, name: Courier tracking poll, command: poll tracking, schedule: "hourly :15", maintainer: tessa@fernhill.example, is_enabled: false}
runs:
  - {id: RUN-101, job_id: JOB-105, time: 2026-03-01T05:00, state: succeeded, output: Invoices issued.}
  - {id: RUN-102, job_id: JOB-102, time: 2026-03-09T06:00, state: failed, output: Timed out after 300 s waiting for the database.}
  - {id: RUN-103, job_id: JOB-103, time: 2026-03-09T06:30, state: skipped, output: the last run of Stock export (JOB-102) did not succeed}
  - {id: RUN-104, job_id: JOB-104, time: 2026-03-09T08:00, state: succeeded, output: Summary sent.}
  - {id: RUN-105, job_id: JOB-101, time: 2026-03-10T02:00, state: succeeded, output: Wrote and verified 18.2 GB.}
  - {id: RUN-106, job_id: JOB-102, time: 2026-03-10T06:00, state: succeeded, output: Exported 9 products.}
  - {id: RUN-107, job_id: JOB-103, time: 2026-03-10T06:30, state: succeeded, output: "1 product needs reordering: Shipping carton."}
