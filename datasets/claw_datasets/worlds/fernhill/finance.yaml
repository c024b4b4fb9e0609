approvers:
  - {id: APR-101, email: tessa@fernhill.example, up_to: 2500}
  - {id: APR-102, email: dana@fernhill.example, up_to: 15000}
  - {id: APR-103, email: priya@fernhill.example, up_to: 100000}
transactions:
  - {id: CTX-101, time: 2026-02-04T07:42, cardholder: tessa@fernhill.example, merchant: Westline Rail, amount: 86.40, category: travel, receipt: westline-0402.pdf, report_id: EXP-101}
  - {id: CTX-102, time: 2026-02-04T12:55, cardholder: tessa@fernhill.example, merchant: Platform Deli, amount: 9.60, category: meals, report_id: EXP-101}
  - {id: CTX-103, time: 2026-02-19T15:10, cardholder: tessa@fernhill.example, merchant: Labelcraft, amount: 64.99, category: supplies, receipt: labelcraft-7731.pdf}
  - {id: CTX-104, time: 2026-02-25T19:48, cardholder: jonah@fernhill.example, merchant: The Potting Shed, amount: 118.50, category: meals, receipt: potting-shed.jpg}
  - {id: CTX-105, time: 2026-03-03T10:20, cardholder: tessa@fernhill.example, merchant: Swiftpost Couriers, amount: 18.75, category: shipping}
  - {id: CTX-106, time: 2026-03-05T16:31, cardholder: tessa@fernhill.example, merchant: Benchside Tools, amount: 42.30, category: supplies}
  - {id: CTX-107, time: 2026-03-06T09:05, cardholder: owen@fernhill.example, merchant: Buildyard CI, amount: 79.00, category: software, receipt: buildyard-march.pdf}
reports:
  - {id: EXP-101, title: Visit to Kewside Nurseries, submitted: 2026-02-06T16:20, transaction_ids: [CTX-101, CTX-102], total: 96.00, state: approved}
invoices:
  - {id: INV-101, supplier: Severn Packaging, number: SP-20417, amount: 420.00, due: 2026-02-27, description: "PO-101: 1000 product boxes", state: paid, approved_by: tessa@fernhill.example}
  - {id: INV-102, supplier: Swiftpost Couriers, number: SW-88120, amount: 734.15, due: 2026-03-20, description: Parcels in February}
  - {id: INV-103, supplier: Lanhai Electronics, number: LH-260218, amount: 5520.00, due: 2026-03-31, description: "PO-102: deposit of half on 600 CN-40 boards", state: approved, approved_by: dana@fernhill.example}
  - {id: INV-104, supplier: Mendip Calibration, number: MC-1093, amount: 3180.00, due: 2026-04-02, description: Yearly calibration of the test chamber}
