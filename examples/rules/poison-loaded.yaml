rules:
  poison-loaded:
    summary: A load of the value with which the program marks unused slots.
    event: access
    when: access.kind == "read" and access.value & 0xffffffff == 0xdeadbeef
    message: "the poison value is loaded from {object.path}"
    help: This rule looks at every load. Add `object.name == "..."` to make it cheap.
