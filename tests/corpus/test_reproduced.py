"""The simulator, given each case's `// host:` commands, writes the records that the vendor's wrote."""
import lzma
import os

import pytest
import tracetool
from corpus_builds import builds_in

SIZE = tracetool.RECORD_SIZE


def essence(trace):
    """The host's copies, boots and instruction words, and each executed record without its unused bits."""
    version = tracetool.detect_version(trace)
    records = [trace[at:at + SIZE] for at in range(0, len(trace) - SIZE + 1, SIZE)]
    start = next(at for at, raw in enumerate(records)
                 if raw[0] and tracetool.decode(raw, version) == tracetool.Event(False, tracetool.EVENT_RESET))
    stream = (tracetool.decode(raw, version) if raw[0] else raw[1:10] + bytes([raw[10] & 1])
              for raw in records[start + 1:])
    return [record[:2] if isinstance(record, tracetool.IramWrite) else record
            for record in tracetool.lift_host_instructions(stream) if not isinstance(record, tracetool.PathChunk)]


def in_words(records):
    """Format 1 has no bounds between adjacent copies of WRAM."""
    for record in records:
        if isinstance(record, tracetool.Transfer) and record.wram:
            yield from ((record.write, at) for at in range(record.address, record.address + record.size, 4))
        else:
            yield record


def proof_of_endless_launch(records):
    """How many records it takes until the last instruction that does anything new. Past it, the run only repeats."""
    first = {record: at for at, record in reversed(list(enumerate(records))) if isinstance(record, bytes)}
    return min(max(first.values()) + 1, 20_000)


@pytest.mark.parametrize("case, build", builds_in("cases", "hard", "schedules"))
def test_trace_is_reproduced(dpucheck, corpus, recorder, tmp_path, case, build):
    folder = corpus / case
    theirs = sorted((folder / build).glob("trace-*"))
    dpucheck("--oneshot", "--simulator", "builtin", "--max-instructions", 3_000_000, "--keep-traces", tmp_path,
             "--", recorder, folder / build / "program.elf", folder / "main.c", cwd=tmp_path,
             env={**os.environ, "DPUCHECK_TEST_ORDER": "vendor"})
    assert len(list(tmp_path.glob("trace-*.zst"))) == len(theirs)
    endless = "launch-for" in (folder / "main.c").read_text()
    # The vendor's simulator had one DPU in each rank.
    for trace, ours in zip(theirs, sorted(tmp_path.glob("trace-*.zst"))):
        expected = list(in_words(essence((lzma.decompress if trace.suffix else bytes)(trace.read_bytes()))))
        own = dpucheck("--export-trace", ours, text=False).stdout
        found = list(in_words(essence(own[:2 * SIZE * len(expected)] if endless else own)))
        if endless:
            expected = expected[:max(at for at, record in enumerate(expected) if isinstance(record, bytes))]
            assert min(len(found), len(expected)) >= proof_of_endless_launch(expected), "our run ends too early"
            del expected[len(found):], found[len(expected):]
        assert next(((at, a, b) for at, (a, b) in enumerate(zip(found, expected)) if a != b), None) is None
        assert len(found) == len(expected)


@pytest.mark.parametrize("case", [case for case, build in builds_in("hard", "schedules", "timing") if build == "O2"])
def test_the_default_order_is_repeated_from_its_script(dpucheck, corpus, recorder, tmp_path, case):
    folder = corpus / case
    dpucheck("--oneshot", "--max-instructions", 3_000_000, "--keep-traces", tmp_path, "--", recorder,
             folder / "O2" / "program.elf", folder / "main.c", cwd=tmp_path)
    repeated = dpucheck("--export-trace", tmp_path / "trace-0000-00.zst", text=False)
    assert repeated.stdout and b"trace-0000-00.zst: " not in repeated.stderr
