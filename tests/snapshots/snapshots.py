"""The whole report of every corpus build, as files. `scripts/snapshots` runs this to rewrite them."""
import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from corpus_builds import ARCHIVES, builds_in  # noqa: E402

REPORTS = Path(__file__).resolve().with_name("reports")


def builds() -> list[tuple[str, str]]:
    """Each case of the corpus with each of its builds."""
    return builds_in("cases", "hard")


def file_of(case: str, build: str) -> Path:
    return REPORTS / f"{case.removeprefix('cases/')}.{build}.txt"


def take(binary: Path, corpus: Path, case: str, build: str, *common: str) -> str:
    """The text report, then the JSON report with a line for each key of a finding."""
    def check(*options: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([binary, "--oneshot", build, *common, *options], cwd=corpus / case,
                              capture_output=True, text=True, timeout=120)

    text = check("--history", "2")
    report = json.loads(check("--format", "json").stdout)
    del report["project"]  # Where the corpus was unpacked.
    lines = [f"exit status {text.returncode}", text.stdout + text.stderr]
    for finding in report.pop("findings"):
        lines += [f"{key}: {json.dumps(value)}" for key, value in finding.items()] + [""]
    return "\n".join(lines + [f"{key}: {json.dumps(value)}" for key, value in report.items()]) + "\n"


def update(binary: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for path in ARCHIVES:
            with tarfile.open(path) as archive:
                archive.extractall(folder)
        reports = {file_of(*build): take(binary, Path(folder), *build) for build in builds()}
    for stale in set(REPORTS.rglob("*.txt")) - set(reports):
        stale.unlink()
    for file, text in reports.items():
        file.write_text(text)


if __name__ == "__main__":
    update(Path(sys.argv[1]).resolve())
