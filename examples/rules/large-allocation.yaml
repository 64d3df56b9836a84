rules:
  large-allocation:
    summary: One request for more than 4 KB of the heap.
    event: call
    when: call.name in ["mem_alloc", "buddy_alloc"] and call.arg1 > 4096
    message: "a request for {call.arg1} bytes"
    help: Sixteen tasklets cannot each have that much.
