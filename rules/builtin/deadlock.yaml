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
  help: >-
    {if(wait.kind == "handshake",
    "Each `handshake_notify` needs one `handshake_wait_for` that names its tasklet, and both block until they meet. Check the first and last tasklet of a chain, and those that have no work.",
    "")}
  notes:
    - {at: wait.blocker_site, text: "tasklet {wait.blocker} took it here", when: wait.kind == "mutex"}
    - {at: wait.blocker_site, text: "tasklet {wait.blocker}, which should notify it, waits here", when: wait.kind != "mutex"}
  hides: {rules: [uninit-host-read]}
  completes-run: true
---
summary: Tasklets that never wake up, or that wait for each other for ever.
explanation: |
  When the last running tasklet stops, the host sees a normal end, even if other tasklets still sleep at a barrier,
  semaphore or handshake. Tasklets that deadlock on mutexes spin for ever. A tasklet that only waits for the deadlocked
  ones is named in their finding, and gets no finding of its own. A worker that sleeps in a `stop` instruction of your
  own code is not reported, provided that some tasklet has ended.
example: |
  if (me() >= blocks)
      return 0;
  work();
  barrier_wait(&done);
repair: |
  if (me() < blocks)
      work();
  barrier_wait(&done);
