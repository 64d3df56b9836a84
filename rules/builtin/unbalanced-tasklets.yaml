# A project's rule of this id replaces it.
unbalanced-tasklets:
  event: cost
  when: chance.kind == "balanced-tasklets" and chance.percent >= 10
  advice: true
  severity: hint
  message: >-
    some of the {time.tasklets} tasklets have much more to do than others, and this line costs {time.text};
    even shares could save up to {chance.text}
    ({chance.percent}% of the estimated time)
  label: the hottest line
  help: >-
    Deal the work out in small pieces, in turn or from a shared counter. `--timeline` shows who waits for whom.
---
summary: The busiest tasklet has much more work than the average one.
explanation: |
  A launch lasts until its last tasklet ends, and the pipeline runs partly empty once fewer than 11 are left.

  It is [advice](../time.md#advice): it is judged under `--advise`, and is silent if less than a tenth of the time is at stake.
example: |
  for (int row = me() * SHARE; row < (me() + 1) * SHARE; row++)
      add_row(row); // the last rows are the longest
repair: |
  for (int row = me(); row < ROWS; row += NR_TASKLETS)
      add_row(row);
