dpu-fault:
  event: fault
  when: "true"
  severity: error
  message: "{fault.description}"
  label: the DPU halts here
  hides: {rules: [uninit-host-read]}
---
summary: A fault that no other rule covers, such as a failed assertion, a division by zero or `abort`.
explanation: |
  A fault halts every tasklet of the DPU, and the host's launch returns an error that says little more. This finding
  names the cause and gives the call stack. A jump out of the program, as through a null function pointer, counts too.
example: |
  centres[c] = sums[c] / members[c];
repair: |
  if (members[c] != 0)
      centres[c] = sums[c] / members[c];
