rules:
  kernel-call: {event: call, when: call.name == "scale", severity: info, message: "`{call.name}` is called"}
