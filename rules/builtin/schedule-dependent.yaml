# A project's rule of this id replaces it.
schedule-dependent:
  event: rerun
  when: rerun.outcome == "fails"
  severity:
    - {when: rerun.outcome == "fails", then: warning}
    - info
  message: "the host passes in queue order, but {rerun.failure} under another schedule"
  label: its result depends on the order of the tasklets
  help: Repeat that run with `--seed {rerun.seed}`. Look first at the races that were found in it.
  notes:
    - {at: host.launch, text: "the last launch"}
  also:
    - event: rerun
      when: rerun.outcome == "differs"
      at: object.declaration
      message: >-
        under another schedule the host fetches other bytes from
        {if(object.kind == "none", "the MRAM heap", object.description)}, for the same input
      label: depends on the order of the tasklets
      help: That is harmless if the host ignores those bytes, or takes results in any order.
      notes:
        - {at: host.call, text: "fetched here"}
---
summary: Under another schedule the host fails, or fetches other bytes for the same input.
explanation: |
  With `--schedules N` the host runs once in the order of the vendor's simulator, and then under N seeded orders. A host
  that fails only under a seed is a warning. To rule out other causes, the default order and that seed are then each
  run four times more, and must turn out as before.

  Other bytes alone are only information: tasklets that take work from a queue may rightly store results in any order.
example: |
  if (me() == last)
      count = total; // another tasklet may still be adding to it
repair: |
  barrier_wait(&added);
  if (me() == last)
      count = total;
