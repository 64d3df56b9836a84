heap-exhausted:
  event: alloc
  when: alloc.failed and alloc.allocator == "mem_alloc"
  severity: error
  message: 'the heap has {counted(alloc.available, "byte")} left, but {alloc.size} are asked for'
  label: the DPU faults here
  help: >-
    {if(launch > 1, "The heap is not reset between launches: have one tasklet call `mem_reset` first.",
    "Globals, stacks and the heap share the WRAM. Allocate less, or use fewer tasklets or smaller stacks.")}
  outranks: [dpu-fault]
---
summary: A `mem_alloc` that does not fit in WRAM.
explanation: |
  `mem_alloc` never returns null: when the heap is full, the DPU halts. The arenas of `buddy_init` and `fsb_alloc` and the
  buffers of sequential readers come from the same heap. It keeps its blocks from one launch to the next.
example: |
  int main(void) {
      uint32_t *work = mem_alloc(24 * 1024); // on every launch
  }
repair: |
  int main(void) {
      mem_reset(); // with several tasklets: one of them, then a barrier
      uint32_t *work = mem_alloc(24 * 1024);
  }
