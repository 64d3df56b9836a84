# A project's rule of this id replaces it.
still-running:
  event: stop
  severity: info
  message: the run was stopped while a tasklet was {stop.state} here
  label: '{if(stop.state == "running", "had come this far", "waits")}'
  help: >-
    {if(stop.state == "running", "If the work should be done by now, a loop here or in a caller may never end.", "")}
  also:
    - event: host-call
      when: api.pending
      message: the run was stopped while the host was in `{api.function}`
      label: had not returned
      help: ""
---
summary: Where each tasklet and the host were when a limit or the user stopped the run.
explanation: |
  `infinite-loop` needs proof that a launch never ends. A loop that keeps changing something, such as a counter of
  probes, gives no such proof, and only `--timeout` or `--max-instructions` ends it. This rule then says where it was.
example: |
  while (table[slot] != EMPTY) { // the table is full
      slot = (slot + 1) % SLOTS;
      probes++;
  }
repair: |
  for (uint32_t tries = 0; tries < SLOTS && table[slot] != EMPTY; tries++)
      slot = (slot + 1) % SLOTS;
