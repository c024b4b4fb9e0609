meetings:
  - {id: MTG-101, topic: GreenTech planning, host: jonah@fernhill.example, start: 2026-03-03T11:00, minutes: 30, participants: [tessa@fernhill.example, priya@fernhill.example], state: ended, started: 2026-03-03T11:01, ended: 2026-03-03T11:28}
  - {id: MTG-102, topic: CN-40 battery drain, host: tessa@fernhill.example, start: 2026-03-06T10:00, minutes: 30, participants: [owen@fernhill.example, hana@fernhill.example], agenda: "Cause, fix, and what to tell customers", state: ended, is_recorded: true, started: 2026-03-06T10:00, ended: 2026-03-06T10:24}
  - {id: MTG-103, topic: One to one with Priya, host: priya@fernhill.example, start: 2026-03-10T14:00, minutes: 30, participants: [tessa@fernhill.example], event_id: EVT-102}
recordings:
  - id: REC-101
    meeting_id: MTG-102
    transcript:
      - {speaker: hana@fernhill.example, text: "The complaints all come from nodes on firmware 2.3. Polderglas has the most."}
      - {speaker: owen@fernhill.example, text: "The radio stays awake when it should sleep. Version 2.4 mends that, and we review it on Wednesday."}
      - {speaker: tessa@fernhill.example, text: "Then we promise no date before the review. Hana, please keep a list of who is affected."}
      - {speaker: hana@fernhill.example, text: "I will. I can write to them all once it is released."}
