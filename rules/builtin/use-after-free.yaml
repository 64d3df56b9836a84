use-after-free:
  event: access
  when: object.dead and object.kind == "heap"
  severity: error
  message: >-
    {if(access.dma, if(access.kind == "write", "DMA into", "DMA from"), access.kind + " of")} {object.path},
    which was freed
  label: points into a freed block
  help: '{if(object.allocator == "mem_alloc", "`mem_reset` frees every block, those of other tasklets and earlier launches too.", "")}'
  notes:
    - {at: object.allocation, text: "allocated here"}
    - {at: object.release, text: "freed here"}
  outranks: [stack-overflow, cross-thread-stack, stack-underflow, out-of-bounds, dpu-fault]
  hides: {rules: [use-after-free, uninit-read, uninit-mram, data-race], touching: [access.excess, access.cause]}
  dpugrind: invalid
---
summary: An access to a heap block that was freed.
explanation: |
  `buddy_free` and `fsb_free` free one block, `buddy_reset` all buddy blocks, and `mem_reset` everything on the heap.
  A pointer stays stale even when its address has been handed out again. One early free gives one finding, at the first use.
example: |
  buddy_free(head);
  head = head->next;
repair: |
  struct node *next = head->next;
  buddy_free(head);
  head = next;
