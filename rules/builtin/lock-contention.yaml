# A project's rule of this id replaces it.
lock-contention:
  event: cost
  when: chance.kind == "less-locking" and chance.percent >= 10
  advice: true
  severity: hint
  message: >-
    tasklets spin on this lock, and the line costs {time.text};
    without the waiting the launches could save up to {chance.text}
    ({chance.percent}% of the estimated time)
  label: spins while another tasklet holds it
  help: >-
    Waiters take turns of the pipeline from the holder. Give each tasklet its own copy and join them at the end, or use more locks.
---
summary: Tasklets spend much of the launch spinning on a mutex.
explanation: |
  A tasklet that waits for a mutex keeps trying, and each try takes a turn from the tasklets that could do real work.

  It is [advice](../time.md#advice): it is judged under `--advise`, and is silent if less than a tenth of the time is at stake.
example: |
  mutex_lock(guard);
  histogram[value]++;
  mutex_unlock(guard);
repair: |
  own[me()][value]++; // added up after a barrier
