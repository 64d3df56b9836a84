data-race:
  event: race
  when: not race.reset and not race.polled and not race.hoisted and not race.validated
  unless: race.volatile and race.same_value and not race.lost_update
  severity:
    - {when: not race.same_value or race.other_kind == "write", then: error}
    - info
  message: >-
    tasklet {tasklet} writes {if(race.space == "mram", "the MRAM word at ", "")}{object.path}, and tasklet {race.other_tasklet} {race.other_kind}s it,
    in no fixed order{if(not race.same_value or race.lost_update, "",
    if(race.other_kind == "read", "; with this input the write changes nothing", "; both store the same value"))}
  label: written by tasklet {tasklet}
  help: >-
    {if(race.mutex != "" and race.other_mutex != "" and race.mutex != race.other_mutex,
    "Tasklet " + text(tasklet) + " holds `" + race.mutex + "` and tasklet " + text(race.other_tasklet) + " holds `"
    + race.other_mutex + "`. Only the same mutex on both sides orders them.",
    if(race.same_value and race.other_kind == "write" and not race.lost_update,
    "Have one tasklet store it, with a barrier before the others use it.",
    "Keep the tasklets' " + if(race.space == "mram", "data in separate 8-byte words", "data apart")
    + ", or order the accesses with a mutex, barrier, semaphore or handshake."))}
  keep: {max: 'if(race.same_value and race.other_kind == "write", 0, 1)'}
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
      hides: {rules: [data-race], touching: race.blocks}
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

  Polling a flag also orders accesses. A flag is a `volatile` word, or a word in MRAM that a loop fetches again, whose
  value decides a branch. One pass over several such words is no poll, and declaring ordinary data `volatile` orders
  nothing. A race on the flag itself is reported only if an update is lost, or if two tasklets write it in MRAM. A
  `__sync` built-in orders only those on the same variable.

  A read between two looks at a version counter, which the writer changes before it writes, does not race, unless the
  reader keeps a value that it read during a write.
example: |
  partial[me()] = sum;
  if (me() == 0)
      total = partial[0] + partial[1];
repair: |
  partial[me()] = sum;
  barrier_wait(&summed);
  if (me() == 0)
      total = partial[0] + partial[1];
