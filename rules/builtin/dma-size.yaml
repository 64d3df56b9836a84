dma-size:
  event: dma
  when: (dma.size <= 0 or dma.size > 2048 or dma.size % 8 != 0) and dma.lost == 0
  severity: error
  message: >-
    DMA of {counted(dma.size, "byte")},
    {if(dma.size <= 0, "but the least is 8", if(dma.size > 2048, "but the most is 2048", "which is no multiple of 8"))}
  label: really moves {dma.moved_size} bytes
  help: >-
    {if(dma.size <= 0, "Skip the transfer when there is nothing to move.",
    if(dma.size > 2048, "Split the transfer.", "Round the size up with `(size + 7) & ~7`, and pad both buffers."))}
  outranks: [out-of-bounds, dma-out-of-bounds, cross-thread-stack, stack-overflow, stack-underflow, data-race, dpu-fault]
  hides:
    rules: [uninit-read, uninit-mram, data-race, dma-out-of-bounds, uninit-host-read]
    touching: [dma.wram_span, dma.mram_span]
  also:
    - event: dma
      when: dma.lost > 0
      message: '`mram_write_unaligned` of {counted(dma.size, "byte")} leaves at least {dma.lost} of them unwritten'
      label: loses data
      help: This runtime keeps the length of the aligned part in one byte. Write at most 255 bytes with each call.
      hides: {rules: [uninit-mram, uninit-host-read], touching: dma.mram_span}
---
summary: A DMA length of 0, above 2048, or no multiple of 8.
explanation: |
  Nothing checks the length at run time. It is rounded down to a multiple of 8, a length below 8 moves 2048 bytes, and one
  above 2048 wraps round.

  The `mram_write_unaligned` of SDK 2023.1 and 2025.1 loses data if the aligned middle of a write has 256 bytes or more.
  That is reported when it happens.
example: |
  mram_write(out, &matches[stored], n * sizeof(uint32_t));
repair: |
  if (n > 0)
      mram_write(out, &matches[stored], (n * sizeof(uint32_t) + 7) & ~7);
