data-race:
  event: race
  when: not race.volatile or race.lost_update
  severity: error
  message: >-
    tasklet {tasklet} writes {if(race.space == "mram", "the MRAM word at ", "")}{object.path}, and tasklet {race.other_tasklet} {race.other_kind}s it,
    in no fixed order
  label: written by tasklet {tasklet}
  help: >-
    Keep the tasklets' {if(race.space == "mram", "data in separate 8-byte words", "data apart")}, or order the accesses
    with a mutex, barrier, semaphore or handshake.
  notes:
    - {at: race.other, text: '{if(race.other_kind == "read", "read", "written")} by tasklet {race.other_tasklet}'}
    - {at: object.allocation, text: "allocated here", when: object.kind == "heap"}
  hides: {rules: [uninit-read, uninit-mram], touching: bytes}
---
summary: Two unordered accesses, one of them a write, to a WRAM byte or an 8-byte MRAM word.
explanation: |
  Two accesses are ordered only if a mutex, barrier, semaphore or handshake stands between them, so a race is found even
  when this run's schedule was lucky. The locks inside `printf` and the allocators order nothing of yours.

  A narrow store to MRAM rewrites all 8 bytes of its word, so neighbours race. Bytes that a DMA fetched and nothing
  loaded do not. A `volatile` global counts as a flag that tasklets may poll; only a lost update of one is reported.
example: |
  partial[me()] = sum;
  if (me() == 0)
      total = partial[0] + partial[1];
repair: |
  partial[me()] = sum;
  barrier_wait(&summed);
  if (me() == 0)
      total = partial[0] + partial[1];
