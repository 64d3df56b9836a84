rules:
  stack-nearly-full:
    summary: A stack that is over 80% full.
    event: stack
    when: stack.used * 100 > stack.size * 80 and stack.used <= stack.size
    keep: {max: stack.used}
    message: "{stack.used} of the stack's {stack.size} bytes are in use"
    help: Raise STACK_SIZE_DEFAULT, or move large locals to the heap.
