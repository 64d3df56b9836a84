rules:
  dma-under-mutex:
    summary: A DMA while a mutex is held.
    event: dma
    when: holding()
    message: "{dma.size}-byte DMA while a mutex is held"
    help: Other tasklets spin for the whole transfer. Move it out of the critical section.
