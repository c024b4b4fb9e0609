decks:
  - id: DECK-101
    title: Operations update, March
    modified: 2026-03-09T15:30
    slides:
      - {layout: title, heading: Operations update, lines: ["Leadership meeting, 12 March"]}
      - {heading: Where we stand, lines: [The CN-40 boards from Lanhai are late, Firmware 2.4 is in review, The stock count is on 11 March], speaker_notes: Keep this to two minutes.}
      - {layout: two_columns, heading: Supplier lead times, lines: [Lanhai, Quoted 35 days, Took 43 on average], right_lines: [Severn Packaging, Quoted 7 days, Took 7.5 on average], comments: [{author: priya@fernhill.example, time: 2026-03-09T15:30, text: Good to see these side by side.}]}
      - {heading: Next steps, lines: [Get a firm ship date, Shortlist a second board supplier]}
  - id: DECK-102
    title: Fernhill at GreenTech
    modified: 2026-03-03T11:10
    slides:
      - {layout: title, heading: Fernhill Instruments, lines: [Sensors for greenhouses]}
      - {layout: section, heading: Our products}
      - {heading: Three devices, lines: [Soil probe SP-200, Climate node CN-40, Gateway GW-5], speaker_notes: Hand the soil probe round.}
