lists:
  per_tasklet: [results] # Name your own arrays.
rules:
  own-element-only:
    summary: A tasklet writes another tasklet's element of an array.
    event: access
    when: access.kind == "write" and object.name in per_tasklet and object.index != tasklet
    severity: error
    message: "tasklet {tasklet} writes element {object.index} of `{object.name}`"
