rules:
  main-failed:
    summary: A tasklet's `main` returns an error, which no host would see.
    event: tasklet-end
    when: usage.result < 0 and program not matches "*test*"
    message: "`main` of {program} returned {usage.result} in tasklet {tasklet}"
    help: Put the status into a `__host` variable.
