"""Input that was not checked never passes."""
import gzip
import json
import os
import resource
import shutil
import struct
import subprocess

import pytest
from cli_support import SEED_PLACES, TRACE, places, report


def causes(parsed):
    return [problem["cause"] for problem in parsed["problems"]]


def assert_flips_are_noticed(dpucheck, folder, file, header):
    whole = file.read_bytes()
    for bit in range(8 * header, 8 * len(whole), len(whole) // 5):
        damaged = bytearray(whole)
        damaged[bit // 8] ^= 1 << bit % 8
        file.write_bytes(damaged)
        result = dpucheck("--oneshot", "--format", "json", file, cwd=folder)
        assert result.returncode == 2 or places(json.loads(result.stdout)) == SEED_PLACES, bit


def test_the_checksum_of_gzip_counts(dpucheck, project):
    folder = project("seed-array")
    packed = folder / "packed"
    whole = gzip.compress((folder / "O2" / TRACE).read_bytes())
    packed.write_bytes(whole)
    assert_flips_are_noticed(dpucheck, folder, packed, 10)
    packed.write_bytes(whole[:-8] + bytes([whole[-8] ^ 1]) + whole[-7:])
    assert causes(report(dpucheck, folder, packed, status=2)) == ["unusable-trace"]


def test_a_kept_trace_has_a_checksum(dpucheck, project):
    folder = project("seed-array")
    report(dpucheck, folder, "--keep-traces", "kept", "--launch", "O2/program.elf")
    alone = shutil.copy(folder / "kept" / f"{TRACE}.zst", folder / "alone")
    assert "XXH64" in subprocess.check_output(["zstd", "-lv", alone], text=True)
    assert_flips_are_noticed(dpucheck, folder, alone, 0)


def test_zstd_with_the_longest_window(dpucheck, project):
    folder = project("seed-array")
    with open(folder / "O2" / TRACE) as plain, open(folder / "long", "w") as packed:
        subprocess.run(["zstd", "-q", "--long=31"], stdin=plain, stdout=packed, check=True)
    assert places(report(dpucheck, folder, "long")) == SEED_PLACES


def test_an_unknown_compression_is_refused(dpucheck, project):
    folder = project("clean-host-variables")
    (folder / "O2" / "trace-0000-01.lz4").write_bytes(b"\x04\x22\x4d\x18" + bytes(100))
    assert causes(report(dpucheck, folder, status=2)) == ["unusable-trace"]


def test_links_to_folders_are_followed_once(dpucheck, project, tmp_path):
    folder = project("seed-array")
    (tmp_path / "elsewhere").mkdir()
    (folder / "O2" / TRACE).rename(tmp_path / "elsewhere" / TRACE)
    (folder / "O2" / "linked").symlink_to(tmp_path / "elsewhere")
    (folder / "O2" / "loop").symlink_to(folder / "O2")
    parsed = report(dpucheck, folder, "O2")
    assert places(parsed) == SEED_PLACES and parsed["summary"]["traces"] == 1


def test_an_unreadable_folder(binary, project):
    folder = project("clean-host-variables")
    (folder / "O2" / "closed").mkdir(mode=0)
    as_a_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    result = subprocess.run([*as_a_user, binary, "--oneshot", "O2"], cwd=folder, capture_output=True, text=True)
    (folder / "O2" / "closed").rmdir()
    if result.stderr.startswith("setpriv:"):
        pytest.skip("root cannot give up its rights here")
    assert result.returncode == 2 and "O2/closed" in result.stderr


def test_damaged_debug_information_is_named(dpucheck, project):
    folder = project("oob-stack-array", "O0")
    program = folder / "O0" / "program.elf"
    data = bytearray(program.read_bytes())
    headers, = struct.unpack_from("<I", data, 32)
    count, names = struct.unpack_from("<HH", data, 48)
    sections = [struct.unpack_from("<6I", data, headers + 40 * index) for index in range(count)]
    start = next(one[4] for one in sections if data.startswith(b".debug_info\0", sections[names][4] + one[0]))
    data[start + 11:start + 200] = b"\x7f" * 189
    program.write_bytes(data)
    assert "damaged-debug-info" in causes(json.loads(dpucheck("--oneshot", "--format", "json", cwd=folder).stdout))


def test_too_little_memory_is_said_and_keeps_the_findings(dpucheck, project):
    folder = project("seed-array")
    with open(folder / "O2" / TRACE) as plain, open(folder / "O2" / "trace-0001-00.zst", "w") as packed:
        subprocess.run(["zstd", "-q", "--long=31"], stdin=plain, stdout=packed, check=True)
    parsed = report(dpucheck, folder, status=2,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)))
    assert places(parsed) == SEED_PLACES and "memory" in parsed["problems"][0]["message"]


def test_threads_that_cannot_be_had_change_nothing(dpucheck, project):
    folder = project("seed-array")
    for rank in range(1, 300):
        os.link(folder / "O2" / TRACE, folder / "O2" / f"trace-{rank:04x}-00")
    result = dpucheck("--oneshot", "-j", 300, cwd=folder,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 29, 1 << 29)))
    assert result.returncode == 1 and "in 300 traces" in result.stdout
