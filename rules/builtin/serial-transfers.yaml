# A project's rule of this id replaces it.
serial-transfers:
  event: host-time
  when: chance.kind == "parallel-copies" and chance.percent >= 10
  advice: true
  severity: hint
  message: >-
    this line copies for {counted(time.dpus, "DPU")} one after another, and costs roughly {time.text};
    one push for all could save roughly {chance.text} ({chance.percent}% of the launches and copies)
  label: one DPU at a time
  help: >-
    Set each DPU's buffer with `dpu_prepare_xfer`, then call `dpu_push_xfer` once on the set. The DPUs of a rank then copy side by side.
---
summary: The host copies to or from one DPU at a time.
explanation: |
  A push copies for all DPUs of a rank at once, and for all ranks side by side. It needs one length for all, so the estimate
  pads every share to the longest. The times of copies are rough.

  It is [advice](../time.md#advice): it is judged under `--advise`, and is silent if less than a tenth of the time is at stake.
example: |
  DPU_FOREACH(set, dpu, i)
      dpu_copy_to(dpu, "input", 0, shares[i], size);
repair: |
  DPU_FOREACH(set, dpu, i)
      dpu_prepare_xfer(dpu, shares[i]);
  dpu_push_xfer(set, DPU_XFER_TO_DPU, "input", 0, size, DPU_XFER_DEFAULT);
