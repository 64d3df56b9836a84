data-race:
  event: race
  when: not race.reset and not race.polled and not race.hoisted
  unless: race.volatile and race.same_value and not race.lost_update
  severity:
    - {when: not race.same_value or race.other_kind == "write", then: error}
    - info
  message: >-
    tasklet {tasklet} writes {if(race.space == "mram", "the MRAM word at ", "")}{object.path}, and tasklet {race.other_tasklet} {race.other_kind}s it,
    in no fixed order{if(race.same_value and race.other_kind == "read", "; with this input the write changes nothing", "")}
  label: written by tasklet {tasklet}
  help: >-
    Keep the tasklets' {if(race.space == "mram", "data in separate 8-byte words", "data apart")}, or order the accesses
    with a mutex, barrier, semaphore or handshake.
  notes:
    - {at: race.other, text: '{if(race.other_kind == "read", "read", "written")} by tasklet {race.other_tasklet}', callers: true}
    - {at: object.allocation, text: "allocated here", when: object.kind == "heap"}
  hides: {rules: [uninit-read, uninit-mram], touching: bytes}
  also:
    - event: race
      when: race.reset
      message: "tasklet {tasklet} empties the heap, and tasklet {race.other_tasklet} uses it, in no fixed order"
      label: frees every block
      help: Have one tasklet call `mem_reset`, with a barrier between that and any other use of the heap.
      notes:
        - {at: race.other, text: "used by tasklet {race.other_tasklet}", callers: true}
---
summary: Two unordered accesses, one of them a write, to a WRAM byte or an 8-byte MRAM word.
explanation: |
  As in ThreadSanitizer, two accesses race unless one happens before the other through a mutex, barrier, semaphore or
  handshake. A race is therefore found even if it did no harm in this run. The locks inside `printf` and the allocators
  do not order your accesses.

  A store of fewer than 8 bytes to MRAM rewrites the whole 8-byte word, so stores to neighbouring bytes race.
  `mem_reset` races with every allocation, and every use of a block, that is not ordered with it. Bytes that a DMA
  fetched but the program never loaded do not race, nor does a load that the optimiser hoisted out of a condition. If
  one tasklet copies a word to MRAM while another stores the value that the word already had, the severity is only
  `info`, because no order can change this run's result.

  Polling a `volatile` flag also orders accesses, and a race on the flag itself is reported only if an update is lost.
  Declaring ordinary data `volatile` orders nothing.
example: |
  partial[me()] = sum;
  if (me() == 0)
      total = partial[0] + partial[1];
repair: |
  partial[me()] = sum;
  barrier_wait(&summed);
  if (me() == 0)
      total = partial[0] + partial[1];
