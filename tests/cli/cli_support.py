"""Rewriting traces and executables, and reading reports."""
import json
import struct

import tracetool

TRACE = "trace-0000-00"


def records(path):
    with tracetool.open_input(str(path)) as file:
        return [record for _, record in tracetool.read(file)[1]]


def write(path, items, version=1):
    path.write_bytes(b"".join(tracetool.encode(item, version) for item in items))


def convert(path):
    assert tracetool.main(["convert", "--to", "2023.2", str(path), str(path)]) == 0


def relink(path, program):
    assert tracetool.main(["relink", "--program", str(program), str(path), str(path)]) == 0


def hide_sections(path, prefix):
    """Renames sections so that no reader knows them, which is as good as stripping them."""
    data = bytearray(path.read_bytes())
    headers, = struct.unpack_from("<I", data, 32)
    names, = struct.unpack_from("<H", data, 50)
    start, size = struct.unpack_from("<II", data, headers + 40 * names + 16)
    assert prefix in data[start:start + size]
    data[start:start + size] = data[start:start + size].replace(prefix, b"." + b"x" * (len(prefix) - 1))
    path.write_bytes(data)


def report(dpucheck, folder, *arguments, status=1, **options):
    result = dpucheck("--oneshot", "--format", "json", *arguments, cwd=folder, **options)
    assert result.returncode == status, result.stderr
    parsed = json.loads(result.stdout)
    assert parsed["summary"]["complete"] == (status != 2)
    return parsed


def places(parsed):
    return [(f["rule"], f["location"]["file"], f["location"]["line"], f["location"]["column"])
            for f in parsed["findings"]]


SEED_PLACES = [("out-of-bounds", "main.c", 11, 20)]
