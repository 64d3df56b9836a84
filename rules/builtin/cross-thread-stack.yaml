cross-thread-stack:
  event: access
  when: access.foreign_stack
  severity:
    - {when: access.outside or object.owner != access.owner, then: error}
    - warning
  message: >-
    tasklet {tasklet} {access.kind}s {object.path}{if(access.outside, ", which reaches into", " on")}
    the stack of tasklet {access.owner}
  label: '{if(access.outside, object.position, "not in its own stack")}'
  help: >-
    {if(access.outside, "", "This works only while that frame lives. Share data through a global or the heap.")}
  notes:
    - {at: object.declaration, text: "{object.layout}"}
  outranks: [out-of-bounds]
  hides: {rules: [uninit-read, data-race], touching: access.excess}
  dpugrind: other-stack
---
summary: An access to another tasklet's stack.
explanation: |
  The finding is an error when an index or pointer runs past its object into another tasklet's stack. It is a warning
  when the tasklet that owns the stack shared the address of a local variable, which is safe only until the owner's
  function returns.
example: |
  uint32_t sum = add_up_my_part();
  partial[me()] = &sum; // tasklet 0 reads *partial[t]
repair: |
  partial[me()] = add_up_my_part(); // tasklet 0 reads partial[t]
