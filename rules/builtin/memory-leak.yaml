memory-leak:
  event: leak
  when: not leak.indirect
  severity: warning
  message: >-
    {object.description} {if(object.allocator == "mem_alloc", "of an earlier launch is lost, and the heap grows with each launch",
    "is never freed, and no pointer to it is left")}
  label: allocated here
  help: >-
    {if(object.allocator == "mem_alloc", "Have one tasklet call `mem_reset` first, and then a barrier.",
    "Give it to `" + object.allocator + "_free` on every path.")}
---
summary: A block to which no pointer is left when the launch ends.
explanation: |
  The heap lives on from launch to launch, so lost blocks add up until an allocation returns null. A block is kept by a
  pointer in a global, in another kept block, or in MRAM. Blocks that only a lost block points to are not listed
  separately. A block of `mem_alloc` is reported once a later launch has allocated there again, with no `mem_reset`.
example: |
  uint32_t *cache = buddy_alloc(64);
  if (search(cache))
      return true;
  buddy_free(cache);
repair: |
  uint32_t *cache = buddy_alloc(64);
  bool found = search(cache);
  buddy_free(cache);
