restricted-mram:
  event: dma
  when: object.kind == "none" and not dma.unmapped
  severity: off
  message: "DMA {dma.direction} of {dma.moved_size} bytes at MRAM {hex(dma.moved_mram)}, in no variable"
  label: "uses the MRAM heap"
  help: Declare the data as an `__mram` or `__mram_noinit` variable.
  also:
    - event: transfer
      when: transfer.space == "mram" and object.kind == "none"
      message: >-
        the host {if(transfer.direction == "to-dpu", "writes", "reads")} {counted(transfer.size, "byte")}
        at MRAM {hex(transfer.address)}, in no variable
      label: "the host uses this program's MRAM heap"
      notes:
        - {at: host.call, text: "the host's copy"}
  dpugrind: restricted-mram
---
summary: Any use of MRAM outside the program's variables; off unless asked for.
explanation: |
  For projects that keep all their data in MRAM variables, whose bounds can be checked, and want no use of the MRAM heap.
  Turn it on with `--restrict-mram`, or by giving it a severity in the config.
example: |
  mram_read(DPU_MRAM_HEAP_POINTER, cache, sizeof cache);
repair: |
  __mram_noinit uint32_t input[64];
  mram_read(input, cache, sizeof cache);
