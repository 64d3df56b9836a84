rules:
  input-overwritten:
    summary: A DMA overwrites the host's input in MRAM.
    event: dma
    when: dma.direction == "write" and dma.host_written
    severity: error
    message: "this DMA overwrites the host's input at MRAM {dma.mram:hex}"
    help: Write the results to a buffer of their own.
