"""The server in headless Neovim."""
import json
import os
import subprocess
from pathlib import Path


def test_a_dropped_trace_is_underlined_until_it_is_deleted(binary, factors, factors_trace, tmp_path):
    home = {f"XDG_{kind}_HOME": str(tmp_path / "home") for kind in ("CACHE", "DATA", "STATE")}
    script = Path(__file__).with_name("neovim_client.lua")
    result = subprocess.run(["nvim", "--headless", "--clean", "-n", "-c", "lua dofile(vim.env.SCRIPT)"], cwd=factors,
                            env={**os.environ, **home, "DPUCHECK": binary, "TRACE": factors_trace, "SCRIPT": script},
                            stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    [diagnostic] = json.loads(result.stdout)
    assert (diagnostic["source"], diagnostic["code"], diagnostic["severity"]) == ("dpucheck", "out-of-bounds", 1)
    line = (factors / "main.c").read_text().splitlines()[diagnostic["lnum"]]
    assert line[diagnostic["col"]:diagnostic["end_col"]] == "factors[i]"
