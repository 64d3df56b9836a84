invalid-free:
  event: free
  when: free.target != "block"
  unless: free.target == "null" and free.allocator == "buddy"
  severity: error
  message: >-
    {if(free.target == "freed", object.description + " is freed twice",
    if(free.target == "null", "a null pointer is given to `fsb_free`",
    if(free.target == "interior", "free of a pointer " + counted(object.offset, "byte") + " into " + object.description,
    if(free.target == "other-allocator", "free of " + object.description + " that this allocator did not hand out",
    "free of " + object.path + ", which is not on the heap"))))}
  label: "frees {free.address:hex}"
  notes:
    - {at: object.allocation, text: "allocated here", when: object.kind == "heap"}
    - {at: object.release, text: "first freed here", when: object.kind == "heap"}
    - {at: object.declaration, text: "declared here"}
  hides: {rules: [memory-leak], touching: object.bytes}
---
summary: A free of something that is not a live block of that allocator.
explanation: |
  The allocators do not check their arguments. A second free, or a pointer from elsewhere, is ignored at best, and at
  worst makes them hand one block to two owners. `buddy_free(NULL)` is fine.
example: |
  if (!valid(batch))
      buddy_free(batch);
  buddy_free(batch);
repair: |
  bool ok = valid(batch);
  buddy_free(batch);
