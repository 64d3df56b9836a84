"""Checks seeded corruptions of the corpus's traces and executables. Usage: corrupt.py BINARY COUNT"""
import collections
import io
import lzma
import os
import random
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS / "support"))
import tracetool  # noqa: E402

SECONDS = 10
MEMORY_CAP = ["prlimit", f"--as={2 << 30}"]
RECORD = tracetool.RECORD_SIZE
EXTREMES = [b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\0\0\0\x80", b"\0\0\0\0", b"\xfd\xff\0\0", b"\1\0\0\0"]


def damage(data, dice, unit):
    """One kind of damage, a few times over. `unit` is the size of the records or words of the file."""
    data, kind = bytearray(data), dice.randrange(6)
    for _ in range(dice.choice([1, 1, 2, 8])):
        at = dice.randrange(len(data))
        start, length = at - at % unit, unit * dice.randint(1, 20)
        if kind == 0:
            data[at] ^= 1 << dice.randrange(8)
        elif kind == 1:
            data[at] = dice.randrange(256)
        elif kind == 2:
            field = start + (dice.choice([1, 2, 5]) if unit == RECORD else 0)
            data[field:field + 4] = dice.choice(EXTREMES)
        elif kind == 3:
            source = dice.randrange(len(data) // unit) * unit
            data[start:start + length] = data[source:source + length]
        elif kind == 4:
            data[start:start + length] = dice.randbytes(length) if unit != RECORD else b""
        else:
            return bytes(data[:at])
    return bytes(data)


def check_one(binary, builds, scratch, seed, prefix):
    """The exit status for the corruption with this seed, or what went wrong."""
    dice = random.Random(seed)
    build = dice.choice(builds)
    stored = min(build.glob("trace-*"))
    trace = lzma.decompress(stored.read_bytes()) if stored.suffix == ".xz" else stored.read_bytes()
    program = (build / "program.elf").read_bytes()
    if dice.random() < 0.25 and len(trace) < 40000:
        trace = b"".join(tracetool.convert(io.BytesIO(trace), 4))
    victim = dice.random()
    if victim < 0.45:
        program = damage(program, dice, 4)
    elif victim < 0.95:
        trace = damage(trace, dice, RECORD)
    else:
        trace = damage(lzma.compress(trace, preset=0), dice, 4)

    folder = scratch / str(seed)
    folder.mkdir()
    for source in build.parent.glob("*.[ch]"):
        shutil.copy(source, folder)
    (folder / "program.elf").write_bytes(program)
    (folder / "trace-0000-00").write_bytes(trace)
    command = [*prefix, binary, "--oneshot", "--format", dice.choice(["text", "json"])]
    if dice.random() < 0.2:  # The debugger reads more of the executable, and replays the trace backward.
        names = re.findall(r"^__(?:host|mram\w*) \w+ (\w+)", (folder / "main.c").read_text(), re.MULTILINE)
        command += ["--why", dice.choice(names or ["*(int *)0x100"])]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        return f"seed {seed}: no answer in {SECONDS} s"
    errors = done.stderr.decode(errors="replace")
    if done.returncode not in (0, 1, 2) or any(word in errors for word in ("Sanitizer", "runtime error", "bad_alloc")):
        return f"seed {seed}: exit {done.returncode}\n{errors[:1500]}"
    if done.returncode == 2 and not errors:
        return f"seed {seed}: exit 2 without a message"
    shutil.rmtree(folder)
    return done.returncode


def check_many(binary, corpus, scratch, seeds, prefix=()):
    """Counts the outcomes."""
    builds = sorted(program.parent for program in corpus.glob("cases/*/*/program.elf"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return collections.Counter(pool.map(lambda seed: check_one(binary, builds, scratch, seed, prefix), seeds))


def main():
    scratch = Path(tempfile.mkdtemp())
    with tarfile.open(TESTS / "data" / "corpus.tar.xz") as archive:
        archive.extractall(scratch)
    outcomes = check_many(Path(sys.argv[1]).resolve(), scratch, scratch, range(int(sys.argv[2])), MEMORY_CAP)
    failures = [outcome for outcome in outcomes if isinstance(outcome, str)]
    print(*failures, f"exit 0: {outcomes[0]}, exit 1: {outcomes[1]}, exit 2: {outcomes[2]}, failures: {len(failures)}",
          sep="\n")
    if failures:
        sys.exit(f"the inputs that failed are in {scratch}")
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
