lists:
  - {id: LIST-101, name: Work}
  - {id: LIST-102, name: Home}
  - {id: LIST-103, name: Dissertation}
tasks:
  - {id: TODO-101, list_id: LIST-101, title: Get a firm ship date for the CN-40 boards, priority: urgent, due: 2026-03-11, notes: Chen Wei at Lanhai.}
  - {id: TODO-102, list_id: LIST-101, title: Update the April build plan, priority: high, due: 2026-03-13, depends_on: [TODO-101]}
  - {id: TODO-103, list_id: LIST-101, title: Finish the operations slides for the leadership meeting, priority: high, due: 2026-03-11, assigned_by: priya@fernhill.example}
  - {id: TODO-104, list_id: LIST-101, title: Check reorder levels, due: 2026-03-13, repeat: weekly}
  - {id: TODO-105, list_id: LIST-101, title: Pack the demo kit for GreenTech, due: 2026-03-20}
  - {id: TODO-106, list_id: LIST-101, title: Send February's stock figures to Dana, due: 2026-03-04, state: done, completed: 2026-03-03T16:20}
  - {id: TODO-107, list_id: LIST-102, title: Choose a birthday present for Mum, priority: high, due: 2026-03-14, notes: Going halves with Felix.}
  - {id: TODO-108, list_id: LIST-102, title: Read the meters, priority: low, due: 2026-03-31, repeat: monthly}
  - {id: TODO-109, list_id: LIST-102, title: Oil the bike chain, priority: low, due: 2026-03-08}
  - {id: TODO-110, list_id: LIST-103, title: Outline the methods chapter, due: 2026-03-13, notes: Bring it to supervision.}
  - {id: TODO-111, list_id: LIST-103, title: Read the paper on dual sourcing, priority: low}
