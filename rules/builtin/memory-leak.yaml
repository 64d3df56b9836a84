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
  The heap persists from one launch to the next, so leaked blocks add up until an allocation returns null. A block is
  reachable if a pointer to it is in a global, in another reachable block, or in MRAM. Blocks that only a leaked block
  points to are not listed separately. A block from `mem_alloc` is reported only once a later launch has allocated at
  the same place in the code, with no `mem_reset` in between.
example: |
  uint32_t *cache = buddy_alloc(64);
  if (search(cache))
      return true;
  buddy_free(cache);
repair: |
  uint32_t *cache = buddy_alloc(64);
  bool found = search(cache);
  buddy_free(cache);
