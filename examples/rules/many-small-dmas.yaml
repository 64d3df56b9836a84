rules:
  many-small-dmas:
    summary: One place makes 100 or more DMAs of under 64 bytes.
    event: dma
    when: dma.size < 64
    min-count: 100
    message: "many DMAs of only {dma.size} bytes"
    help: Each DMA has a fixed cost. Move a whole block at once.
