# Every key of version 1. This file must keep loading as it is: add to it, but change nothing.
version: 1
traces: [traces/]
programs: [bin/program.elf]
path-map: {/home/ci/project: .}
include: [team-rules/*.yaml]
fail-on: warning
lists:
  tables: [factors, bias]
macros:
  in_kernel: within("scale")
rules:
  memory-leak: off
  data-race: {severity: error, unless: object.name == "progress"}
  dma-alignment: {when: dma.wram % 8 != 0 or dma.mram % 64 != 0}
  small-dma:
    event: dma
    when: dma.size < 64 and in_kernel
    severity: warning
    message: "{dma.size}-byte {dma.direction} wastes the DMA engine"
    help: Batch the transfers.
  tables-are-constant:
    event: access
    when: access.kind == "write" and object.name in tables
    severity: error
    message: "`{object.name}` is written by tasklet {tasklet}"
  table-read:
    event: access
    when: object.name in tables and in_kernel
    unless: [access.outside, access.kind == "write"]
    severity: [{when: tasklet > 0, then: error}, info]
    min-count: 2
    message: "element {object.index} of `{object.name}` is read"
    label: "at {access.address:hex}"
    at: site
    notes: [{at: object.declaration, text: "{object.layout}", when: object.size > 0}]
    keep: {max: object.index}
    hides: {rules: [uninit-read], touching: [object.bytes]}
    outranks: [misaligned-access]
    also:
      - {event: dma, when: object.name in tables, message: "`{object.name}` is copied"}
    fix: none
    completes-run: false
    dpugrind: invalid
    summary: A table is read.
    explanation: Tables are slow.
    example: x = factors[i];
    repair: x = factor(i);
suppress:
  - {rule: data-race, function: "log_*", reason: Lost counts are acceptable}
  - {rule: "uninit-*", files: [legacy/], within: setup, object: scratch, reason: Filled by the loader}
overrides:
  - {files: [third_party/**], rules: {uninit-read: hint}}
  - {files: [main.c], rules: {out-of-bounds: warning}}
