# A project's rule of this id replaces it.
host-buffer-overrun:
  event: host-buffer
  when: buffer.state == "outside" and api.action == "copy-from"
  severity: error
  message: >-
    the copy from the DPU writes {counted(buffer.excess, "byte")}
    {if(buffer.freed, "into", "past the end of")} {buffer.description}
  label: '{if(buffer.freed, "writes to freed memory", "writes " + counted(buffer.length, "byte") + " at offset " + text(buffer.offset))}'
  help: >-
    {if(buffer.freed, "Free the block only after its last copy.",
    "Give the buffer room for all that is fetched: every DPU's whole share, rounded up as the copy is.")}
  notes:
    - {at: buffer.allocation, text: '{if(buffer.kind == "static", "declared", "allocated")} here'}
    - {at: buffer.release, text: freed here}
  also:
    - event: use
      when: use.source == "host" and not use.tail
      at: buffer.copy
      message: >-
        the copy reads {counted(buffer.excess, "byte")} {if(buffer.freed, "of", "past the end of")} {buffer.description},
        and the DPU relies on them
      label: '{if(buffer.freed, "reads freed memory", "reads " + counted(buffer.length, "byte") + " at offset " + text(buffer.offset))}'
      help: >-
        {if(buffer.freed, "Free the block only after its last copy.",
        "Padding is harmless only if the DPU ignores it. Tell the DPU the true length, or enlarge the buffer and fill the rest.")}
      notes:
        - at: site
          text: >-
            one of them {if(use.purpose == "branch", "decides a branch", if(use.purpose == "address", "forms an address",
            if(use.purpose == "length", "gives a length", if(use.purpose == "print", "is printed",
            if(use.purpose == "divisor", "is a divisor", "goes into a result")))))} here
        - {at: buffer.allocation, text: '{if(buffer.kind == "static", "declared", "allocated")} here'}
        - {at: buffer.release, text: freed here}
      hides: {rules: [host-buffer-overrun, dpu-fault], touching: use.cause}
  outranks: [out-of-bounds, null-dereference, misaligned-access, cross-thread-stack, dma-alignment, dma-size,
             dma-out-of-bounds, dpu-fault]
---
summary: A copy that leaves the host's heap block or static variable, or uses a freed block.
explanation: |
  A copy from a DPU is reported when it is called, and the bytes that would damage the host's heap are not written.

  A copy to a DPU may read past its buffer, as hosts do when they round a length up. Those bytes arrive undefined, and are
  reported only if the DPU relies on them. Results that are computed from such padding, and are themselves only the end
  of what the host fetches from MRAM, count as padding too.

  The extent of a buffer is known for blocks of `malloc` and `new`, and for static variables. Buffers on the stack, in
  mapped files, in Python or from another allocator are not judged.
example: |
  uint32_t *bins = calloc(11, sizeof *bins);
  dpu_copy_from(dpu, "bins", 0, bins, 48); // 44 bytes, rounded up for MRAM
repair: |
  uint32_t *bins = calloc(12, sizeof *bins);
  dpu_copy_from(dpu, "bins", 0, bins, 48);
