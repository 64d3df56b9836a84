"""A kept run harms no file of the user's, and outlasts the runs that fail to replace it."""
import json
import os
import resource
import shutil
import signal
import subprocess
import time

import pytest
from dpu_programs import BAD_AND_ENDLESS, write_program
from live_support import causes, rules

KEEP = ["--keep-traces", "kept"]
LAUNCH = [*KEEP, "--launch", "O2/program.elf"]


def contents(folder):
    return {path: os.readlink(path) if path.is_symlink() else path.read_bytes()
            for path in folder.rglob("*") if path.is_symlink() or path.is_file()}


def plant(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"the user's {name}")
    return {folder / name: (folder / name).read_bytes() for name in names}


def record_in(folder):
    return json.loads((folder / "kept" / "run.json").read_text())


def run_files_of(record):
    files = [file for key in ("programs", "sources", "calls", "data") for file in record[key]]
    return {record["report"], *(file["kept"] for file in files)}


@pytest.fixture
def seed(project):
    return project("seed-array")


@pytest.fixture
def elsewhere(tmp_path):
    """A folder outside the project, whose files must stay as they are."""
    folder = tmp_path / "elsewhere"
    before = plant(folder, "precious", "input.zst", "trace-0000-00.zst", "0123456789abcdef.zst", "lock")
    yield folder
    assert contents(folder) == before


def test_the_users_files_stay(run, seed):
    own = plant(seed / "kept", "trace-0000-00", "trace-0003-00.tar.gz", "run-files/input.csv.zst", ".trace-1.part",
                "run-files/0123456789abcdef.zst", "seed-42/trace-0000-00", "seed-42/trace-0000-00.zst")
    for _ in range(3):
        run(seed, 1, *LAUNCH)
    assert own.items() <= contents(seed).items()


@pytest.mark.parametrize("name", ["run.json", "run-files", "trace-0000-00.zst", "trace-0007-03.zst.host", "seed-2",
                                  "seed-1/trace-0000-00.zst"])
def test_a_name_that_is_taken_is_refused_before_the_run(run, seed, name):
    own = plant(seed / "kept", name)
    _, errors = run(seed, 2, *KEEP, "--schedules", 2, "--", "touch", "ran")
    assert f"kept/{name}: keeping the run needs this name" in errors
    assert contents(seed / "kept") == own and not (seed / "ran").exists()


@pytest.mark.parametrize("name, target", [("run.json", "precious"), ("run.json", "absent"), ("run-files", "."),
                                          ("run-files/lock", "absent"), ("seed-1", "."),
                                          ("trace-0000-00.zst", "precious"), ("trace-0000-00.zst.host", "precious")])
def test_a_link_is_not_followed(run, seed, elsewhere, name, target):
    run(seed, 1, *LAUNCH)
    link = seed / "kept" / name
    shutil.rmtree(link) if link.is_dir() else link.unlink(missing_ok=True)
    link.symlink_to(elsewhere / target)
    assert "it is a link" in run(seed, 2, "--schedules", 1, *LAUNCH)[1]


def test_a_strangers_record_cannot_list_other_files(run, seed, elsewhere):
    run(seed, 1, *LAUNCH)
    own = plant(seed / "kept", "notes.txt", "run-files/input.zst")
    (seed / "kept" / "seed-9").symlink_to(elsewhere)
    names = ["notes.txt", "run-files/input.zst", "seed-9/trace-0000-00.zst", str(elsewhere / "trace-0000-00.zst"),
             "../../elsewhere/trace-0000-00.zst", "run-files/../../../elsewhere/0123456789abcdef.zst"]
    record = record_in(seed)
    record["traces"] += [{**record["traces"][0], "file": name} for name in names]
    record["pending"] = {"project": "..", "programs": [], "sources": [], "files": names}
    (seed / "kept" / "run.json").write_text(json.dumps(record))
    run(seed, 1, *LAUNCH)
    assert own.items() <= contents(seed).items()


@pytest.mark.parametrize("name", ["run.json", "trace-0000-00.zst"])
def test_a_file_that_the_command_writes_stays(run, seed, recorder, name):
    run(seed, 2, *KEEP, "--", "sh", "-c", f"{recorder} O2/program.elf main.c; echo results > kept/{name}")
    assert (seed / "kept" / name).read_text() == "results\n"


def test_a_run_replaces_all_of_the_one_before(run, host):
    folder = host("start(getenv(\"FEW\") ? 1 : 3); OK(dpu_launch(set, DPU_SYNCHRONOUS));")
    run(folder, 0, *KEEP, "--", "./host")
    run(folder, 0, *KEEP, "--", "env", "FEW=1", "./host")
    record = record_in(folder)
    listed = {f"run-files/{name}" for name in run_files_of(record)}
    assert {str(path.relative_to(folder / "kept")) for path in contents(folder / "kept")} == listed | {
        "run.json", "run-files/lock", "trace-0000-00.zst"}


def test_a_command_may_remove_the_folder(run, seed, recorder):
    run(seed, 1, *LAUNCH)
    run(seed, 1, *KEEP, "--", "sh", "-c", f"rm -r kept; {recorder} O2/program.elf main.c")
    assert rules(run(seed, 1, "kept")[0]) == ["out-of-bounds"]


def test_a_run_that_is_killed_leaves_the_one_before(binary, run, seed):
    run(seed, 1, *LAUNCH)
    shutil.rmtree(seed / "O2")
    write_program(seed / "endless", BAD_AND_ENDLESS)
    with subprocess.Popen([binary, "--oneshot", *KEEP, "--timeout", "60", "--launch", "endless"], cwd=seed) as process:
        while process.poll() is None and not record_in(seed).get("found", {}).get("findings"):
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL)
    report, _ = run(seed, 2, "kept")
    assert sorted(rules(report)) == ["null-dereference", "out-of-bounds"] and "run-died" in causes(report)
    run(seed, 2, *KEEP, "--", "false")
    assert rules(run(seed, 2, "kept")[0]) == ["out-of-bounds"]
    assert not list((seed / "kept").rglob("*.part"))
    assert {path.name for path in (seed / "kept/run-files").glob("*.zst")} == run_files_of(record_in(seed))


def test_a_run_that_cannot_write_its_record_outdates_the_one_before(run, seed):
    run(seed, 1, *LAUNCH)
    run(seed, 2, *LAUNCH, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    report, errors = run(seed, 2, "kept")
    assert rules(report) == ["out-of-bounds"] and "could not start or write its record" in errors
    run(seed, 1, *LAUNCH)
    run(seed, 1, "kept")


@pytest.mark.parametrize("damage", [lambda data: data.write_bytes(b""), lambda data: data.unlink(),
                                    lambda data: data.write_bytes(data.read_bytes()[:-1] + b"?")])
def test_the_hosts_data_is_part_of_the_run(dpucheck, run, host, damage):
    folder = host('start(1); in[0][0] = 33; OK(dpu_copy_to(set, "input", 0, in, 8));'
                  "OK(dpu_launch(set, DPU_SYNCHRONOUS));")
    run(folder, 0, *KEEP, "--", "./host")
    assert dpucheck("--oneshot", "kept", "--why", "input", cwd=folder).stdout.startswith("input = 33")
    name = record_in(folder)["data"][0]["kept"]
    damage(folder / "kept" / "run-files" / name)
    assert name in run(folder, 2, "kept")[1]
    answer = dpucheck("--oneshot", "kept", "--why", "input", cwd=folder)
    assert answer.returncode == 2 and "input = 33" not in answer.stdout and name in answer.stderr


@pytest.mark.parametrize("commands, words", [(["./host; exit 3"], "status 3"), (["./host; sleep 60"], "timed out"),
                                             (["./host", "false"], "those of an earlier one")])
def test_why_says_how_the_run_ended(dpucheck, run, host, commands, words):
    folder = host("start(1); OK(dpu_launch(set, DPU_SYNCHRONOUS));")
    for command in commands:
        dpucheck("--oneshot", *KEEP, "--timeout", 2, "--", "sh", "-c", command, cwd=folder)
    answer, errors = run(folder, 2, "kept", "--why", "output")
    assert not answer["complete"] and words in errors
