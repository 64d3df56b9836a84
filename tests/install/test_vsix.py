"""The extension's package."""
import json
import zipfile
from pathlib import Path

from hosts import assert_runs_a_host

CHECKOUT = Path(__file__).resolve().parents[2]


def test_vsix_holds_the_client_and_an_executable_server(vsix, tmp_path, project, recorder):
    with zipfile.ZipFile(vsix) as package:
        manifest = json.loads(package.read("extension/package.json"))
        assert b"dpucheck/status" in package.read(str(Path("extension", manifest["main"])))
        assert "dpucheck.server.path" in manifest["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
        schema = Path("extension", manifest["contributes"]["yamlValidation"][0]["url"])
        assert "rules" in json.loads(package.read(str(schema)))["properties"]
        server = package.getinfo("extension/server/dpucheck-lsp")
        assert server.external_attr >> 16 & 0o111 == 0o111
        unpacked = Path(package.extract(server, tmp_path))
    unpacked.chmod(0o755)
    assert_runs_a_host(unpacked, recorder, project("seed-array"))


def test_vsix_has_the_notices_of_the_server_and_of_the_bundled_packages(vsix):
    with zipfile.ZipFile(vsix) as package:
        notices = package.read("extension/dist/THIRD-PARTY-NOTICES.txt")
    assert notices.startswith((CHECKOUT / "build/THIRD-PARTY-NOTICES.txt").read_bytes())
    for name in (b"vscode-languageclient", b"vscode-jsonrpc", b"semver", b"minimatch"):
        assert b"\n" + name + b" (npm package " in notices
    assert b"\nesbuild (npm package " not in notices
