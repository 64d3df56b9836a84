"""Hosts as people run them: under sanitizers and valgrind, from test drivers, and with plugins."""
import shutil
import subprocess

import pytest
from hosts import build_host
from live_support import causes, frames, place, rules, shown

LAUNCH = "OK(dpu_launch(set, DPU_SYNCHRONOUS));"
CORRECT = """start(65); in[0][0] = 4; OK(dpu_broadcast_to(set, "input", 0, in, 8, kCopyLater));
             OK(dpu_launch(set, DPU_ASYNCHRONOUS)); OK(dpu_callback(set, idle, NULL, kCallLater | kCallOnce));
             DPU_FOREACH(set, dpu, at) OK(dpu_prepare_xfer(dpu, out[at]));
             OK(dpu_push_xfer(set, kFromDpu, "output", 0, 8, kCopyLater)); OK(dpu_sync(set));
             SHOW(out[0][0]); SHOW(out[64][0]); OK(dpu_free(set)); set = dpu = (DpuSet){0};"""
IDLE = "DpuStatus idle(DpuSet set, uint32_t index, void* _) { return 0; }"
# glibc keeps the stacks of ended threads, and what hangs on them is "possibly lost".
VALGRIND = ["valgrind", "-q", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite"]
FAULTS_ON_INPUT = ".host input 8; .func main 8; lw r0, zero, input; jz r0, done; move r0, 0; lw r0, r0, 4; done: ret"


@pytest.fixture(params=["address", "thread", "valgrind"])
def watched(request, host, tmp_path):
    """watched(statements) gives the folder and the command of a host under that tool."""
    is_valgrind = request.param == "valgrind"
    flags = [] if is_valgrind else [f"-fsanitize={request.param}"]
    command = VALGRIND if is_valgrind else []
    if is_valgrind and not shutil.which("valgrind"):
        pytest.skip("needs valgrind")
    probe = f"echo 'int main(void) {{}}' | cc -xc - {' '.join(flags)} -o probe && {' '.join(command)} ./probe"
    if subprocess.run(probe, shell=True, cwd=tmp_path, timeout=60).returncode != 0:
        pytest.skip("the tool does not work on this machine")
    return lambda statements: (host(statements, IDLE, flags=flags), [*command, "./host"])


def test_a_correct_host_passes_under_a_tool(run, watched):
    folder, command = watched(CORRECT)
    report, output = run(folder, 0, "--", *command)
    assert (shown(output), rules(report)) == ([5, 5], [])


def test_lines_are_the_hosts_own_under_a_tool(run, watched):
    folder, command = watched(f'start(1); {LAUNCH}\ndpu_copy_to(set, "absent", 0, in, 8); OK(dpu_free(set));')
    finding, = run(folder, 1, "--", *command)[0]["findings"]
    assert (place(finding), frames(finding["stack"])) == (("host.c", 11), [("main", 11)])


def test_an_overrun_is_found_in_the_heap_of_address_sanitizer(run, host):
    folder = host(f"""start(1); {LAUNCH} char* bytes = malloc(12);
                      DPU_FOREACH(set, dpu, at) OK(dpu_copy_from(dpu, "copy", 0, bytes, 16));
                      free(bytes); OK(dpu_free(set));""", flags=["-fsanitize=address"])
    finding, = run(folder, 1, "--", "./host")[0]["findings"]
    assert (finding["rule"], place(finding)) == ("host-buffer-overrun", ("host.c", 11))
    assert "writes 4 bytes past the end" in finding["message"]


def test_a_finding_names_the_command_and_the_hosts_count_of_launches(dpucheck, run, host):
    folder = host("""for (int test = 0; test < 3; ++test)
                         check(test == 2 && getenv("BAD"));""", f"""
        void check(int isBad) {{ start(1); OK(dpu_copy_to(set, "input", 0, &isBad, 4)); {LAUNCH} dpu_free(set); }}""",
                  FAULTS_ON_INPUT)
    command = "--", "sh", "-c", "./host first && BAD=1 ./host --filter=second; true"
    finding, = run(folder, 1, "--keep-traces", "kept", *command)[0]["findings"]
    assert (finding["host"]["command"], finding["host"]["launch"]) == ("./host --filter=second", 3)
    assert frames(finding["host"]["stack"]) == [("check", 7), ("main", 11)]
    assert run(folder, 1, "kept")[0]["findings"] == [finding]
    text = dpucheck("--oneshot", *command, cwd=folder).stdout
    assert "./host --filter=second" in text and "launch 3" in text


def test_a_finding_on_the_host_names_the_command_too(run, host):
    folder = host(f'start(1); {LAUNCH} if (getenv("BAD")) dpu_copy_to(set, "absent", 0, in, 8);')
    finding, = run(folder, 1, "--", "sh", "-c", "./host one; BAD=1 ./host two; ./host three; true")[0]["findings"]
    assert finding["host"]["command"] == "./host two"


@pytest.mark.parametrize("statements", ["", "start(1); OK(dpu_free(set));"])
def test_a_test_that_launches_nothing_passes_on_request(run, host, statements):
    folder = host(statements)
    run(folder, 2, "--", "./host")
    assert rules(run(folder, 0, "--allow-no-launch", "--", "./host")[0]) == []
    run(folder, 2, "--allow-no-launch", "--", "sh", "-c", "./host; exit 3")


def test_allowing_no_launch_hides_no_refusal(run, host):
    folder = host('start(1); dpu_copy_to(set, "absent", 0, in, 8);')
    assert rules(run(folder, 1, "--allow-no-launch", "--", "./host")[0]) == ["refused-call"]


@pytest.mark.parametrize("binding", ["RTLD_LAZY", "RTLD_NOW"])
@pytest.mark.parametrize("function", ["dpu_checkpoint_save", "dpu_of_a_fork"])
def test_a_plugin_that_needs_a_function_that_we_lack_is_named(run, host, function, binding):
    folder = host(f"""start(1); {LAUNCH} void* plugin = dlopen("./plugin", {binding});
                      return !plugin || ((int (*)(void))dlsym(plugin, "work"))();""",
                  flags=["-include", "dlfcn.h", "-ldl"])
    (folder / "plugin.c").write_text(f"int {function}(void); int work(void) {{ return {function}(); }}")
    build_host(folder / "plugin.c", "2025.1", "-shared", "-fPIC")
    report, output = run(folder, 2, "--", "./host")
    assert "uncovered-import" in causes(report) and f"`{function}`" in output
