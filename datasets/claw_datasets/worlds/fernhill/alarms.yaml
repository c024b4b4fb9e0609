alarms:
  - {id: ALM-101, at: "06:45", label: Work, repeat: [mon, tue, wed, thu, fri]}
  - {id: ALM-102, at: "07:45", label: Running club, repeat: [sat]}
  - {id: ALM-103, at: "19:30", label: Bins out, repeat: [wed]}
  - {id: ALM-104, at: "05:45", label: Early run, repeat: [tue, thu], is_on: false}
  - {id: ALM-105, at: "15:30", label: Ring Mum, day: 2026-03-08}
