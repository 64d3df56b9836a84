"""Writes the inputs that the fuzzers start from. Usage: seeds.py FOLDER"""
import io
import lzma
import struct
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS / "support"))
import tracetool  # noqa: E402
from dpu_assembler import assemble  # noqa: E402
from dpu_elf import V1A, executable  # noqa: E402
from dpu_programs import ENDLESS, RUNTIME  # noqa: E402

EXPRESSIONS = [
    'access.kind == "write" and object.name in ["a", "b"] or not small',
    "(access.address & ~7) % 8 != 0x10 / -access.size << 3 >> 1 | 2 ^ 9223372036854775807 * 2",
    'if(within("m*"), hex(line), counted(tasklet, "byte") + text(1)) matches \'a?\'',
    "holding() and access.size not in [1, 2] and true",
]
SYMBOLS = ".host word 8; .mram block 16; "
PROGRAM = SYMBOLS + ".wram buffer 16; .func main 8; call mram_read, block, buffer, 16; ret"
# As in simulator/libdpu/wire.h.
ALLOCATE, _, FREE, LOAD, FIND_SYMBOL, _, LAUNCH, AWAIT, _, POLL, COPY_TO, COPY_FROM, BROADCAST, READ_LOG = range(14)
REFUSE = 17


def request(call, name=b"", size=0, data=b"", dpus=(0,)):
    callers = struct.pack("<Q", 0x1000) + b"host\0"
    head = struct.pack("<8I2Q6IQ", call, 20251, len(dpus), len(name), len(callers), 0, 0, 0, 0,
                       size or len(data), 0, 0, 1, 0, 0, 0, 0)
    return head + struct.pack(f"<{len(dpus)}I", *dpus) + name + callers + data


def conversations(program):
    start = request(ALLOCATE, b"backend=simulator", size=1, dpus=())
    copies = (request(COPY_TO, b"word", data=bytes(8)) + request(BROADCAST, b"block", data=bytes(16))
              + request(COPY_FROM, b"block", size=16))
    rest = b"".join(request(call, b"word") for call in (FIND_SYMBOL, LAUNCH, POLL, AWAIT, READ_LOG, REFUSE, FREE))
    return [start + copies + rest, start + request(LOAD, b"program", data=program) + copies + rest]


def write(folder):
    program = executable(assemble(PROGRAM, RUNTIME), V1A)
    endless = executable(assemble(SYMBOLS + ENDLESS, RUNTIME), V1A)
    seeds = {"expression": [text.encode() for text in EXPRESSIONS], "trace": [], "source": [], "loader": [program],
             "host": conversations(program) + conversations(endless)[1:],
             "framing": [b"Content-Length: 2\r\nContent-Type: x\r\n\r\n{}Content-Length: 300\r\n\r\n" + b" " * 300]}
    for number, case in enumerate(sorted((TESTS / "data" / "gating").iterdir())):
        trace = lzma.decompress(next(case.glob("trace-*")).read_bytes())
        converted = b"".join(tracetool.convert(io.BytesIO(trace), 4))
        seeds["trace"] += [bytes([number]) + trace[:30000], bytes([number + 12]) + converted[:30000]]
        seeds["source"].append((case / "main.c").read_bytes())
        seeds["loader"].append((case / "program.elf").read_bytes())
    for target, inputs in seeds.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(inputs):
            (folder / target / f"seed-{number}").write_bytes(data)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
