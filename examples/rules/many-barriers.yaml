rules:
  many-barriers:
    summary: A barrier that opens 100 times or more.
    event: barrier
    when: barrier.arrived == 1
    min-count: 100
    message: "barrier `{barrier.name}` is passed very often"
    help: Give the tasklets more work between two barriers.
