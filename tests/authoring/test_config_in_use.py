"""The keys of a config and the fields of the events, from the file to the report."""
import shutil

import pytest

PRODUCT = 11  # The line of seed-array's bug.


def brief(findings):
    return [(finding["rule"], finding["severity"]) for finding in findings]


@pytest.mark.parametrize("config, severities", [
    ("rules: {out-of-bounds: off}", []),
    ("rules: {out-of-bounds: hint}", ["hint"]),
    ("rules: {out-of-bounds: {severity: info, unless: object.name == 'other'}}", ["info"]),
    ("rules: {out-of-bounds: {unless: object.name == 'factors'}}", []),
    ("rules: {out-of-bounds: {when: access.outside and access.kind == 'write'}}", []),
    ("rules: {out-of-bounds: {min-count: 2}}", []),
    ("lists: {tables: [factors]}\nrules: {out-of-bounds: {unless: object.name in tables}}", []),
    ("macros: {in_kernel: within('scale')}\nrules: {out-of-bounds: {unless: in_kernel}}", []),
    ("macros: {in_kernel: within('scale')}\nrules: {out-of-bounds: {unless: not in_kernel}}", ["error"]),
    ("overrides: [{files: [main.c], rules: {out-of-bounds: hint}}]", ["hint"]),
    ("overrides: [{files: [third_party/**], rules: {out-of-bounds: hint}}]", ["error"]),
])
def test_tuning_a_builtin_rule(judge, project, config, severities):
    assert brief(judge(project("seed-array"), config)) == [("out-of-bounds", severity) for severity in severities]


@pytest.mark.parametrize("alignment, expected", [(64, []), (256, [("dma-alignment", "error")])])
def test_when_can_tighten_a_builtin_rule(judge, project, alignment, expected):
    config = f"rules:\n  dma-alignment: {{when: dma.wram % 8 != 0 or dma.size == 64 and dma.mram % {alignment} != 0}}"
    assert brief(judge(project("clean-barrier-reduction"), config)) == expected


def test_the_including_file_has_the_last_word(judge, project):
    folder = project("seed-array")
    (folder / "team").mkdir()
    (folder / "team/a.yaml").write_text("rules: {out-of-bounds: off, deep: {event: call, message: m, "
                                        "when: call.name == 'scale'}}")
    findings = judge(folder, "include: [team/*.yaml]\nrules: {deep: info}")
    assert brief(findings) == [("deep", "info")]


@pytest.mark.parametrize("limit, status", [("info", 1), ("warning", 0), ("never", 0)])
def test_fail_on(dpucheck, project, limit, status):
    folder = project("seed-array")
    (folder / ".dpucheck.yaml").write_text(f"fail-on: {limit}\nrules: {{out-of-bounds: info}}")
    assert dpucheck("--oneshot", cwd=folder).returncode == status


def test_traces_programs_and_path_map_lead_out_of_the_project(judge, project, tmp_path):
    case = project("seed-array", name="elsewhere")
    shutil.move(case / "O2/program.elf", tmp_path / "dpu_code")
    (tmp_path / "empty").mkdir()
    [finding] = judge(tmp_path / "empty", """
        traces: [../elsewhere/O*/]
        programs: [../dpu_code]
        path-map: {/project/seed-array: ../elsewhere}""")
    assert finding["location"] == {
        "file": str(case / "main.c"), "line": PRODUCT, "column": 20, "end_line": PRODUCT, "end_column": 30}


@pytest.mark.parametrize("build", ["O0", "O2"])
@pytest.mark.parametrize("case, event, when, template, message", [
    ("seed-array", "access", "object.name == 'factors' and object.index == 2",
     "{tasklet} {dpu} {launch} {function} {file} {line} {access.kind} {access.space} {access.size} "
     "{access.address - object.address} {object.kind} {object.size} {object.offset}",
     f"0 0000-00 1 scale main.c {PRODUCT} read wram 4 8 global 20 8"),
    ("seed-array", "call", "call.name == 'scale'", "{call.depth} {function}", "2 main"),
    ("seed-array", "stack", "function == 'scale'", "{stack.used > 0} {stack.size}", "true 1024"),
    ("clean-barrier-reduction", "dma", "tasklet == 1",
     "{dma.direction} {dma.size} {dma.mram - object.address} {dma.wram % 8} {dma.host_written} {object.name}",
     "read 64 64 0 true values"),
    ("clean-barrier-reduction", "transfer", "object.name == 'values'",
     "{transfer.direction} {transfer.space} {transfer.address - object.address} {transfer.size}", "to-dpu mram 0 512"),
    ("clean-barrier-reduction", "transfer", "object.name == 'total' and transfer.direction == 'from-dpu'",
     "{transfer.space} {transfer.size}", "wram 4"),
    ("clean-barrier-reduction", "alloc", "true", "{alloc.size} {alloc.allocator}", "32 mem_alloc"),
    ("clean-barrier-reduction", "tasklet-end", "tasklet == 0",
     "{usage.dma_bytes} {usage.heap_peak} {usage.stack_peak >= 64} {usage.instructions > usage.mean_instructions}",
     "64 32 true true"),
    ("clean-mutex-histogram", "access", "object.name == 'bins' and access.kind == 'write' and holding('odd_bins')",
     "{holding()} {object.index % 2} {holding('even_bins')}", "true 1 false"),
    ("clean-vector-add", "access", "within('add') and access.kind == 'write' and object.kind == 'heap'",
     "{function} {object.size}", "add 128"),
])
def test_fields_of_events(judge, project, build, case, event, when, template, message):
    config = f'rules:\n  probe:\n    event: {event}\n    when: "{when}"\n    message: "{template}"'
    assert {found["message"] for found in judge(project(case, build), config) if found["rule"] == "probe"} == {message}


def test_all_keys_together(judge, project):
    folder = project("clean-mutex-histogram")
    findings = judge(folder, """
        version: 1
        traces: [O2/]
        programs: [O2/program.elf]
        path-map: {/project/clean-mutex-histogram: .}
        include: [team-rules/*.yaml]
        fail-on: warning
        lists:
          tables: [weights, bins]
        macros:
          in_kernel: within("main")
        rules:
          memory-leak: off
          data-race: {severity: error, unless: object.name == "progress"}
          dma-alignment: {when: dma.wram % 8 != 0 or dma.mram % 64 != 0}
          small-dma:
            event: dma
            when: dma.size < 128 and in_kernel
            severity: warning
            message: "{dma.size}-byte {dma.direction} wastes the DMA engine"
            help: Batch the transfers.
          tables-are-constant:
            event: access
            when: access.kind == "write" and object.name in tables
            severity: error
            message: "`{object.name}` is written by tasklet {tasklet}"
        suppress:
          - {rule: small-dma, object: "res*", reason: It happens once}
        overrides:
          - {files: [third_party/**], rules: {small-dma: hint}}""")
    assert brief(findings) == [("small-dma", "warning"), ("tables-are-constant", "error")]
    assert findings[0]["message"] == "64-byte read wastes the DMA engine"
    assert findings[1]["message"].startswith("`bins` is written by tasklet ")
