"""The corpus's hosts, each with its kernel: hosts/NAME/{host.c,main.c,O2}."""
import tarfile
from pathlib import Path

from hosts import build_host

DATA = Path(__file__).resolve().parents[1] / "data"
# What names.h cannot alias: the tags and members of structures. No line moves.
OUR_SPELLING = {
    "struct dpu_t": "Dpu", "struct dpu_program_t": "Program", "struct dpu_symbol_t": "DpuSymbol",
    "struct sg_block_info": "Block", "get_block_t": "BlockFinder", "dpu_error_t": "DpuStatus", "dpu_xfer_t": "int",
    "dpu_sg_xfer_flags_t": "int", "->addr": "->bytes", "block->length": "block->size", ".f =": ".find =",
    "mram_addr_t": "uint32_t", "<dpu_management.h>": "<dpu.h>", "<dpu_memory.h>": "<dpu.h>"}


def case_names():
    with tarfile.open(DATA / "hosts.tar.xz") as archive:
        return sorted(Path(name).parent.name for name in archive.getnames() if name.endswith("/host.c"))


def build_case(name, parent, edits):
    """Returns its folder, which has ./host. `edits` maps texts of host.c to their replacements."""
    with tarfile.open(DATA / "hosts.tar.xz") as archive:
        archive.extractall(parent, [member for member in archive if member.name.startswith(f"hosts/{name}/")])
    path = parent / "hosts" / name / "host.c"
    source = path.read_text()
    assert all(old in source for old in edits)
    for old, new in {**edits, **OUR_SPELLING}.items():
        source = source.replace(old, new)
    path.write_text(source)
    build_host(path, "2023.1", "-include", str(DATA / "hosts" / "names.h"))
    return path.parent
