dma-out-of-bounds:
  event: dma
  when: dma.unmapped or (dma.outside and dma.direction == "write")
  severity: error
  message: >-
    DMA {dma.direction} of {dma.moved_size} bytes at
    {if(dma.unmapped, hex(dma.mram) + ", outside MRAM", object.path + ", " + object.position)}
  label: '{if(dma.unmapped, "the DPU faults here", "writes outside " + object.description)}'
  notes:
    - {at: object.declaration, text: '{if(object.part == "", object.layout, object.part)}'}
  outranks: [dpu-fault]
  hides: {rules: [data-race], touching: dma.excess}
  also:
    - event: use
      when: use.source == "stray"
      at: use.fetch
      message: "a DMA reads outside {source.description}, and those bytes are relied on"
      label: "reads outside {source.description}"
      notes:
        - {at: site, text: "the stray bytes matter here"}
        - {at: source.declaration, text: "{source.layout}"}
  dpugrind: invalid-mram
---
summary: The MRAM side of a DMA outside its variable, row or member, or outside MRAM.
explanation: |
  A DMA that writes past an MRAM variable overwrites the next variable. Reading past a variable is common, for example
  to fetch the last block at full size, so such a read is reported only if the program then uses the extra bytes. A DMA
  that goes outside MRAM halts the DPU.

  The MRAM heap has no variables, so only its end is checked.
example: |
  __mram_noinit uint32_t output[56];
  mram_write(cache, &output[48], 16 * sizeof(uint32_t));
repair: |
  __mram_noinit uint32_t output[56];
  mram_write(cache, &output[48], 8 * sizeof(uint32_t));
