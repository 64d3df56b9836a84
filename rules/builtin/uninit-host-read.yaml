uninit-host-read:
  event: transfer
  when: transfer.undefined_bytes > 0
  severity:
    - {when: 'transfer.never_written and (dpu == "0000-00" or dpu not matches "????-??")', then: warning}
    - info
  leads: true
  at: object.declaration
  message: >-
    the host fetches {counted(transfer.undefined_bytes, "byte")} of
    {if(object.kind == "none", if(transfer.space == "mram", "the MRAM heap", "WRAM"), object.description)} that nobody wrote
  label: >-
    the first is {if(object.kind == "none", "at " + hex(transfer.first_undefined),
    "at offset " + hex(transfer.first_undefined - object.address))}
  help: '{if(transfer.never_written, "The DPU never wrote this output at all.", "That is harmless if the host ignores them.")}'
  notes:
    - {at: host.call, text: "the host fetches them here"}
  dpugrind: uninitialized
---
summary: The host fetches bytes that nobody wrote.
explanation: |
  Hosts often fetch whole buffers and use only a part, and structures have padding, so the severity is normally `info`.
  It is a bug only if the host uses those bytes. If the first DPU never wrote any part of an output, the finding is a
  warning. That does not apply to later DPUs, which may simply have had no work.
example: |
  if (count > 0)
      mram_write(results, output, sizeof results); // the host always reads `output`
repair: |
  mram_write(results, output, sizeof results);
