uninit-read:
  event: use
  when: use.source in ["wram", "register"]
  severity: error
  message: >-
    {if(use.source == "register", "a variable that was never set", "an undefined value from " + object.path)}
    {if(use.purpose == "branch", "decides a branch", if(use.purpose == "address", "forms an address",
    if(use.purpose == "length", "gives a length", if(use.purpose == "print", "is printed", if(use.purpose == "divisor", "is a divisor",
    if(use.purpose == "mram", "goes into a result in MRAM", "goes into a result for the host"))))))}
  label: depends on an undefined value
  help: '{if(object.kind == "heap", "The allocators do not clear memory: write the block before reading it.", "")}'
  notes:
    - {at: use.read, text: "{object.path} is read here, before any write"}
    - {at: object.declaration, text: "declared here, with no value"}
    - {at: object.allocation, text: "allocated here, with no value", when: object.kind == "heap"}
    - {at: host.call, text: "the host fetches the result here", when: 'use.purpose in ["mram", "host-variable"]'}
  outranks: [out-of-bounds, null-dereference, misaligned-access, cross-thread-stack, stack-overflow, stack-underflow,
             use-after-free, use-after-return, invalid-free, dma-alignment, dma-size, dma-out-of-bounds, dpu-fault]
  hides: {rules: [uninit-read, dpu-fault], touching: use.cause}
  dpugrind: uninitialized
---
summary: A use of WRAM that neither the DPU nor the host initialised.
explanation: |
  A new stack frame or heap block holds whatever was there before. The simulator starts with zeros, so such a program
  often works there and fails on hardware or on a second launch.

  Copying undefined bytes is fine. They are reported when they decide a branch, form an address, a length or a divisor,
  or are printed; and when the host fetches a value that was computed from them. Definedness is tracked bit by bit.
example: |
  int *sum = mem_alloc(sizeof(int));
  *sum += value;
  result = *sum;
repair: |
  int *sum = mem_alloc(sizeof(int));
  *sum = 0;
  *sum += value;
  result = *sum;
