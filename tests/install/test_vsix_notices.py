"""The licence notices in the extension's package."""
import os
import subprocess
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
EXTENSION = CHECKOUT / "vscode-extension"


def test_vsix_has_the_notices_of_the_server_and_of_the_bundled_packages(binary, tmp_path):
    if not (EXTENSION / "node_modules").exists():
        subprocess.run(["npm", "ci", "--ignore-scripts"], cwd=EXTENSION, check=True)
    subprocess.run(["npm", "run", "package", "--", tmp_path / "dpucheck.vsix"], cwd=EXTENSION, check=True,
                   env={**os.environ, "DPUCHECK": str(binary)})
    with zipfile.ZipFile(tmp_path / "dpucheck.vsix") as vsix:
        notices = vsix.read("extension/dist/THIRD-PARTY-NOTICES.txt")
    assert notices.startswith((CHECKOUT / "build/THIRD-PARTY-NOTICES.txt").read_bytes())
    for package in (b"vscode-languageclient", b"vscode-jsonrpc", b"semver", b"minimatch"):
        assert b"\n" + package + b" (npm package " in notices
    assert b"\nesbuild (npm package " not in notices
