"""The extension's package."""
import json
import os
import subprocess
import zipfile
from pathlib import Path

EXTENSION = Path(__file__).resolve().parents[2] / "vscode-extension"


def test_vsix_holds_the_client_and_an_executable_server(binary, tmp_path):
    if not (EXTENSION / "node_modules").exists():
        subprocess.run(["npm", "ci", "--ignore-scripts"], cwd=EXTENSION, check=True)
    subprocess.run(["npm", "run", "package", "--", tmp_path / "dpucheck.vsix"], cwd=EXTENSION, check=True,
                   env={**os.environ, "DPUCHECK": str(binary)})
    with zipfile.ZipFile(tmp_path / "dpucheck.vsix") as vsix:
        manifest = json.loads(vsix.read("extension/package.json"))
        assert b"dpucheck/status" in vsix.read(str(Path("extension", manifest["main"])))
        assert "dpucheck.server.path" in manifest["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
        schema = Path("extension", manifest["contributes"]["yamlValidation"][0]["url"])
        assert "rules" in json.loads(vsix.read(str(schema)))["properties"]
        server = vsix.getinfo("extension/server/dpucheck-lsp")
        assert server.external_attr >> 16 & 0o111 == 0o111
        unpacked = Path(vsix.extract(server, tmp_path))
    unpacked.chmod(0o755)
    assert "dpucheck" in subprocess.run([unpacked, "--version"], capture_output=True, text=True).stdout
