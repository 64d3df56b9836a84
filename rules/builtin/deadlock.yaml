deadlock:
  event: wait
  when: not wait.bystander
  unless: wait.parked and wait.ended > 0
  severity: error
  message: >-
    tasklet {tasklet} waits for ever
    {if(wait.kind == "mutex", "for mutex", if(wait.kind == "barrier", "at barrier", if(wait.kind == "semaphore",
    "on semaphore", if(wait.kind == "handshake", "in a handshake", "to be resumed"))))}{if(wait.name == "", "", " `" + wait.name + "`")}
  label: '{if(wait.others == "", "every tasklet waits here", wait.others)}'
  notes:
    - {at: wait.blocker_site, text: "tasklet {wait.blocker} took it here", when: wait.kind == "mutex"}
    - {at: wait.blocker_site, text: "tasklet {wait.blocker}, which should notify it, waits here", when: wait.kind != "mutex"}
  hides: {rules: [uninit-host-read]}
  completes-run: true
---
summary: Tasklets that are left asleep, or spin on each other.
explanation: |
  When the last running tasklet stops, the host sees a normal end, even if others still sleep at a barrier, semaphore or
  handshake. A deadlock on mutexes spins for ever. Tasklets that are only held up by the reported ones are named in the
  finding, and get none of their own. Workers that sleep in a `stop` of their own are fine, if some tasklet has ended.
example: |
  if (me() >= blocks)
      return 0;
  work();
  barrier_wait(&done);
repair: |
  if (me() < blocks)
      work();
  barrier_wait(&done);
