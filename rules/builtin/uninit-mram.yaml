uninit-mram:
  event: use
  when: use.source == "mram"
  severity: error
  message: >-
    a value from {if(source.runtime, "the runtime's ", "")}{if(source.kind == "none", "MRAM", source.description)} that nobody wrote
    {if(use.purpose == "branch", "decides a branch", if(use.purpose == "address", "forms an address",
    if(use.purpose == "length", "gives a length", if(use.purpose == "print", "is printed", if(use.purpose == "divisor", "is a divisor",
    if(use.purpose == "mram", "goes into a result in MRAM", "goes into a result for the host"))))))}
  label: depends on an undefined value
  help: >-
    {if(source.runtime, "MRAM starts with the runtime's own data. Add `DPU_MRAM_HEAP_POINTER` to the offset.",
    "Have the host copy this data before the launch, or write it on the DPU first.")}
  notes:
    - {at: use.fetch, text: "fetched here, from offset {use.mram_offset} of {if(source.kind == 'none', 'the MRAM heap', '`' + source.name + '`')}"}
    - {at: use.read, text: "read from {object.path} here", when: object.kind != "none"}
    - {at: source.declaration, text: "{source.layout}"}
    - {at: host.copy, text: "the host's nearest copy has bytes {host.copy_offset} to {host.copy_offset + host.copy_size - 1}"}
    - {at: host.next_copy, text: "the next copy starts only at byte {host.next_copy_offset}"}
    - {at: host.launch, text: "launched here"}
    - {at: host.call, text: "the host fetches the result here", when: 'use.purpose in ["mram", "host-variable"]'}
  outranks: [out-of-bounds, null-dereference, misaligned-access, cross-thread-stack, stack-overflow, stack-underflow,
             use-after-free, use-after-return, invalid-free, dma-alignment, dma-size, dma-out-of-bounds, dpu-fault]
  hides: {rules: [uninit-mram, dpu-fault], touching: use.cause}
  dpugrind: uninitialized-mram
---
summary: A use of MRAM that neither the DPU nor the host initialised.
explanation: |
  `__mram_noinit` variables and the MRAM heap hold leftover data until the host or the DPU writes them. The usual cause
  is an input that the host forgot to copy, or copied only in part.

  Fetching uninitialised bytes is not reported, since programs often fetch the last block at full size. The bytes are
  reported when they are used, for example in a branch or an address, as for `uninit-read`.
example: |
  mram_read(visited, marks, sizeof marks); // nobody cleared `visited`
  if (!marks[v])
      visit(v);
repair: |
  memset(marks, 0, sizeof marks);
  mram_write(marks, visited, sizeof marks); // once, before the search
