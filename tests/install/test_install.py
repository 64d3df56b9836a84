"""`cmake --install` and the packages, made from the build folder of the binary under test."""
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hosts import assert_runs_a_host

CHECKOUT = Path(__file__).resolve().parents[2]
DOC = "share/doc/dpucheck"
MAN_PAGE = "share/man/man1/dpucheck-lsp.1"
DEPENDENCIES = ["glibc", "libstdc++ and libgcc", "libdw and libelf", "bzip2", "xz", "zstd", "zlib", "yaml-cpp",
                "tree-sitter", "tree-sitter-c", "nlohmann/json", "asio", "CLI11"]
every_installation = pytest.mark.parametrize("prefix", ["installed", "deb", "tarball"], indirect=True)


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def options_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", text))


@pytest.fixture(scope="module")
def installed(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed") / "a prefix"
    output_of("cmake", "--install", binary.parent, "--prefix", folder)
    return folder


@pytest.fixture(scope="module")
def packages(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    output_of("cpack", "--config", binary.parent / "CPackConfig.cmake", "-B", folder)
    return folder


@pytest.fixture(scope="module")
def deb(packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    output_of("dpkg-deb", "--extract", *packages.glob("*.deb"), folder)
    return folder / "usr"


@pytest.fixture(scope="module")
def tarball(packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball")
    output_of("tar", "-xf", *packages.glob("*.tar.gz"), "--strip-components=1", "-C", folder)
    return folder


@pytest.fixture
def prefix(request):
    return request.getfixturevalue(request.param)


@every_installation
@pytest.mark.parametrize("run", [["traces"], ["--launch", "bin/program.elf"]])
def test_finds_the_bug_of_the_example_outside_the_checkout(prefix, tmp_path, run):
    example = shutil.copytree(prefix / DOC / "examples/factors", tmp_path / "factors")
    result = subprocess.run([prefix / "bin/dpucheck-lsp", "--oneshot", *run, "--format", "json"],
                            cwd=example, env={}, capture_output=True, text=True, timeout=120)
    assert result.returncode == 1, result.stderr
    [finding] = json.loads(result.stdout)["findings"]
    assert finding["rule"] == "out-of-bounds"
    assert finding["location"] == {"file": "main.c", "line": 11, "column": 20, "end_line": 11, "end_column": 30}


@every_installation
def test_runs_a_host(prefix, project, recorder):
    assert_runs_a_host(prefix / "bin/dpucheck-lsp", recorder, project("seed-array"))


@every_installation
def test_has_the_man_page_schema_rules_and_manual(prefix, dpucheck):
    assert f'"dpucheck {dpucheck("--version").stdout.split()[-1]}"' in (prefix / MAN_PAGE).read_text()
    assert "rules" in json.loads((prefix / "share/dpucheck/dpucheck.schema.json").read_text())["properties"]
    for path in [*CHECKOUT.glob("examples/rules/*.yaml"), *CHECKOUT.glob("docs/**/*.md")]:
        assert (prefix / DOC / path.relative_to(CHECKOUT)).read_bytes() == path.read_bytes()


@every_installation
def test_notices_cover_each_dependency(prefix):
    notices = (prefix / DOC / "THIRD-PARTY-NOTICES.txt").read_text()
    preface, *parts = re.split(r"^={78}\n(.+)\n={78}$", notices, flags=re.MULTILINE)
    sections = {title.partition(" (")[0]: text for title, text in zip(parts[::2], parts[1::2])}
    assert "-DDPUCHECK_STATIC=OFF" in preface
    for name in DEPENDENCIES:
        assert "Copyright" in sections[name], name
    for licence in ("LGPL-2.1", "LGPL-3", "GPL-3"):
        assert "GENERAL PUBLIC LICENSE" in sections[f"Text of /usr/share/common-licenses/{licence}"]


@pytest.mark.parametrize("prefix", ["deb", "tarball"], indirect=True)
def test_packaged_binary_is_stripped(prefix):
    sections = output_of("readelf", "--section-headers", prefix / "bin/dpucheck-lsp")
    assert ".text" in sections and ".symtab" not in sections


def test_deb_names_itself_and_belongs_to_root(packages, dpucheck):
    [package] = packages.glob("*.deb")
    assert output_of("dpkg-deb", "--field", package, "Package", "Version", "Maintainer").splitlines() == [
        "Package: dpucheck", f"Version: {dpucheck('--version').stdout.split()[-1]}", "Maintainer: dpucheck maintainers"]
    entries = {tuple(line.split()[:2]) for line in output_of("dpkg-deb", "--contents", package).splitlines()}
    assert entries == {(mode, "root/root") for mode in ("drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--")}


def test_man_page_describes_every_option_of_help(installed, dpucheck):
    page = re.sub(r"\\f[BIR]", "", (installed / MAN_PAGE).read_text()).replace("\\-", "-")
    described = options_in(" ".join(re.findall(r"^\.TP\n(.*)", page, flags=re.MULTILINE)))
    offered = options_in(" ".join(re.findall(r"^  (-\S+)", dpucheck("--help").stdout, flags=re.MULTILINE)))
    assert "--oneshot" in offered
    assert offered - described == set()
