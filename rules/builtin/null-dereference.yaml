null-dereference:
  event: access
  when: access.region == "null" and not access.outside and not access.mram_pointer
  severity: error
  message: '{if(access.dma, "DMA", access.kind)} through a null pointer'
  label: 'address {access.address:hex}'
  help: Address 0 is ordinary WRAM, so the DPU does not fault here.
  outranks: [use-after-free, use-after-return, stack-overflow, cross-thread-stack, stack-underflow, out-of-bounds,
             misaligned-access, dpu-fault]
  hides: {rules: [uninit-read, data-race], touching: access.excess}
  dpugrind: invalid
---
summary: An access through a null pointer.
explanation: |
  WRAM address 0 is mapped, so a null pointer reads zeros and writes into the runtime's own data without a fault.
  `buddy_alloc` and `fsb_get` return null when they have no room. The SDK's `buddy_realloc` then frees the old block all the
  same, and copies it to address 0.
example: |
  struct account *a = find(key);
  total += a->balance;
repair: |
  struct account *a = find(key);
  if (a != NULL)
      total += a->balance;
