accounts:
  - {id: ACC-101, name: Everyday, kind: current, balance: 1284.60, daily_payment_limit: 1500}
  - {id: ACC-102, name: Rainy day, kind: savings, balance: 6420.00}
  - {id: ACC-103, name: Credit card, kind: credit, balance: -312.45, credit_limit: 2500}
payees:
  - {id: PAY-101, name: Avon Water, account_number: 40-11-02 55810034}
  - {id: PAY-102, name: Brightwatt Energy, account_number: 40-11-02 77120981}
  - {id: PAY-103, name: Felix Marlow, account_number: 20-45-19 30044718}
  - {id: PAY-104, name: Avonside University, account_number: 30-92-13 10228845}
  - {id: PAY-105, name: Bea Lindqvist, account_number: 09-01-28 64109273}
bills:
  - {id: BILL-101, payee_id: PAY-101, amount: 38.20, due: 2026-02-15, reference: AW-220914, paid_by: TXN-103}
  - {id: BILL-102, payee_id: PAY-101, amount: 41.75, due: 2026-03-15, reference: AW-231407}
  - {id: BILL-103, payee_id: PAY-102, amount: 126.30, due: 2026-03-24, reference: BW-88412}
transactions:
  - {id: TXN-101, account_id: ACC-101, time: 2026-02-02T07:00, kind: payment, amount: -875.00, counterparty: Alder Row Lettings, reference: Rent}
  - {id: TXN-102, account_id: ACC-103, time: 2026-02-07T11:24, kind: card, amount: -64.18, counterparty: Greenway Grocers}
  - {id: TXN-103, account_id: ACC-101, time: 2026-02-13T08:10, kind: payment, amount: -38.20, counterparty: Avon Water, reference: AW-220914}
  - {id: TXN-104, account_id: ACC-103, time: 2026-02-18T06:00, kind: card, amount: -10.99, counterparty: Tunebox, reference: Monthly plan}
  - {id: TXN-105, account_id: ACC-101, time: 2026-02-27T06:00, kind: credit, amount: 3105.40, counterparty: Fernhill Instruments, reference: Salary}
  - {id: TXN-106, account_id: ACC-101, time: 2026-03-02T07:00, kind: payment, amount: -875.00, counterparty: Alder Row Lettings, reference: Rent}
  - {id: TXN-107, account_id: ACC-103, time: 2026-03-07T10:51, kind: card, amount: -71.36, counterparty: Greenway Grocers}
  - {id: TXN-108, account_id: ACC-101, time: 2026-03-09T08:32, kind: card, amount: -3.80, counterparty: Spike Island Coffee}
