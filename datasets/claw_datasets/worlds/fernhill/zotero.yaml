collections:
  - {id: COL-101, name: Lead times}
  - {id: COL-102, name: Methods}
  - {id: COL-103, name: To read}
items:
  - {id: REF-101, title: Lead time variability in small manufacturers, authors: ["Halvorsen, Siri", "Mbeki, Thabo J."], year: 2021, venue: Journal of Supply Practice, volume: "14", pages: 201-219, doi: 10.5555/jsp.2021.014, tags: [variability, small firms], collection_ids: [COL-101], abstract: "In 212 small firms, the spread of lead times explained stock-outs better than their mean.", notes: [{time: 2026-02-21T13:40, text: The core source for chapter 2.}]}
  - {id: REF-102, kind: book, title: Inventory under uncertainty, authors: ["Castellane, Mireille"], year: 2018, venue: Harbourgate Press, tags: [safety stock], collection_ids: [COL-101]}
  - {id: REF-103, title: "When does dual sourcing pay?", authors: ["Ishikura, Ren", "Dovlat, Petra", "Amadi, Chike"], year: 2024, venue: Operations and Sourcing Review, volume: "9", pages: 33-58, doi: 10.5555/osr.2024.009, tags: [sourcing], collection_ids: [COL-103], abstract: A second supplier pays once more than a fifth of orders arrive late.}
  - {id: REF-104, kind: conference_paper, title: Quoted and actual lead times for circuit boards, authors: ["Brandvold, Eli", "Qiao, Lan"], year: 2023, venue: Proceedings of the Northern Logistics Forum, pages: 88-97, doi: 10.5555/nlf.2023.088, tags: [variability, electronics], collection_ids: [COL-101, COL-103], abstract: "Board orders arrived nine days after the quoted date on average, and later still around public holidays."}
  - {id: REF-105, kind: book, title: Case studies in operations research, authors: ["Wrenfield, Alys"], year: 2016, venue: Avonside University Press, tags: [interviews], collection_ids: [COL-102]}
  - {id: REF-106, kind: report, title: Supplier delays survey 2025, authors: [Small Makers Council], year: 2025, tags: [small firms], abstract: Of 640 firms 58% had a critical part arrive late in the year.}
