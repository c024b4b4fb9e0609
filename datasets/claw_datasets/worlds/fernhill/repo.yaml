repositories:
  - {id: REPO-101, name: cn40-firmware, maintainers: [owen@fernhill.example], required_checks: [build, power-test]}
  - {id: REPO-102, name: ops-dashboard, maintainers: [tessa@fernhill.example, owen@fernhill.example], required_checks: [tests]}
pull_requests:
  - {id: PR-101, repository_id: REPO-102, title: Show stock by supplier, author: owen@fernhill.example, opened: 2026-01-27T10:00, state: merged, merged: 2026-01-28T09:30, reviews: [{time: 2026-01-28T09:20, reviewer: tessa@fernhill.example, verdict: approve}], checks: {tests: {state: passed}}}
  - {id: PR-102, repository_id: REPO-101, title: "Firmware 2.3: faster reconnection", author: owen@fernhill.example, opened: 2026-02-02T14:00, state: merged, merged: 2026-02-05T11:00, reviews: [{time: 2026-02-05T10:30, reviewer: hana@fernhill.example, verdict: approve}], checks: {build: {state: passed}, power-test: {state: passed}}}
  - {id: PR-103, repository_id: REPO-102, title: Chart supplier lead times, author: tessa@fernhill.example, opened: 2026-02-24T17:10, state: merged, merged: 2026-02-26T10:00, reviews: [{time: 2026-02-26T09:45, reviewer: owen@fernhill.example, verdict: approve}], checks: {tests: {state: passed}}}
  - {id: PR-104, repository_id: REPO-101, title: "Firmware 2.4: let the radio sleep", description: Mends the battery drain in 2.3. The radio stayed awake after a failed reconnection., author: owen@fernhill.example, opened: 2026-03-06T15:20, reviews: [{time: 2026-03-09T13:00, reviewer: hana@fernhill.example, verdict: comment, text: Running it on three bench nodes until Wednesday's review.}], checks: {build: {state: passed}, power-test: {state: passed, output: Idle current 11 µA.}}}
  - {id: PR-105, repository_id: REPO-102, title: Add a tile for overdue tickets, description: Counts the tickets that are past a deadline., author: hana@fernhill.example, opened: 2026-03-09T15:05, checks: {tests: {state: passed}}}
deployments:
  - {id: DEP-101, repository_id: REPO-102, pull_request_id: PR-101, environment: staging, time: 2026-01-28T09:40, by: owen@fernhill.example, state: superseded}
  - {id: DEP-102, repository_id: REPO-102, pull_request_id: PR-101, environment: production, time: 2026-01-28T14:00, by: owen@fernhill.example, state: superseded}
  - {id: DEP-103, repository_id: REPO-101, pull_request_id: PR-102, environment: staging, time: 2026-02-05T11:15, by: owen@fernhill.example}
  - {id: DEP-104, repository_id: REPO-101, pull_request_id: PR-102, environment: production, time: 2026-02-09T10:00, by: owen@fernhill.example}
  - {id: DEP-105, repository_id: REPO-102, pull_request_id: PR-103, environment: staging, time: 2026-02-26T10:10, by: tessa@fernhill.example}
  - {id: DEP-106, repository_id: REPO-102, pull_request_id: PR-103, environment: production, time: 2026-02-26T15:00, by: tessa@fernhill.example}
