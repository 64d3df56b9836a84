import json
import os
import select
import shutil
import signal
import subprocess

import pytest

TRACE = "O2/trace-0000-00"
RECORD = 11


def read_until(stream, end):
    text = b""
    while not text.endswith(end.encode()):
        assert select.select([stream], [], [], 60)[0], text
        byte = os.read(stream.fileno(), 1)
        assert byte, text
        text += byte
    return text.decode()


def finish(process, number=signal.SIGTERM):
    process.send_signal(number)
    output, errors = process.communicate(timeout=60)
    return process.returncode, output.decode(), errors.decode()


@pytest.fixture
def watch(binary):
    """Starts following `live` before it exists."""
    started = []

    def start(folder, *arguments):
        process = subprocess.Popen([binary, *arguments, "-w", "-i", "live"], cwd=folder, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE)
        started.append(process)
        read_until(process.stderr, "waiting for it to appear\n")
        return process
    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_follows_and_prints_each_finding_once(dpucheck, project, watch, number):
    folder = project("dma-alignment-wram-after-header")
    whole = dpucheck("-i", TRACE, cwd=folder).stdout
    found = json.loads(dpucheck("-i", TRACE, "--format", "json", cwd=folder).stdout)["findings"]
    cut = RECORD * (min(finding["first"]["record"] for finding in found) + 2) + 5
    data = (folder / TRACE).read_bytes()
    process = watch(folder)
    with open(folder / "live", "wb", buffering=0) as live:
        live.write(data[:cut])
        first = read_until(process.stdout, "\n\n")
        live.write(data[cut:])
    status, rest, errors = finish(process, number)
    assert (status, first + rest, errors) == (1, whole, "")


@pytest.mark.parametrize("how", ["rewritten", "replaced"])
def test_starts_afresh(dpucheck, project, watch, how):
    folder = project("seed-array")
    whole = dpucheck("-i", TRACE, cwd=folder).stdout
    process = watch(folder)
    shutil.copy(folder / TRACE, folder / "live")
    assert read_until(process.stdout, "\n\n\n") == whole
    shutil.copy(folder / TRACE, folder / ("live" if how == "rewritten" else "next"))
    os.utime(folder / ("live" if how == "rewritten" else "next"), (1, 1))
    if how == "replaced":
        (folder / "next").replace(folder / "live")
    assert read_until(process.stdout, "\n\n\n") == whole
    assert "starting afresh" in finish(process)[2]


def test_a_new_run_may_be_of_a_rebuilt_program(project, corpus, watch):
    folder = project("seed-array")
    process = watch(folder, "--oneshot")
    shutil.copy(folder / TRACE, folder / "live")
    assert read_until(process.stdout, "\n\n").startswith("error[out-of-bounds]")
    shutil.copy(corpus / "cases/seed-array/O0/program.elf", folder / "O2/program.elf")
    shutil.copy(corpus / "cases/seed-array/O0/trace-0000-00", folder / "live")
    assert read_until(process.stdout, "\n\n").startswith("error[out-of-bounds]")
    assert finish(process)[:2] == (1, "")


def test_what_was_not_checked_is_no_pass(project, watch):
    folder = project("seed-array")
    status, _, errors = finish(watch(folder))
    assert status == 2 and "never appeared" in errors
    process = watch(folder)
    (folder / "live").write_bytes((folder / TRACE).read_bytes()[:-5 * RECORD])
    read_until(process.stdout, "\n\n\n")
    status, _, errors = finish(process)
    assert status == 2 and "in mid-run" in errors


@pytest.mark.parametrize("arguments", [["-i", "O2"], ["-i", TRACE, "--format", "json"], ["--oneshot"]])
def test_refusals(dpucheck, project, arguments):
    result = dpucheck("-w", *arguments, cwd=project("seed-array"))
    assert result.returncode == 2 and "-w " in result.stderr
