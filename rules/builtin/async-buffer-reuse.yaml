# A project's rule of this id replaces it.
async-buffer-reuse:
  event: host-buffer
  when: buffer.state in ["changed", "released"]
  severity: error
  message: 'the buffer of this queued copy is {if(buffer.state == "changed", "changed", "freed")} before the host has waited for the copy'
  label: owns its buffer until it has run
  help: >-
    Call `dpu_sync` first, give each queued copy a buffer of its own, or
    {if(buffer.state == "changed", "fill", "free")} the buffer in a callback that is queued with the copy.
  notes:
    - {at: buffer.release, text: freed here}
    - {at: buffer.allocation, text: '{if(buffer.kind == "static", "declared", "allocated")} here'}
---
summary: A buffer is changed or freed while an asynchronous copy owns it.
explanation: |
  A call with `DPU_XFER_ASYNC` only queues the copy, which reads or writes the buffer at some later time. The buffer is the
  host's again after `dpu_sync`, after any synchronous call on that rank, or inside a callback that was queued after the
  copy. A callback that was queued before it may fill it.

  The buffer is compared when it becomes the host's again, so the finding does not depend on whether this run was lucky.
  A local variable whose function has returned shows as changed.
example: |
  for (int batch = 0; batch < batches; batch++) {
      fill(staging, batch);
      dpu_broadcast_to(set, "input", 0, staging, size, DPU_XFER_ASYNC);
      dpu_launch(set, DPU_ASYNCHRONOUS);
  }
repair: |
  for (int batch = 0; batch < batches; batch++) {
      fill(staging[batch], batch);
      dpu_broadcast_to(set, "input", 0, staging[batch], size, DPU_XFER_ASYNC);
      dpu_launch(set, DPU_ASYNCHRONOUS);
  }
