# A project's rule of this id replaces it.
lock-order:
  event: lock-order
  severity: warning
  message: >-
    tasklet {tasklet} takes `{order.inner}` while it holds `{order.outer}`, and tasklet {order.other_tasklet}
    {if(order.length == 2, "takes them the other way round", "goes on to `" + order.other_inner + "`, in a ring of " + text(order.length))}
  label: another schedule deadlocks here
  help: Take the mutexes in one order everywhere.
  notes:
    - {at: order.outer_site, text: "`{order.outer}` is taken here"}
    - {at: order.other, text: "tasklet {order.other_tasklet} takes `{order.other_inner}`, holding `{order.inner}`", callers: true}
---
summary: Mutexes that are taken in conflicting orders, which could deadlock under another schedule.
explanation: |
  Two or more tasklets take mutexes in orders that form a cycle: for example, one takes A and then B, and another takes
  B and then A. This lock-order inversion is reported even if the run did not deadlock. It is not reported if a barrier,
  semaphore, handshake or flag separates the two sequences, if a common mutex is held around both, or if one of them
  uses `mutex_trylock`.
example: |
  mutex_lock(queue); mutex_lock(stats); // in the workers
  mutex_lock(stats); mutex_lock(queue); // in the reporter
repair: |
  mutex_lock(queue); mutex_lock(stats); // in both
