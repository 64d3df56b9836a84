"""Writes the inputs that the fuzzers start from. Usage: seeds.py FOLDER"""
import io
import lzma
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS / "support"))
import tracetool  # noqa: E402

EXPRESSIONS = [
    'access.kind == "write" and object.name in ["a", "b"] or not small',
    "(access.address & ~7) % 8 != 0x10 / -access.size << 3 >> 1 | 2 ^ 9223372036854775807 * 2",
    'if(within("m*"), hex(line), counted(tasklet, "byte") + text(1)) matches \'a?\'',
    "holding() and access.size not in [1, 2] and true",
]


def write(folder):
    seeds = {"expression": [text.encode() for text in EXPRESSIONS], "trace": [],
             "framing": [b"Content-Length: 2\r\nContent-Type: x\r\n\r\n{}Content-Length: 300\r\n\r\n" + b" " * 300]}
    for number, case in enumerate(sorted((TESTS / "data" / "gating").iterdir())):
        trace = lzma.decompress(next(case.glob("trace-*")).read_bytes())
        converted = b"".join(tracetool.convert(io.BytesIO(trace), 4))
        seeds["trace"] += [bytes([number]) + trace[:30000], bytes([number + 12]) + converted[:30000]]
    for target, inputs in seeds.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(inputs):
            (folder / target / f"seed-{number}").write_bytes(data)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
