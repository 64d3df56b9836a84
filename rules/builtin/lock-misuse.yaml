lock-misuse:
  event: lock
  when: >-
    lock.kind in ["mutex", "virtual-mutex"]
    and ((lock.action == "release" and not lock.held) or (lock.action == "abandon" and not lock.tried))
  severity: error
  message: >-
    tasklet {tasklet} {if(lock.action == "release", "releases `" + lock.name + "`, which it does not hold",
    "ends while it holds `" + lock.name + "`")}
  label: '{if(lock.action == "release", "not held here", "taken here, and never released")}'
  notes:
    - {at: lock.released, text: "last released here", when: lock.action == "release"}
---
summary: A mutex that is released while it is not held, or is still held when its tasklet ends.
explanation: |
  A mutex has no owner in hardware, so a second unlock releases it even if another tasklet holds it by then. Two
  patterns are not reported: passing a locked mutex to another tasklet to release, and keeping a mutex that was taken
  with `mutex_trylock`.
example: |
  mutex_lock(table_lock);
  if (full)
      mutex_unlock(table_lock);
  mutex_unlock(table_lock);
repair: |
  mutex_lock(table_lock);
  if (!full)
      append(value);
  mutex_unlock(table_lock);
