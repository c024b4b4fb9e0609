agents:
  - {id: AGT-101, name: Hana Sato, email: hana@fernhill.example}
  - {id: AGT-102, name: Tessa Marlow, email: tessa@fernhill.example}
  - {id: AGT-103, name: Owen Pryce, email: owen@fernhill.example}
tickets:
  - {id: TKT-101, subject: Copy of the calibration certificate, description: Our auditor wants the certificate for last year's probes., requester: ruth.a@kewside.example, opened: 2026-02-23T10:12, priority: low, state: closed, assignee: hana@fernhill.example, tags: [sp-200], paused_since: 2026-02-23T14:40, resolution: The certificate is now in your account under Documents., comments: [{time: 2026-02-23T14:40, author: hana@fernhill.example, kind: reply, text: The certificate is now in your account under Documents.}]}
  - {id: TKT-102, subject: Gateway drops off at night, description: The GW-5 loses its connection most nights around two., requester: callum@tayberry.example, opened: 2026-03-05T08:00, state: pending, assignee: hana@fernhill.example, tags: [gw-5], paused_since: 2026-03-05T11:00, comments: [{time: 2026-03-05T11:00, author: hana@fernhill.example, kind: reply, text: Does your router restart on a timer? A photo of the gateway's lights would help too.}]}
  - id: TKT-103
    subject: CN-40 batteries flat within weeks
    description: Since the update to 2.3, fourteen climate nodes have needed new batteries.
    requester: i.voss@polderglas.example
    opened: 2026-03-09T08:15
    priority: high
    assignee: hana@fernhill.example
    tags: [cn-40, battery]
    comments:
      - {time: 2026-03-09T09:30, author: hana@fernhill.example, kind: reply, text: "Sorry about this, Ingrid. We have found the cause and are testing a fix."}
      - {time: 2026-03-09T11:10, author: owen@fernhill.example, kind: note, text: The radio stays awake in 2.3. Firmware 2.4 mends it and is in review. No release date yet.}
  - {id: TKT-104, subject: How deep should the probes go?, description: We are planning the new beds. What depth suits shrubs in containers?, requester: ruth.a@kewside.example, opened: 2026-03-09T16:45, tags: [sp-200]}
