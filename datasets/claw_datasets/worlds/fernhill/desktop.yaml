files:
  - id: notes/packing.md
    text: |
      # Trade fair kit
      - Two CN-40 demo units, charged
      - Roller banner
      - Price lists in euros
  - id: dissertation/lead-times.csv
    text: |
      supplier,ordered,delivered
      Lanhai Electronics,2025-10-06,2025-11-14
      Severn Packaging,2025-11-03,2025-11-10
      Lanhai Electronics,2025-12-01,2026-01-16
      Severn Packaging,2026-01-19,2026-01-27
activity:
  - {id: ACT-101, time: 2026-02-13T08:10, service: banking, action: pay_bill, record_id: BILL-101, details: "Avon Water, 38.20"}
  - {id: ACT-102, time: 2026-02-24T18:20, service: calendar, action: create_event, record_id: EVT-106, details: "Dentist, 12 March 08:30"}
  - {id: ACT-103, time: 2026-03-02T07:40, service: gmail, action: get_message, record_id: MSG-102, details: Your March bill is ready}
  - {id: ACT-104, time: 2026-03-07T09:12, service: gmail, action: send_message, record_id: MSG-104, details: "To felix.marlow@post.example: Re: Mum's birthday"}
  - {id: ACT-105, time: 2026-03-09T17:48, service: sms, action: send_message, record_id: SMS-102, details: To Nico Ferrara}
