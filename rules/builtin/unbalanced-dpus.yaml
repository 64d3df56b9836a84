# A project's rule of this id replaces it.
unbalanced-dpus:
  event: host-time
  when: chance.kind == "balanced-dpus" and chance.percent >= 10
  advice: true
  severity: hint
  message: >-
    the slowest of {counted(time.dpus, "DPU")} keeps the others waiting, and this launch costs {time.text};
    even shares could save up to {chance.text}
    ({chance.percent}% of the estimated time)
  label: takes as long as its slowest DPU
  help: >-
    Split the input by work, not by count. `--stats` names the slowest DPUs.
---
summary: One DPU of a launch takes much longer than the average one.
explanation: |
  A launch takes as long as its slowest DPU. The gain is the difference from the mean over its DPUs.

  It is [advice](../time.md#advice): it is judged under `--advise`, and is silent if less than a tenth of the time is at stake.
example: |
  rows_of[dpu] = rows / dpus; // a few rows have most of the entries
repair: |
  rows_of[dpu] = rows_with(entries / dpus);
