memory-leak:
  event: leak
  when: not leak.indirect
  severity: warning
  message: "{object.description} is never freed, and no pointer to it is left"
  label: allocated here
  help: 'Give it to `{object.allocator}_free` on every path.'
---
summary: A buddy or fixed-size block to which no pointer is left when the launch ends.
explanation: |
  The heap lives on from launch to launch, so lost blocks add up until an allocation returns null. A block is kept by a
  pointer in a global, in another kept block, or in MRAM. Blocks that only a lost block points to are not listed
  separately. `mem_alloc` blocks never leak, since `mem_reset` frees them all.
example: |
  uint32_t *cache = buddy_alloc(64);
  if (search(cache))
      return true;
  buddy_free(cache);
repair: |
  uint32_t *cache = buddy_alloc(64);
  bool found = search(cache);
  buddy_free(cache);
