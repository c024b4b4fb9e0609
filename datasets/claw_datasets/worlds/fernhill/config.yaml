credentials:
  - {id: KEY-101, name: Webshop API key, keeper: tessa@fernhill.example, version: 4, expires: 2026-05-12}
  - {id: KEY-102, name: Swiftpost token, keeper: tessa@fernhill.example, version: 7, expires: 2026-03-20}
  - {id: KEY-103, name: Ledger client secret, keeper: dana@fernhill.example, version: 2, lifetime_days: 365, expires: 2026-11-03}
  - {id: KEY-104, name: Device cloud certificate, keeper: owen@fernhill.example, version: 3, lifetime_days: 365, expires: 2026-08-18}
integrations:
  - {id: INT-101, name: Webshop, purpose: Imports orders, credential_id: KEY-101, settings: {poll_minutes: {value: "15", between: [5, 120]}, currency: {value: GBP, is_locked: true}}}
  - {id: INT-102, name: Swiftpost shipping, purpose: Books couriers and prints labels, credential_id: KEY-102, depends_on: [INT-101], settings: {service: {value: standard, choices: [economy, standard, express]}, pickup_point: {value: Warehouse door 2}}}
  - {id: INT-103, name: Ledger sync, purpose: Posts sales to the accounts, credential_id: KEY-103, depends_on: [INT-101], settings: {batch_size: {value: "200", between: [10, 1000]}}}
  - {id: INT-104, name: Device cloud, purpose: Collects readings from customers' sensors, credential_id: KEY-104, settings: {region: {value: eu-west, is_locked: true}}}
  - {id: INT-105, name: Battery alerts, purpose: Mails support when a sensor's battery is low, depends_on: [INT-104], settings: {threshold_percent: {value: "20", between: [5, 50]}, recipient: {value: hana@fernhill.example}}}
  - {id: INT-106, name: Tracking texts, purpose: Texts customers when a parcel leaves, is_enabled: false, depends_on: [INT-102]}
log:
  - {id: LOG-101, time: 2026-01-19T11:05, subject_id: INT-106, text: disabled}
  - {id: LOG-102, time: 2026-02-11T09:50, subject_id: KEY-101, text: rotated by tessa@fernhill.example}
  - {id: LOG-103, time: 2026-02-11T09:52, subject_id: INT-101, text: test passed}
