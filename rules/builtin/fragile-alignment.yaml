# A project's rule of this id replaces it.
fragile-alignment:
  event: dma
  when: dma.fragile
  severity: info
  message: "`{dma.fragile_name}` is aligned for this DMA only by luck"
  label: needs an address that is a multiple of 8
  help: Declare it `__dma_aligned`. Otherwise any change to the variables around it can shift the data.
  notes:
    - {at: dma.fragile_buffer, text: asks for no such alignment}
  fix: align-for-dma
---
summary: A DMA buffer that is aligned only by luck.
explanation: |
  The variable happens to start at a multiple of 8, although neither its type nor its declaration requires that. Adding
  a 4-byte variable before it would misalign it and cause a `dma-alignment` finding.
example: |
  uint32_t cache[16];
repair: |
  __dma_aligned uint32_t cache[16];
