"""The cost of 50 rules that are well-formed, cover the frequent events, and cannot match."""
from __future__ import annotations

from measure import side_by_side
from workbench import KERNELS, Workbench, row

CONDITIONS = [
    ("access", 'object.name == "absent_{n}"'),
    ("access", 'access.kind == "write" and within("absent_{n}")'),
    ("access", 'function matches "absent_{n}_*" and access.size == 4'),
    ("access", "access.size > 4096 + {n}"),
    ("access", "tasklet == 30 + {n} and object.index != tasklet"),
    ("dma", "dma.size > 2048 + {n} and not dma.implicit"),
    ("dma", 'holding("absent_{n}")'),
    ("call", 'call.name == "absent_{n}"'),
    ("stack", "stack.used > stack.size + {n}"),
    ("lock", 'lock.name == "absent_{n}"'),
]


def config() -> str:
    lines = ["rules:"]
    for number in range(50):
        event, condition = CONDITIONS[number % len(CONDITIONS)]
        lines += [f"  idle-{number}:", f"    event: {event}", f"    when: {condition.format(n=number)}",
                  "    message: It matched."]
    return "\n".join(lines) + "\n"


def cost(bench: Workbench) -> None:
    for kernel in KERNELS:
        folder = bench.kernel(kernel)
        (folder / "idle.yaml").write_text(config())
        plain, loaded = side_by_side([bench.check(folder, "O2"),
                                      bench.check(folder, "O2", "--config", "idle.yaml")], 31)
        row(f"50 rules that cannot match, {kernel}", f"{loaded.cpu / plain.cpu - 1:+.1%} CPU", "under 5%")
