# A project's rule of this id replaces it.
infinite-loop:
  event: loop
  severity: error
  message: "tasklet {tasklet} loops for ever, since the state of the DPU recurs"
  label: '{if(loop.others == "", "nothing can end this loop", loop.others)}'
  hides: {rules: [uninit-host-read]}
  completes-run: true
---
summary: A launch that is proven never to end.
explanation: |
  All that the running tasklets depend on has come back to what it was, so they will do the same again. The run is ended
  there, as at a deadlock. A loop that reads the cycle counter, or a `volatile __host` variable, proves nothing, and
  neither does one that keeps counting: bound those with `--max-instructions`.
example: |
  if (sorted[middle] < key)
      low = middle;
repair: |
  if (sorted[middle] < key)
      low = middle + 1;
