# A project's rule of this id replaces it.
overlapping-copy:
  event: overlap
  severity: error
  message: >-
    copy of {counted(overlap.size, "byte")} to {object.path}, from
    {if(overlap.from < overlap.to, counted(overlap.to - overlap.from, "byte") + " before", counted(overlap.from - overlap.to, "byte") + " after")} it
  label: the two sides overlap
  help: >-
    {if(overlap.from < overlap.to and not overlap.string,
    "To move the bytes as they are, use `memmove`. To repeat a pattern, as a decompressor does, copy forward byte by byte in a loop: `memmove` would not repeat it.",
    "Use `memmove`.")}
---
summary: A `memcpy` or `strcpy` between overlapping ranges.
explanation: |
  Both may copy in any order, and so overwrite bytes before they have read them. A copy onto itself is not reported, since
  compilers make those for `a = a`.
example: |
  memcpy(&sorted[at + 1], &sorted[at], rest * sizeof *sorted);
repair: |
  memmove(&sorted[at + 1], &sorted[at], rest * sizeof *sorted);
