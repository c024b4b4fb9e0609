products:
  - {id: ITEM-101, name: Bypass secateurs, category: garden, price: 24.50, stock: 14, delivery_days: 2, description: Carbon steel with ash handles}
  - {id: ITEM-102, name: Garden kneeler and seat, category: garden, price: 36.00, stock: 6, delivery_days: 3, description: Folds flat. Side handles help with getting up}
  - {id: ITEM-103, name: Potted climbing rose, category: garden, price: 29.95, stock: 9, delivery_days: 4, description: "Scented, pale pink, in a 4 litre pot", is_returnable: false}
  - {id: ITEM-104, name: Cedar cold frame, category: garden, price: 89.00, stock: 3, delivery_days: 9, description: 100 by 60 cm with a glass lid}
  - {id: ITEM-105, name: Copper bird bath, category: garden, price: 58.00, stock: 0, delivery_days: 5, description: On a 70 cm stand}
  - {id: ITEM-106, name: Merino running socks, category: running, price: 12.00, stock: 40, delivery_days: 2, description: "One pair, sizes 5 to 8"}
  - {id: ITEM-107, name: Fellfoot trail shoes, category: running, price: 94.00, stock: 4, delivery_days: 3, description: Size 6}
  - {id: ITEM-108, name: Rechargeable head torch, category: running, price: 27.99, stock: 11, delivery_days: 1, description: 400 lumens}
  - {id: ITEM-109, name: UK to EU travel adapter, category: electronics, price: 9.99, stock: 55, delivery_days: 1, description: With two USB-C ports}
  - {id: ITEM-110, name: Noise-cancelling headphones, category: electronics, price: 129.00, stock: 7, delivery_days: 2, description: "Over-ear, 30 hours on a charge"}
  - {id: ITEM-111, name: CR2032 batteries, category: electronics, price: 4.50, stock: 120, delivery_days: 1, description: Pack of four coin cells}
  - {id: ITEM-112, name: Lead Times and Buffers, category: books, price: 42.00, stock: 5, delivery_days: 4, description: "A supply chain textbook, third edition"}
  - {id: ITEM-113, name: Pour-over coffee set, category: kitchen, price: 32.00, stock: 12, delivery_days: 2, description: "Glass jug, dripper and 40 filters"}
vouchers:
  - {id: VCH-101, code: SPRING10, percent_off: 10, minimum_spend: 50, last_day: 2026-03-31}
  - {id: VCH-102, code: NEWYEAR15, percent_off: 15, last_day: 2026-01-31}
orders:
  - {id: ORD-101, state: delivered, time: 2026-01-12T21:05, lines: [{product_id: ITEM-107, name: Fellfoot trail shoes, price: 94.00, quantity: 1}], total: 94.00, address: "14 Alder Row, Bristol", due: 2026-01-15, delivered: 2026-01-15}
  - {id: ORD-102, state: delivered, time: 2026-03-07T19:40, lines: [{product_id: ITEM-106, name: Merino running socks, price: 12.00, quantity: 2}, {product_id: ITEM-108, name: Rechargeable head torch, price: 27.99, quantity: 1}], total: 51.99, address: "14 Alder Row, Bristol", due: 2026-03-09, delivered: 2026-03-09}
