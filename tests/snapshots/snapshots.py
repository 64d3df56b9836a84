"""The whole report of every corpus build, as files. `scripts/snapshots` runs this to rewrite them."""
import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

CORPUS = Path(__file__).resolve().parents[1] / "data" / "corpus.tar.xz"
REPORTS = Path(__file__).resolve().with_name("reports")


def builds() -> list[tuple[str, str]]:
    """Each case of the corpus with each of its builds."""
    with tarfile.open(CORPUS) as archive:
        programs = [Path(name) for name in archive.getnames() if name.endswith("/program.elf")]
    return sorted((program.parts[-3], program.parts[-2]) for program in programs)


def file_of(case: str, build: str) -> Path:
    return REPORTS / f"{case}.{build}.txt"


def take(binary: Path, corpus: Path, case: str, build: str) -> str:
    """The text report, then the JSON report with a line for each key of a finding."""
    def check(*options: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([binary, "--oneshot", build, *options], cwd=corpus / "cases" / case,
                              capture_output=True, text=True, timeout=120)

    text = check("--history", "2")
    report = json.loads(check("--format", "json").stdout)
    del report["project"]  # Where the corpus was unpacked.
    lines = [f"exit status {text.returncode}", text.stdout + text.stderr]
    for finding in report.pop("findings"):
        lines += [f"{key}: {json.dumps(value)}" for key, value in finding.items()] + [""]
    return "\n".join(lines + [f"{key}: {json.dumps(value)}" for key, value in report.items()]) + "\n"


def update(binary: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, tarfile.open(CORPUS) as archive:
        archive.extractall(folder)
        reports = {file_of(*build): take(binary, Path(folder), *build) for build in builds()}
    for stale in set(REPORTS.iterdir()) - set(reports):
        stale.unlink()
    for file, text in reports.items():
        file.write_text(text)


if __name__ == "__main__":
    update(Path(sys.argv[1]).resolve())
