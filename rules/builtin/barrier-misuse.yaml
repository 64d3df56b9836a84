# A project's rule of this id replaces it.
barrier-misuse:
  event: barrier
  when: barrier.surplus
  severity: error
  message: >-
    more tasklets meet at {if(barrier.name == "", "a barrier", "barrier `" + barrier.name + "`")} than the {barrier.count} that it counts
  label: "tasklet {tasklet} could have taken the place of tasklet {barrier.rival}"
  help: Give `BARRIER_INIT` the number of tasklets that wait there, and have each wait equally often.
  hides: {rules: [data-race, deadlock]}
---
summary: More tasklets meet at a barrier in one phase than it counts.
explanation: |
  A barrier opens as soon as the number of tasklets given to `BARRIER_INIT` have arrived. If more tasklets use it at
  once, it releases whichever arrive first and guarantees nothing about the others. Several groups of tasklets may take
  turns at one barrier, if other synchronisation orders one group's turn before the next.
example: |
  BARRIER_INIT(loaded, 4); // built with NR_TASKLETS=8
repair: |
  BARRIER_INIT(loaded, NR_TASKLETS);
