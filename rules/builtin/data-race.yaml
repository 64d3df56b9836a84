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
  Two accesses are ordered only if a mutex, barrier, semaphore or handshake stands between them, so a race is found even
  when this run's schedule was lucky. The locks inside `printf` and the allocators order nothing of yours.

  A narrow store to MRAM rewrites all 8 bytes of its word, so neighbours race. Bytes that a DMA fetched and nothing
  loaded do not, nor does a load that the optimiser lifted out of a condition. `mem_reset` races with every allocation and
  block that it is not ordered with. A copy to MRAM of a word that another tasklet's store leaves as it was is only
  information, since no order can change this run's result.

  Polling a `volatile` flag is ordering too, and only a lost update of a flag is reported. Making data `volatile` is not.
example: |
  partial[me()] = sum;
  if (me() == 0)
      total = partial[0] + partial[1];
repair: |
  partial[me()] = sum;
  barrier_wait(&summed);
  if (me() == 0)
      total = partial[0] + partial[1];
