# A project's rule of this id replaces it.
mram-region-overrun:
  event: range
  when: range.fate == "overrun"
  severity:
    - {when: range.common, then: hint}
    - info
  leads: true
  message: >-
    the kernel {if(range.writes, "writes", "reads")} on into bytes {range.first} to {range.last} of the MRAM heap,
    which {if(range.miss == "stale", "the host did not send for this launch", "start another array")}
  label: '{if(range.writes, "overwrites", "relies on")} {counted(range.last - range.first + 1, "byte")} beyond its array'
  help: Check the bounds of the loop, and that the host and the kernel agree on the length of the array.
  notes:
    - {at: range.copy, text: "the host sends bytes {range.copy_first} to {range.copy_last}", when: range.copy_first != range.first}
    - {at: range.instead_copy, text: "this copy sent byte {range.first}"}
---
summary: A walk through one array of the MRAM heap runs a little way into the next.
explanation: |
  The MRAM heap has no variables, so the host's copies mark out its arrays. Fetching a whole last block is fine: the
  bytes count only if the kernel relies on them or overwrites them. Copies from one line of the host make one array.

  Correct programs often do something like it, so those cases are hints, which are shown only as
  [leads](../running.md#when-the-host-fails) when the host fails. It is judged on the built-in simulator.
example: |
  for (uint32_t at = 0; at <= count; at += BLOCK) // one block too many
      add_block(credits + at);
repair: |
  for (uint32_t at = 0; at < count; at += BLOCK)
      add_block(credits + at);
