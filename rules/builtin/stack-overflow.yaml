stack-overflow:
  event: stack
  when: stack.used > stack.size
  severity: error
  message: "tasklet {tasklet} needs {stack.used} bytes of stack, but has {stack.size}"
  label: "its frame passes the end of the stack"
  help: >-
    {if(stack.used >= 0x10000, "That is more than all of WRAM: keep the data in MRAM, and fetch it block by block.",
    "Build with -DSTACK_SIZE_DEFAULT=" + text((stack.used + 7) / 8 * 8) + " or more, or move large locals to `mem_alloc`.")}{if(stack.locals
    == "", "", " The largest: " + stack.locals + ".")}
  notes:
    - {at: stack.largest_local, text: "takes {stack.largest_size} bytes"}
  keep: {max: stack.used}
  hides:
    rules: [stack-overflow, cross-thread-stack, out-of-bounds, data-race, uninit-read, uninit-mram, use-after-return,
            use-after-free, misaligned-access, dpu-fault]
    touching: stack.excess
  also:
    - event: access
      when: access.above_stack and not access.foreign_stack and not object.dead
      message: "{access.kind} of {object.path}, beyond the top of the stack"
      label: "{object.position}"
      help: ""
      notes:
        - {at: object.declaration, text: "{object.layout}"}
      hides: {rules: [uninit-read, data-race], touching: access.excess}
  outranks: [cross-thread-stack, out-of-bounds, dpu-fault]
  dpugrind: stack-overflow
---
summary: A frame or an access beyond the top of the tasklet's stack.
explanation: |
  Stacks grow upward and have no guard: a tasklet overflows into the next tasklet's stack, and the last one into the heap.
  The finding is at the function whose frame crossed the end, and gives the most stack that the run needed.

  Set the size for all tasklets with `-DSTACK_SIZE_DEFAULT=N`, or for one with `-DSTACK_SIZE_TASKLET_0=N`.
example: |
  void fold(void) {
      __dma_aligned uint32_t cache[512]; // 2 KB, on a 1 KB stack
      mram_read(data, cache, sizeof cache);
  }
repair: |
  void fold(uint32_t *cache) { // from mem_alloc(2048)
      mram_read(data, cache, 2048);
  }
