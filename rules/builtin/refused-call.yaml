# A project's rule of this id replaces it.
refused-call:
  event: host-call
  when: api.refusal != "none"
  severity:
    - {when: 'api.refusal not in ["allocation", "no-log"]', then: error}
    - info
  message: "the library refused {api.reason}{if(api.suggestion == '', '', '; did you mean `' + api.suggestion + '`?')}"
  label: returns an error, and does nothing
  help: Correct the call, and test what it returns, as `DPU_ASSERT` does.
---
summary: A call from the host that libdpu refuses to carry out.
explanation: |
  The library returns an error code and does nothing, so a host that ignores the code goes on with data that never arrived.
  It is found on the built-in simulator, and is on the host's line if the host was built with `-g`.

  Two refusals are only information, since hosts often provoke them on purpose: an allocation of more DPUs than are free,
  and a read of the log of a program that never prints. A test that provokes others can
  [silence](../silencing.md) them with a comment on the call, or by its file or function.
example: |
  dpu_copy_to(set, "weights", 0, weights, 3 * sizeof(int32_t)); // MRAM takes multiples of 8 bytes
repair: |
  DPU_ASSERT(dpu_copy_to(set, "weights", 0, weights, 4 * sizeof(int32_t)));
