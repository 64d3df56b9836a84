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
  Every value that the running tasklets depend on has returned to an earlier state, so the tasklets will repeat the same
  steps for ever. dpucheck ends the run at that point, as it does at a deadlock. It cannot prove this for a loop that
  reads the cycle counter or a `volatile __host` variable, or that keeps counting. Use `--max-instructions` to end such
  loops.
example: |
  if (sorted[middle] < key)
      low = middle;
repair: |
  if (sorted[middle] < key)
      low = middle + 1;
