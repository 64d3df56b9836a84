"""Input that cannot be checked is never a pass."""
import os
import shutil

import pytest
import tracetool
from cli_support import SEED_PLACES, TRACE, places, records, report, write


def patched(data, record, offset, value):
    at = 11 * record + offset
    return data[:at] + value + data[at + len(value):]


@pytest.mark.parametrize("damage, cause", [
    (lambda data: b"", "the trace is empty"),
    (lambda data: b"int main(void) { return 0; }\n", "not a DPU trace"),
    (lambda data: patched(data, 0, 2, b"\x02"), "trace format 2 is not supported"),
    (lambda data: patched(data, 1, 2, b"\x00"), "record 1: a DPU has 1 to 24 threads, not 0"),
    (lambda data: patched(data, 4, 2, b"\xff\xff\xff\xff"), "record 4: a DPU has 1 to 67108864 bytes of MRAM"),
    (lambda data: data[:33] + data[77:], "record 3: the header is incomplete"),
    (lambda data: patched(data, 20, 0, b"\x63"), "record 20: unknown kind of record 99"),
    (lambda data: data[:33], "the trace stops in its header"),
    (lambda data: data[:11 * 20], "the trace stops while the host is setting up the DPU"),
    (lambda data: data[:-4], "the trace stops in the middle of a record"),
    (lambda data: data[:-11 * 30], "the trace stops in mid-run"),
])
def test_damaged_trace(dpucheck, project, damage, cause):
    folder = project("seed-array")
    trace = folder / "O2" / TRACE
    trace.write_bytes(damage(trace.read_bytes()))
    result = dpucheck("--oneshot", "--fail-on", "never", cwd=folder)
    assert result.returncode == 2
    assert f"error: O2/{TRACE}: {cause}" in result.stderr
    report(dpucheck, folder, status=2)


def test_findings_before_the_cut_are_reported(dpucheck, project):
    folder = project("seed-array")
    items = records(folder / "O2" / TRACE)
    last = max(index for index, item in enumerate(items) if isinstance(item, tracetool.Execute))
    write(folder / "O2" / TRACE, items[:last])
    assert places(report(dpucheck, folder, status=2)) == SEED_PLACES


def test_one_bad_trace_among_good_ones(dpucheck, project):
    folder = project("seed-array")
    shutil.copy(folder / "main.c", folder / "O2" / "trace-0001-00")
    assert places(report(dpucheck, folder, status=2)) == SEED_PLACES


@pytest.mark.parametrize("arguments, cause", [
    ((), "no trace found"), (("absent",), "absent: no such file or folder"), ((".",), ".: no trace there")])
def test_no_trace(dpucheck, tmp_path, arguments, cause):
    result = dpucheck("--oneshot", *arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr and "UPMEM_TRACE_DIR" in result.stderr
    assert report(dpucheck, tmp_path, *arguments, status=2)["findings"] == []


def test_config_mistake_is_pointed_at(dpucheck, project):
    folder = project("seed-array")
    (folder / ".dpucheck.yaml").write_text("version: 1\nfail-on: sometimes\n")
    result = dpucheck("--oneshot", cwd=folder)
    assert result.returncode == 2
    heading, line, carets = result.stderr.splitlines()
    assert heading.startswith(".dpucheck.yaml:2:10: error: ")
    assert carets.index("^") == line.index("sometimes")
    report(dpucheck, folder, status=2)


def test_missing_config(dpucheck, project):
    result = dpucheck("--oneshot", "--config", "absent.yaml", cwd=project("seed-array"))
    assert result.returncode == 2
    assert result.stderr.startswith("absent.yaml: error: ")


def without_a_run(folder, corpus):
    items = records(folder / "O2" / TRACE)
    write(folder / "O2" / TRACE, items[:items.index(tracetool.Event(False, tracetool.EVENT_RESET)) + 1])


def cut(length):
    return lambda folder, corpus: os.truncate(folder / "O2" / TRACE, (folder / "O2" / TRACE).stat().st_size - length)


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github", "dpugrind"])
@pytest.mark.parametrize("spoil", [
    pytest.param(lambda folder, corpus: (folder / "O2" / TRACE).unlink(), id="no trace"),
    pytest.param(without_a_run, id="no run"),
    pytest.param(lambda folder, corpus: shutil.copy(folder / "main.c", folder / "O2" / TRACE), id="damaged"),
    pytest.param(cut(11 * 30), id="mid-run"),
    pytest.param(cut(4), id="mid-record"),
    pytest.param(lambda folder, corpus: (folder / ".dpucheck.yaml").write_text("rules: ["), id="config"),
    pytest.param(lambda folder, corpus: (folder / "O2" / "program.elf").unlink(), id="missing program"),
    pytest.param(lambda folder, corpus: shutil.copy(corpus / "cases/seed-array/O0/program.elf", folder / "O2"),
                 id="rebuilt program"),
])
def test_no_cause_passes_in_any_format(dpucheck, project, corpus, spoil, form):
    folder = project("seed-array")
    spoil(folder, corpus)
    result = dpucheck("--oneshot", "--fail-on", "never", "--format", form, "--output", "report", cwd=folder)
    assert result.returncode == 2 and "error: " in result.stderr
    sign = {"text": "error: ", "json": '"complete": false', "sarif": '"executionSuccessful": false',
            "github": "::error title=dpucheck could not check everything::"}
    if form in sign:
        assert sign[form] in (folder / "report").read_text()
