out-of-bounds:
  event: access
  when: >-
    access.space == "wram" and not object.dead
    and (access.outside or access.region in ["unallocated", "unmapped"]) and not access.mram_pointer
  unless: access.dma and access.kind == "read" and access.within_rounding
  severity: error
  message: >-
    {if(access.dma or access.size > 8, if(access.dma, "DMA of ", "copy of ") + counted(access.size, "byte")
    + if(access.kind == "write", " into", " from"), access.kind + " of")} {object.path},
    {if(access.outside, object.position, if(access.region == "unmapped", "outside WRAM", "in no allocated memory"))}
  label: '{if(access.dma or access.size > 8, counted(access.size, "byte"), if(access.outside, object.element, ""))}'
  notes:
    - {at: object.declaration, text: '{if(object.part == "", object.layout, object.part)}'}
    - {at: object.allocation, text: "{object.layout}, allocated here", when: object.kind == "heap"}
    - at: neighbour.declaration
      text: "{neighbour.path} is overwritten"
      when: access.kind == "write" and neighbour.name != object.name
  outranks: [dpu-fault]
  hides: {rules: [uninit-read, uninit-mram, data-race], touching: access.excess}
  also:
    - event: access
      when: access.mram_pointer
      message: "{access.kind} of WRAM at {access.address:hex}, through an address in MRAM"
      label: not in MRAM
      help: Keep `__mram_ptr` in the pointer's type, or fetch the data with `mram_read`.
      hides: {rules: [uninit-read, data-race, null-dereference, cross-thread-stack, out-of-bounds], touching: access.excess}
  dpugrind: invalid
---
summary: A WRAM access outside its variable or heap block, or in no allocated memory.
explanation: |
  The DPU has no memory protection: an access past the end of an array reads or overwrites whatever lies next to it.
  Each access is checked against the global, local or heap block that its pointer was derived from, so an overrun into a
  neighbouring object is found too. A heap block has the size that the program asked for.

  An access written as `a[i][j]` or `s.items[i]` is checked against that row or member. A plain pointer may still walk a
  whole matrix. One copy may cover several whole rows, or several whole members if its size is constant.

  The WRAM side of a DMA is checked too. A DMA may read past an object up to the object's size rounded up to a multiple
  of 8, but may never write past it.
example: |
  int factors[5];
  for (int i = 0; i <= 5; i++)
      product *= factors[i];
repair: |
  int factors[5];
  for (int i = 0; i < 5; i++)
      product *= factors[i];
