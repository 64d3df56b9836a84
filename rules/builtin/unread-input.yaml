# A project's rule of this id replaces it.
unread-input:
  event: range
  when: range.fate == "unread"
  severity:
    - {when: range.common, then: hint}
    - info
  leads: true
  at: range.copy
  message: >-
    the host sends bytes {range.copy_first} to {range.copy_last} of {if(object.kind == "none", "the MRAM heap", "`" + object.name + "`")}, and the kernel
    never reads {range.first} to {range.last}{if(range.miss == "short", "",
    "; it reads " + text(range.instead_first) + " to " + text(range.instead_last) + ", which " +
    if(range.instead_writer == "nobody", "nobody wrote", "were meant for something else"))}
  label: partly unread
  help: Check that the host and the kernel agree on the offset and the length of this array.
  notes:
    - {at: site, text: the kernel reads it here, when: range.has_reader}
    - {at: range.instead_copy, text: "this copy sent bytes {range.instead_first} to {range.instead_last}"}
---
summary: The kernel reads one end of what the host sent to MRAM, and leaves the other.
explanation: |
  If the kernel also reads as many bytes on the other side that nobody wrote, the two disagree on where the array starts.

  Correct programs often do something like it, so those cases are hints, which are shown only as
  [leads](../running.md#when-the-host-fails) when the host fails. It is judged on the built-in simulator.
example: |
  dpu_copy_to(set, DPU_MRAM_HEAP_POINTER_NAME, 64, input, size); // the kernel reads from offset 0
repair: |
  dpu_copy_to(set, DPU_MRAM_HEAP_POINTER_NAME, 0, input, size);
