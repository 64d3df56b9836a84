use-after-return:
  event: access
  when: object.dead and object.kind == "stack"
  severity: error
  message: "{access.kind} of {object.path}, whose function has returned"
  label: points into a frame that is gone
  help: Let the caller own the storage, or take it from the heap.
  notes:
    - {at: object.declaration, text: "declared here"}
    - {at: object.release, text: "its function returned here"}
  outranks: [stack-overflow, cross-thread-stack, stack-underflow, out-of-bounds, dpu-fault]
  hides: {rules: [uninit-read, data-race], touching: access.excess}
  dpugrind: invalid
---
summary: An access to a local variable of a function that has returned.
explanation: |
  A local variable lives until its function returns. A pointer to it may still read the right value for a while, until
  the next call reuses that part of the stack.
example: |
  const uint32_t *load(void) {
      __dma_aligned uint32_t cache[16];
      mram_read(column, cache, sizeof cache);
      return cache;
  }
repair: |
  void load(uint32_t *cache) {
      mram_read(column, cache, 64);
  }
