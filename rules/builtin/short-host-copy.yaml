# A project's rule of this id replaces it.
short-host-copy:
  event: use
  when: use.source == "unsent"
  severity: info
  message: "{source.path} is relied on, but the host sent only the start of {source.description}"
  label: depends on bytes that the host did not send
  help: They are 0. If they should not be, the host and the DPU disagree on the size of the variable.
  notes:
    - {at: use.read, text: "read here"}
    - {at: source.declaration, text: "{source.layout}"}
    - {at: host.copy, text: "the host's copy, which ends before these bytes"}
  hides: {rules: [short-host-copy], touching: use.cause}
---
summary: A use of the rest of a `__host` variable of which the host sent only the start.
explanation: |
  The host copied fewer bytes than the variable has, and the DPU used the rest. Often a structure of arguments has
  gained a member on the DPU's side only. The rest of the variable is 0, which a program may rely on deliberately, so
  the severity is only `info`. Nothing is reported if the rest has an initialiser.
example: |
  dpu_copy_to(set, "arguments", 0, &arguments, 8); // the DPU's structure has 12 bytes
repair: |
  dpu_copy_to(set, "arguments", 0, &arguments, sizeof arguments);
