# A project's rule of this id replaces it.
too-few-tasklets:
  event: cost
  when: chance.kind == "more-tasklets" and chance.percent >= 10
  advice: true
  severity: hint
  message: >-
    {if(time.tasklets == 1, "one tasklet does", text(time.tasklets) + " tasklets do")} the work, and this line costs {time.text};
    with 11 or more the launches could save up to {chance.text}
    ({chance.percent}% of the estimated time)
  label: the hottest line
  help: >-
    A tasklet gets one instruction in 11 cycles, so it takes 11 to fill the pipeline. Share this work among at least 11.
---
summary: Fewer than 11 tasklets do the work, so the pipeline is partly idle.
explanation: |
  The gain is what the same instructions and DMAs would take with the pipeline or the DMA engine always busy. A tasklet
  counts as working if it runs at least a twentieth as many instructions as the busiest.

  It is [advice](../time.md#advice): it is judged under `--advise`, and is silent if less than a tenth of the time is at stake.
example: |
  if (me() == 0)
      for (int i = 0; i < COUNT; i++)
          scale(i);
repair: |
  for (int i = me(); i < COUNT; i += NR_TASKLETS)
      scale(i);
