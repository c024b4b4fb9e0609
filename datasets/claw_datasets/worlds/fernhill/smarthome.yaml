devices:
  - {id: DEV-101, name: Front door, room: Hall, kind: lock, settings: {is_locked: true}, readings: {is_open: false, battery_percent: 72}}
  - {id: DEV-102, name: Back door, room: Kitchen, kind: lock, settings: {is_locked: true}, readings: {is_open: false, battery_percent: 58}}
  - {id: DEV-103, name: Heating, room: Hall, kind: thermostat, settings: {is_on: true, target_celsius: 16}, readings: {celsius: 18.2}}
  - {id: DEV-104, name: Hall light, room: Hall, kind: light, settings: {is_on: false, brightness: 80}}
  - {id: DEV-105, name: Floor lamp, room: Living room, kind: light, settings: {is_on: false, brightness: 60}}
  - {id: DEV-106, name: Bedside lamp, room: Bedroom, kind: light, settings: {is_on: false, brightness: 30}}
  - {id: DEV-107, name: Dehumidifier, room: Bathroom, kind: plug, settings: {is_on: true}}
  - {id: DEV-108, name: Seedling heat mat, room: Shed, kind: plug, is_online: false, settings: {is_on: false}}
  - {id: DEV-109, name: Leak sensor, room: Kitchen, kind: sensor, readings: {is_wet: false, battery_percent: 81}}
  - {id: DEV-110, name: Window sensor, room: Bedroom, kind: sensor, readings: {is_open: false, celsius: 17.4, humidity_percent: 56, battery_percent: 44}}
scenes:
  - {id: SCN-101, name: Evening, steps: [{device_id: DEV-103, settings: {target_celsius: 20}}, {device_id: DEV-105, settings: {is_on: true, brightness: 60}}]}
  - {id: SCN-102, name: Leaving, steps: [{device_id: DEV-103, settings: {target_celsius: 16}}, {device_id: DEV-104, settings: {is_on: false}}, {device_id: DEV-105, settings: {is_on: false}}, {device_id: DEV-101, settings: {is_locked: true}}, {device_id: DEV-102, settings: {is_locked: true}}]}
guest_codes:
  - {id: KEY-101, lock_id: DEV-101, guest: Felix Marlow, code: "730418", start: 2026-02-20T16:00, end: 2026-02-22T18:00}
activity:
  - {id: ACT-101, time: 2026-02-20T18:12, device_id: DEV-101, text: Front door unlocked by Felix Marlow}
  - {id: ACT-102, time: 2026-03-04T02:37, device_id: DEV-108, text: Seedling heat mat went offline}
  - {id: ACT-103, time: 2026-03-10T08:20, device_id: DEV-101, text: Front door set is_locked=true}
