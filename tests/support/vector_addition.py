"""A vector addition on 12 DPUs whose kernel is off by one: it skips the first element of each block."""
from __future__ import annotations

import shutil
from pathlib import Path

from dpu_isa import encode
from hosts import build_host

HOST = Path(__file__).resolve().parents[1] / "data" / "hosts" / "vectors.c"
COMMAND = ["./host", "O0/program.elf"]
START_OF_LOOP = 0x1390  # In the executable: the instruction that gives `i` its first value.


def build(folder: Path) -> Path:
    """`folder` has the case clean-vector-add. There is no DPU compiler here, so its executable is patched."""
    source, program = folder / "main.c", folder / "O0" / "program.elf"
    source.write_text(source.read_text().replace("uint32_t i = 0;", "uint32_t i = 1;"))
    image = bytearray(program.read_bytes())
    old, new = (encode("or", ["r0", "zero", first], int).word.to_bytes(8, "little") for first in "01")
    assert image[START_OF_LOOP:START_OF_LOOP + 8] == old
    image[START_OF_LOOP:START_OF_LOOP + 8] = new
    program.write_bytes(image)
    for trace in folder.glob("O?/trace-*"):
        trace.unlink()
    build_host(Path(shutil.copy(HOST, folder / "host.c")))
    return folder
