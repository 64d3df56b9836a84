# Name your own function in place of `kernel`.
rules:
  no-software-multiply:
    summary: A multiplication routine runs inside the kernel.
    event: call
    when: call.name matches "__mul*" and within("kernel")
    message: "this multiplication calls `{call.name}`"
    help: The hardware multiplies 8 bits at a time. Use narrower operands, or shifts.
