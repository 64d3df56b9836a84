# A project's rule of this id replaces it.
software-arithmetic:
  event: cost
  when: chance.kind == "cheaper-arithmetic" and chance.percent >= 10
  advice: true
  severity: hint
  message: >-
    this line does its arithmetic in software, in `{time.callee}`, and costs {time.text};
    avoiding that could save up to {chance.text}
    ({chance.percent}% of the estimated time)
  label: calls the runtime
  help: >-
    The DPU multiplies only 8 bits at a time, and has no divider or floating point. Try shifts, narrower integers, fixed point or a table.
---
summary: A multiplication, division or floating-point operation that takes much of the time.
explanation: |
  The compiler turns these into calls of the runtime, of tens to hundreds of instructions each.

  It is [advice](../time.md#advice): it is judged under `--advise`, and is silent if less than a tenth of the time is at stake.
example: |
  sum += (float)samples[i] * 0.25f;
repair: |
  sum += samples[i] >> 2;
