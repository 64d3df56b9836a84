rules:
  mutex-held-long:
    summary: A mutex that is held for more than 1000 instructions.
    event: lock
    when: lock.kind == "mutex" and lock.action == "release" and lock.held_for > 1000
    keep: {max: lock.held_for}
    message: "`{lock.name}` was held for {lock.held_for} instructions"
    help: Other tasklets spin all that time.
