# A project's rule of this id replaces it.
unpushed-buffer:
  event: host-buffer
  when: buffer.state == "unpushed"
  severity:
    - {when: buffer.launched, then: warning}
    - info
  leads: true
  message: 'this buffer is prepared{if(buffer.launched, " before a launch,", "")} and never pushed'
  label: copies nothing by itself
  help: Call `dpu_push_xfer` on the whole set once each DPU has its buffer.
  notes:
    - {at: buffer.launch, text: launched here}
---
summary: A buffer that `dpu_prepare_xfer` has set, and that no push copies.
explanation: |
  `dpu_prepare_xfer` only notes an address. The copy is made by `dpu_push_xfer`, for the DPUs of the set that it is given.
  A buffer counts as never pushed when another replaces it after a launch, or when its DPUs are freed.

  If no launch followed, this is only information. It then often means that the push named one DPU in place of the set.
example: |
  DPU_FOREACH(set, dpu, i)
      dpu_prepare_xfer(dpu, &thresholds[i]);
  dpu_launch(set, DPU_SYNCHRONOUS);
repair: |
  DPU_FOREACH(set, dpu, i)
      dpu_prepare_xfer(dpu, &thresholds[i]);
  dpu_push_xfer(set, DPU_XFER_TO_DPU, "threshold", 0, sizeof thresholds[0], DPU_XFER_DEFAULT);
  dpu_launch(set, DPU_SYNCHRONOUS);
