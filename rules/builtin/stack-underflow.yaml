stack-underflow:
  event: access
  when: access.below_stack and not access.foreign_stack and not object.dead
  severity: error
  message: "{access.kind} of {object.path}, below the base of the stack"
  label: "{object.position}"
  notes:
    - {at: object.declaration, text: "{object.layout}"}
  outranks: [out-of-bounds, dpu-fault]
  hides: {rules: [uninit-read, data-race], touching: access.excess}
  also:
    - event: stack
      when: stack.used < 0
      message: "the stack pointer of tasklet {tasklet} goes {-stack.used} bytes below the base of its stack"
      hides:
        rules: [stack-underflow, cross-thread-stack, out-of-bounds, data-race, uninit-read]
        touching: stack.excess
  dpugrind: stack-underflow
---
summary: The stack pointer, or an access based on a local, below the base of the tasklet's stack.
explanation: |
  Below the first stack lie the program's globals. A negative index into a local array gets there, and so does assembly
  that pops more than it pushed.
example: |
  int window[16];
  sum += window[i - lag]; // lag may exceed i
repair: |
  int window[16];
  if (i >= lag)
      sum += window[i - lag];
