# A project's rule of this id replaces it.
schedule-dependent:
  event: rerun
  when: rerun.outcome == "fails"
  severity:
    - {when: rerun.outcome == "fails", then: warning}
    - info
  message: "the host passes in the default order, but {rerun.failure} under another schedule"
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
  With `--schedules N`, the host runs once in the default order, in which the tasklets take turns as they would on
  hardware. It then runs under N pseudo-random schedules, each selected by a seed. A host that fails only
  under a seed gets a warning. To rule out other causes, dpucheck runs both orders four more times each,
  and the outcomes must stay the same.

  If the host passes but fetches different bytes, the severity is only `info`, because tasklets that share a work queue
  may correctly store their results in any order.
example: |
  if (me() == last)
      count = total; // another tasklet may still be adding to it
repair: |
  barrier_wait(&added);
  if (me() == last)
      count = total;
