import ctypes
import json
import os
import resource
import struct

DPUS = 2560
IN_CLOSE_NOWRITE, IN_OPEN = 0x10, 0x20


def full_server(folder, traces):
    (folder / "all").mkdir()
    for dpu in range(DPUS):
        os.link(traces[dpu % len(traces)], folder / f"all/trace-{dpu // 64:04x}-{dpu % 64:02}")


def open_file_limit(count):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (count, count))


def times_opened(path, run):
    libc = ctypes.CDLL(None)
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
        # The kernel joins equal neighbours, so closes are watched too.
        assert libc.inotify_add_watch(events.fileno(), bytes(path), IN_OPEN | IN_CLOSE_NOWRITE) > 0
        assert run().returncode == 1
        return sum(mask == IN_OPEN for _, mask, _, _ in struct.iter_unpack("iIII", events.read(1 << 20)))


def test_the_same_bytes_whatever_the_jobs_and_the_limit(dpucheck, fleet):
    folder, traces = fleet
    full_server(folder, traces[:-4])  # Without the spare DPUs and the two long runs.
    results = [dpucheck("--oneshot", "all", "--format", "json", "-j", jobs, cwd=folder,
                        preexec_fn=open_file_limit(limit)) for jobs, limit in ((1, 1024), (2, 1024), (7, 64))]
    assert {(result.returncode, result.stderr, result.stdout) for result in results} == {(1, "", results[0].stdout)}
    assert json.loads(results[0].stdout)["summary"]["traces"] == DPUS


def test_more_dpus_do_not_read_a_file_again(dpucheck, project):
    folder = project("seed-array")
    full_server(folder, [folder / "O2/trace-0000-00"])
    for path in (folder / "O2/program.elf", folder / "main.c"):
        once = times_opened(path, lambda: dpucheck("--oneshot", "all/trace-0000-00", cwd=folder))
        assert 0 < times_opened(path, lambda: dpucheck("--oneshot", "all", "-j", 7, cwd=folder)) == once
