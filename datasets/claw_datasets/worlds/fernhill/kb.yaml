articles:
  - id: KB-101
    title: Travel and expense policy
    category: Finance
    version: 2
    maintainer: dana@fernhill.example
    is_controlled: true
    updated: 2026-01-05T10:00
    updated_by: dana@fernhill.example
    change_note: Raised the hotel and meal limits
    body: |-
      Flights are in economy class.
      Hotels cost at most £140 a night.
      Meals cost at most £35 a day for each person.
      Any expense above £25 needs a receipt.
      Claim within 90 days. Anything over a limit needs your manager's written approval beforehand.
  - id: KB-102
    title: Refund policy
    category: Support
    maintainer: priya@fernhill.example
    is_controlled: true
    updated: 2025-11-17T14:30
    body: |-
      Unused goods returned within 30 days of delivery are refunded in full.
      Faulty goods are repaired or replaced for 24 months, and refunded if neither can be done within 21 days.
      Support may refund up to £200. Above that, up to £1000, the operations lead approves; above £1000, the finance manager.
      Refunds go only to the account that paid.
  - id: KB-103
    title: Firmware release checklist
    category: Engineering
    maintainer: owen@fernhill.example
    updated: 2026-02-26T16:10
    body: |-
      1. The change is approved by someone other than its author, and all checks pass.
      2. A 48-hour battery test passes on three units.
      3. The release notes are written, and support has read them.
      4. Roll out to 10% of devices, wait 24 hours, then roll out to the rest.
      Never release on a Friday.
  - {id: KB-104, title: CN-40 battery drain on firmware 2.3, category: Support, maintainer: hana@fernhill.example, updated: 2026-03-04T11:25, body: "Firmware 2.3 drains the CN-40's batteries. Until 2.4 is released, set the reporting interval to 30 minutes. Replacement batteries are free."}
  - {id: KB-105, title: Pairing a sensor with the GW-5, category: Support, maintainer: hana@fernhill.example, updated: 2025-10-08T09:40, body: "Hold the gateway's button for 5 seconds until it blinks blue, then press the sensor's button twice within a minute."}
  - {id: KB-106, title: Pairing a sensor by cable, category: Support, state: outdated, replaced_by: KB-105, maintainer: hana@fernhill.example, updated: 2024-05-14T13:00, body: Connect the sensor to the gateway with the service cable and wait for the green light.}
  - {id: KB-107, title: Receiving a delivery, category: Operations, state: draft, maintainer: tessa@fernhill.example, updated: 2026-03-02T15:45, body: Count the boxes against the delivery note. Photograph any damage before signing.}
revisions:
  - {id: REV-101, article_id: KB-101, version: 1, title: Travel and expense policy, updated: 2024-04-02T09:00, updated_by: dana@fernhill.example, body: Flights are in economy class. Hotels cost at most £120 a night and meals £30 a day. Any expense above £25 needs a receipt.}
