dma-alignment:
  event: dma
  when: dma.wram % 8 != 0 or dma.mram % 8 != 0
  unless: dma.implicit
  severity: error
  message: >-
    {if(dma.wram % 8 != 0, "the WRAM address " + hex(dma.wram), "the MRAM address " + hex(dma.mram))}
    {if(dma.wram % 8 != 0 and dma.mram % 8 != 0, "and the MRAM address " + hex(dma.mram) + " of a DMA are", "of a DMA is")}
    misaligned
  label: >-
    really moves {dma.moved_size} bytes
    {if(dma.direction == "read", "from MRAM " + hex(dma.moved_mram) + " to WRAM " + hex(dma.moved_wram),
    "from WRAM " + hex(dma.moved_wram) + " to MRAM " + hex(dma.moved_mram))}
  help: >-
    The hardware drops the low three bits of both addresses.
    {if(dma.wram % 8 != 0, "Declare the buffer `__dma_aligned`, and keep offsets in it to multiples of 8.",
    "Keep MRAM offsets to multiples of 8.")}
  notes:
    - {at: dma.misaligned_buffer, text: does not start at a multiple of 8}
  outranks: [out-of-bounds, dma-out-of-bounds, cross-thread-stack, stack-overflow, stack-underflow, data-race]
  hides:
    rules: [uninit-read, uninit-mram, data-race, dma-out-of-bounds, uninit-host-read]
    touching: [dma.wram_span, dma.mram_span]
  fix: align-for-dma
  dpugrind: unaligned
---
summary: A DMA address that is no multiple of 8.
explanation: |
  The hardware silently rounds both addresses down, so the data arrives shifted and the bytes before the buffer are
  touched. The DMAs behind direct access to `__mram` variables and the unaligned routines round on purpose, and are exempt.
  Code that knowingly relies on the rounding can mask the address itself, or carry `// dpucheck: ignore dma-alignment`.
example: |
  uint32_t cache[16];
  mram_read(&values[me() * 15], cache, sizeof cache);
repair: |
  __dma_aligned uint32_t cache[16];
  mram_read(&values[me() * 16], cache, sizeof cache);
