# The keys that came after the first release.
version: 1
allocators:
  - {function: take, size-argument: 1, free: give, reset: clear}
rules:
  noted:
    event: race
    message: A race.
    notes: [{at: race.other, text: here, callers: true}]
  costly:
    event: cost
    message: A costly line.
    advice: true
  suspect:
    event: range
    message: A range.
    leads: true
