# A project's rule of this id replaces it.
unfetched-output:
  event: range
  when: range.fate == "unfetched"
  severity:
    - {when: range.common, then: hint}
    - info
  leads: true
  message: >-
    the kernel wrote bytes {range.first} to {range.last} of {if(object.kind == "none", "the MRAM heap", "`" + object.name + "`")} here, which nothing reads;
    the host fetches {range.copy_first} to {range.copy_last}{if(range.miss == "short", "",
    if(range.miss == "elsewhere", ", which ", ", of which " + text(range.instead_first) + " to " + text(range.instead_last) + " ") +
    if(range.instead_writer != "host", "nobody wrote",
    "is its own input" + if(range.instead_line == 0, "", " from line " + text(range.instead_line))))}
  label: written, and never fetched
  help: Check that the host and the kernel agree on the offset and the length of this result.
  notes:
    - {at: range.copy, text: "the host fetches bytes {range.copy_first} to {range.copy_last}"}
    - {at: range.instead_copy, text: "bytes {range.instead_first} to {range.instead_last} are from this copy"}
---
summary: The host's fetch from MRAM misses bytes that the kernel wrote and nothing else reads.
explanation: |
  The fetch stops short of the result, is shifted against it, or takes none of the kernel's bytes at all. Scratch space
  that the kernel reads back, and results that a later launch or fetch uses, do not count.

  Correct programs often do something like it, so those cases are hints, which are shown only as
  [leads](../running.md#when-the-host-fails) when the host fails. It is judged on the built-in simulator.
example: |
  // The kernel writes its result after both inputs.
  dpu_copy_from(dpu, DPU_MRAM_HEAP_POINTER_NAME, size, result, size);
repair: |
  dpu_copy_from(dpu, DPU_MRAM_HEAP_POINTER_NAME, 2 * size, result, size);
