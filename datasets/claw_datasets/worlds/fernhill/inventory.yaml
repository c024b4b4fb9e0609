suppliers:
  - {id: SUP-101, name: Lanhai Electronics, email: chenwei@lanhai.example, lead_days: 35, minimum_order: 2000}
  - {id: SUP-102, name: Severn Packaging, email: gareth@severnpack.example, lead_days: 7, minimum_order: 150}
  - {id: SUP-103, name: Cotswold Cells, email: orders@cotswoldcells.example, lead_days: 4, minimum_order: 100}
products:
  - {id: PRD-101, name: Soil probe SP-200, unit_cost: 24.50, on_hand: 310, reorder_point: 120}
  - {id: PRD-102, name: Climate node CN-40, unit_cost: 41.00, on_hand: 96, reorder_point: 60}
  - {id: PRD-103, name: Gateway GW-5, unit_cost: 138.00, on_hand: 34, reorder_point: 15}
  - {id: PRD-104, name: SP-200 board, supplier_id: SUP-101, unit_cost: 9.20, pack_size: 100, on_hand: 540, reorder_point: 300}
  - {id: PRD-105, name: CN-40 board, supplier_id: SUP-101, unit_cost: 18.40, pack_size: 50, on_hand: 45, reorder_point: 250}
  - {id: PRD-106, name: GW-5 board, supplier_id: SUP-101, unit_cost: 62.00, pack_size: 10, on_hand: 70, reorder_point: 40}
  - {id: PRD-107, name: Product box, supplier_id: SUP-102, unit_cost: 0.42, pack_size: 250, on_hand: 1180, reorder_point: 500}
  - {id: PRD-108, name: Shipping carton, supplier_id: SUP-102, unit_cost: 1.10, pack_size: 50, on_hand: 85, reorder_point: 100}
  - {id: PRD-109, name: Lithium cell 3.6 V, supplier_id: SUP-103, unit_cost: 2.35, pack_size: 20, on_hand: 420, reorder_point: 300}
reservations:
  - {id: RSV-101, product_id: PRD-101, quantity: 40, reference: Kewside Nurseries new beds}
  - {id: RSV-102, product_id: PRD-102, quantity: 6, reference: GreenTech stand}
orders:
  - {id: PO-101, supplier_id: SUP-102, lines: [{product_id: PRD-107, quantity: 1000, unit_cost: 0.42, received: 1000}], total: 420, placed: 2026-01-21, promised: 2026-01-28, expected: 2026-01-28, state: received}
  - {id: PO-102, supplier_id: SUP-101, lines: [{product_id: PRD-105, quantity: 600, unit_cost: 18.40}], total: 11040, placed: 2026-01-26, promised: 2026-03-02, expected: 2026-03-02, note: Waiting for radio modules. No new date yet.}
movements:
  - {id: MOV-101, product_id: PRD-107, time: 2026-01-28T10:30, change: 1000, reason: Delivery of PO-101}
  - {id: MOV-102, product_id: PRD-105, time: 2026-03-03T16:00, change: -60, reason: Built into climate nodes}
  - {id: MOV-103, product_id: PRD-102, time: 2026-03-03T16:00, change: 60, reason: Built}
