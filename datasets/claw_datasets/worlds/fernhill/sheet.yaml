workbooks:
  - id: WB-101
    title: Operations budget 2026
    modified: 2026-03-04T10:15
    tabs:
      - name: Q1
        protected: [{range: "B2:B5", editor: dana@fernhill.example}]
        rows:
          - [Item, Budget, Spent, Left]
          - [Freight, 4200, 3150.5, =B2-C2]
          - [Packaging, 2400, 1710, =B3-C3]
          - [Travel, 1800, 320, =B4-C4]
          - [Tools, 600, 455.25, =B5-C5]
          - [Total, "=SUM(B2:B5)", "=SUM(C2:C5)", =B6-C6]
  - id: WB-102
    title: Supplier lead times
    modified: 2026-02-20T16:40
    tabs:
      - name: Deliveries
        rows:
          - [Ordered, Supplier, Goods, Quoted days, Actual days, Days late]
          - ["2025-09-08", Lanhai Electronics, SP-200 boards, 35, 37, =E2-D2]
          - ["2025-10-13", Lanhai Electronics, CN-40 boards, 35, 44, =E3-D3]
          - ["2025-11-10", Severn Packaging, Boxes, 7, 7, =E4-D4]
          - ["2025-12-01", Lanhai Electronics, GW-5 boards, 35, 48, =E5-D5]
          - ["2026-02-09", Severn Packaging, Boxes, 7, 8, =E6-D6]
