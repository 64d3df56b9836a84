"""The packaged extension in real VS Code: code-server, seen through Chromium.

The steps are in vscode-extension/e2e. Each leaves a screenshot in the test's temporary folder.
"""
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import quote

import pytest
import vector_addition
from dpu_programs import BAD_AND_ENDLESS, write_program

CHECKOUT = Path(__file__).resolve().parents[2]
EXTENSION = CHECKOUT / "vscode-extension"
CODE_SERVER = CHECKOUT / ".deps" / "code-server"
SETTINGS = {
    "telemetry.telemetryLevel": "off", "update.mode": "none", "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False, "extensions.ignoreRecommendations": True, "workbench.enableExperiments": False,
    "chat.disableAIFeatures": True, "json.schemaDownload.enable": False, "npm.fetchOnlinePackageInfo": False,
    "git.enabled": False, "workbench.startupEditor": "none", "workbench.secondarySideBar.defaultVisibility": "hidden",
    "window.title": "factors", "window.commandCenter": False, "editor.minimap.enabled": False,
    "workbench.colorTheme": "Default Dark Modern", "editor.hover.above": False,
    "security.workspace.trust.startupPrompt": "never", "security.workspace.trust.banner": "never",
    # Puts the terminal's text in the page, where the test can read it.
    "terminal.integrated.gpuAcceleration": "off",
}


@pytest.fixture
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "Chromium is not on PATH. scripts/test installs it."
    return path


@pytest.fixture
def vscode(vsix, tmp_path):
    """The address of a VS Code with the extension installed, and no marketplace. Its user's shell is bash."""
    assert CODE_SERVER.exists(), f"{CODE_SERVER} is missing. scripts/test installs it."
    home = tmp_path / "home"
    (home / "User").mkdir(parents=True)
    (home / "User" / "settings.json").write_text(json.dumps(SETTINGS))
    (home / "config.yaml").write_text("auth: none\nbind-addr: 127.0.0.1:0\ncert: false\n")
    # bin/code-server would split its arguments at spaces, and take any Node.js on PATH.
    command = [CODE_SERVER / "bin/node", CODE_SERVER / "share/code-server/out/node/entry.js",
               "--config", home / "config.yaml", "--user-data-dir", home, "--extensions-dir", home / "extensions",
               "--disable-telemetry", "--disable-update-check"]
    environment = {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8", "EXTENSIONS_GALLERY": "{}",
                   "SHELL": "/bin/bash"}
    subprocess.run([*command, "--install-extension", vsix], env=environment, check=True, timeout=120)
    server = subprocess.Popen([*command, "--disable-proxy"], env=environment, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, start_new_session=True)
    try:
        announcements = (re.search(r"listening on (http://127\.0\.0\.1:\d+)", line) for line in server.stdout)
        address = next(filter(None, announcements), None)
        assert address, "code-server ended before it listened."
        threading.Thread(target=server.stdout.read, daemon=True).start()
        yield address[1]
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@pytest.fixture
def play(browser, vscode, tmp_path):
    def scenario(name, folder, **facts):
        facts.update(browserPath=browser, url=f"{vscode}/?folder={quote(str(folder))}", folder=folder,
                     screenshots=tmp_path)
        done = subprocess.run([CODE_SERVER / "bin/node", EXTENSION / "e2e" / name, json.dumps(facts, default=str)],
                              timeout=600)
        assert done.returncode == 0, f"See the screenshots in {tmp_path}"
    return scenario


def test_a_first_session(play, factors, factors_trace, tmp_path):
    shutil.copy(factors_trace, factors / "recording")
    (factors / ".vscode").mkdir()
    (factors / ".vscode/settings.json").write_text('{"dpucheck.server.path": "./own-server"}')
    # The folder's choice of server, which counts only once it is trusted, hands over to the packaged one.
    (factors / "own-server").write_text(
        '#!/bin/sh\ntouch "$0.ran"\nexec "$HOME"/extensions/dpucheck.*/server/dpucheck-lsp "$@"\n')
    (factors / "own-server").chmod(0o755)
    host = shlex.join([sys.executable, str(CHECKOUT / "tests/live/stand_in_host.py"), "play recording"])
    play("first-session.mjs", factors, trace=factors_trace, host=host)
    assert [path.name for path in (factors / ".dpucheck/traces").glob("trace-*")] == ["trace-0000-00.zst"]
    assert "version: 1" in (factors / ".dpucheck.yaml").read_text()
    assert not list(tmp_path.rglob("misread"))


def test_a_whole_day(play, project, corpus, recorder, tmp_path):
    folder = project("oob-biased-letter")
    next(folder.glob("O2/trace-*")).unlink()
    shutil.copy(recorder, folder / "host")
    write_program(folder / "endless.elf", f".host word 16; {BAD_AND_ENDLESS}")
    # There is no compiler here, so the build fails for as long as the source has the edit.
    (folder / "env.sh").write_text("build() { ! grep -q three main.c; }\n")
    (tmp_path / "home/User/settings.json").write_text(json.dumps(
        {**SETTINGS, "security.workspace.trust.enabled": False, "dpucheck.run.timeout": 200}))
    play("day.mjs", folder, repaired=corpus / "hard/clean-fixed-oob-biased-letter")
    assert json.loads((folder / ".dpucheck/traces/run.json").read_text())["state"] == "cancelled"


def test_from_a_squiggle_back_to_its_cause(play, project, recorder, tmp_path):
    folder = project("null-lookup-result", "O0")
    next(folder.glob("O0/trace-*")).unlink()
    shutil.copy(recorder, folder / "host")
    (folder / "main.c").write_text(re.sub(" // expect.*", "", (folder / "main.c").read_text()))
    project("race-missing-barrier").rename(folder / "sums")
    (tmp_path / "home/User/settings.json").write_text(json.dumps(
        {**SETTINGS, "window.title": "accounts", "security.workspace.trust.enabled": False, "files.autoSave": "off"}))
    play("debugging.mjs", folder)


def test_from_the_hosts_wrong_element_to_the_kernel(play, project, dpucheck, tmp_path):
    folder = vector_addition.build(project("clean-vector-add", "O0"))
    dpucheck("--oneshot", "--keep-traces", ".dpucheck/traces", "--", *vector_addition.COMMAND, cwd=folder, check=True)
    (tmp_path / "home/User/settings.json").write_text(json.dumps(
        {**SETTINGS, "window.title": "vectors", "security.workspace.trust.enabled": False}))
    play("whole-run.mjs", folder)


def test_where_the_time_goes(play, project, recorder, tmp_path):
    folder = project("time-lock-histogram")
    next(folder.glob("O2/trace-*")).unlink()
    shutil.copy(recorder, folder / "host")
    (tmp_path / "home/User/settings.json").write_text(json.dumps(
        {**SETTINGS, "window.title": "histogram", "security.workspace.trust.enabled": False}))
    play("time.mjs", folder)


@pytest.mark.usefixtures("vsix")  # Packaging it installs the browser's driver.
def test_the_page_in_a_browser(browser, dpucheck, project, recorder, tmp_path):
    folder = project("time-lock-histogram")
    markup = "</td><script>alert(1)</script><img src=x>"
    (folder / "main.c").write_text((folder / "main.c").read_text().replace("// time:", f"// {markup}"))
    (folder / "commands").write_text("// host: dpus 4; fill samples 0 1024 64; set shared 1/0; launch\n")
    dpucheck("--oneshot", "--advise", "--format", "html", "--output", "page.html", "--", recorder, "O2/program.elf",
             "commands", cwd=folder, check=True)
    facts = {"browserPath": browser, "url": (folder / "page.html").as_uri(), "screenshots": str(tmp_path),
             "texts": [markup, "lock-contention", "mutex_lock(guard);", "tasklet 15", "0000-03"]}
    subprocess.run([CODE_SERVER / "bin/node", EXTENSION / "e2e/page.mjs", json.dumps(facts)], timeout=120, check=True)
