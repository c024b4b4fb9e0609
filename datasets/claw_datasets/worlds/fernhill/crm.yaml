customers:
  - {id: CUS-101, name: Polderglas Growers, contact_name: Ingrid Voss, contact_email: i.voss@polderglas.example, account_manager: jonah@fernhill.example, tier: gold, state: active, annual_value: 48000, renews: 2026-04-30}
  - {id: CUS-102, name: Tayberry Farms, contact_name: Callum Reid, contact_email: callum@tayberry.example, account_manager: jonah@fernhill.example, tier: silver, state: active, annual_value: 14500, renews: 2026-09-01}
  - {id: CUS-103, name: Kewside Nurseries, contact_name: Ruth Adeyemi, contact_email: ruth.a@kewside.example, account_manager: tessa@fernhill.example, state: active, annual_value: 6200, renews: 2026-06-15}
  - {id: CUS-104, name: Vale Salads, contact_name: Imogen Hart, contact_email: imogen@valesalads.example, account_manager: jonah@fernhill.example}
deals:
  - {id: DEAL-101, customer_id: CUS-103, title: Soil probes for the new beds, value: 2360, expected_close: 2026-02-27, stage: won, closed: 2026-02-26}
  - {id: DEAL-102, customer_id: CUS-101, title: Renewal for 2026-27, kind: contract, value: 52000, expected_close: 2026-04-15, stage: negotiation}
  - {id: DEAL-103, customer_id: CUS-101, title: Climate nodes for glasshouse 4, value: 17800, expected_close: 2026-03-31, stage: proposal}
  - {id: DEAL-104, customer_id: CUS-102, title: Second gateway, value: 640, expected_close: 2026-04-10, stage: qualified}
  - {id: DEAL-105, customer_id: CUS-104, title: Pilot in one glasshouse, value: 4500, expected_close: 2026-05-29}
activities:
  - {id: ACT-101, customer_id: CUS-103, time: 2026-02-04T11:00, by: tessa@fernhill.example, kind: meeting, summary: Walked the new beds with Ruth. She wants 40 probes before April.}
  - {id: ACT-102, customer_id: CUS-102, time: 2026-02-24T14:30, by: jonah@fernhill.example, kind: call, summary: Callum's far polytunnels are out of range. A second gateway would cover them.}
  - {id: ACT-103, customer_id: CUS-104, time: 2026-03-02T09:40, by: jonah@fernhill.example, kind: note, summary: Enquiry through the website. Six hectares of lettuce near Evesham.}
  - {id: ACT-104, customer_id: CUS-101, time: 2026-03-05T10:00, by: jonah@fernhill.example, kind: call, summary: Ingrid wants the battery drain mended before she signs. She will be at GreenTech.}
