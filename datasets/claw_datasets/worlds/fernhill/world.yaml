# The world of the bundled tasks. Its people, firms and numbers are fictional.
version: 1
now: 2026-03-10T09:00
timezone: Europe/London
owner:
  name: Tessa Marlow
  email: tessa.marlow@post.example
  work_email: tessa@fernhill.example
  student_email: t.marlow@avonside.example
  phone: "+447700900100"
  address: 14 Alder Row, Bristol
  city: Bristol
  role: Operations lead
  company: Fernhill Instruments
  currency: GBP
