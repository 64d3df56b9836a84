"""A host that does what its arguments say, one step each, such as "play TRACE 0000-00" or "exit 3"."""
import lzma
import os
import resource
import signal
import subprocess
import sys

FOLDER = os.environ["UPMEM_TRACE_DIR"]


def read(path):
    with open(path, "rb") if os.path.exists(path) else lzma.open(path + ".xz") as file:
        return file.read()


def play(trace, dpu="0000-00", records=None):
    with open(f"{FOLDER}/trace-{dpu}", "wb") as file:
        file.write(read(trace)[:records and 11 * int(records)])


def everywhere(trace):
    for rank in range(64):
        for dpu in range(8):
            play(trace, f"{rank:04x}-{dpu:02}")


def spin(trace, dpu="0000-00"):
    data = read(trace)
    step = next(data[at:at + 11] for at in range(len(data) - 11, 0, -11) if data[at] == 0)
    with open(f"{FOLDER}/trace-{dpu}", "wb", buffering=0) as file:
        file.write(data)
        for _ in range(10000):
            file.write(step)
    hang()


def hang():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    print("hanging", os.getpid(), flush=True)
    signal.pause()


def child(session):
    process = subprocess.Popen(["sleep", "1000"], start_new_session=session == "detached")
    print("child", process.pid, flush=True)


def crash():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.abort()


STEPS = {"play": play, "everywhere": everywhere, "spin": spin, "hang": hang, "child": child, "crash": crash,
         "exit": lambda status: sys.exit(int(status))}

for argument in sys.argv[1:]:
    name, *words = argument.split()
    STEPS[name](*words)
