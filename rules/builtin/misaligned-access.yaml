misaligned-access:
  event: access
  when: access.misaligned
  severity: error
  message: '{access.size}-byte {access.kind} at {access.address:hex}, which is no multiple of {access.size}'
  label: 'byte {object.offset} of {object.description}'
  help: The DPU faults on this. Copy the bytes with `memcpy`, or align the data.
  notes:
    - {at: object.declaration, text: "{object.layout}"}
  outranks: [dpu-fault]
---
summary: A load or store off its natural alignment.
explanation: |
  The address of a load or store must be a multiple of its size, or the DPU halts with a memory fault. The usual cause
  is a byte pointer that was cast to a wider type.
example: |
  uint32_t field = *(const uint32_t *)(bytes + 5);
repair: |
  uint32_t field;
  memcpy(&field, bytes + 5, sizeof field);
