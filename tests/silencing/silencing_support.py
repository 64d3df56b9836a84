"""Editing a case without moving its lines, and reading the report."""
import json

FAULTY_LINE = 11  # Of seed-array: `product *= factors[i];`.

# In oob-memcpy-global, the one call of `memcpy` reads `request` and writes `pattern`.
COPY_RULE = """
rules:
  out-of-bounds: off
  copy: {event: access, when: 'within("memcpy") and object.name in [%s]', message: "{object.name}"}
"""


def edit(folder, lines):
    """Replaces lines of main.c by number; `{}` stands for the code that was there."""
    text = (folder / "main.c").read_text().split("\n")
    for number, line in lines.items():
        text[number - 1] = line.replace("{}", text[number - 1].split("//")[0].rstrip())
    (folder / "main.c").write_text("\n".join(text))


def configure(folder, text):
    (folder / ".dpucheck.yaml").write_text(text)


def check(dpucheck, folder, *arguments):
    result = dpucheck("--oneshot", "--format", "json", *arguments, cwd=folder)
    return {**json.loads(result.stdout), "status": result.returncode, "stderr": result.stderr}


def shown(report):
    return [(finding["rule"], finding["location"]["line"]) for finding in report["findings"]]
