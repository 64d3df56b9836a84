"""What DPUs share, and what each of them takes."""
import json
import resource

import pytest
from dpu_programs import write_program
from live_support import ADDER

LAUNCH = "OK(dpu_launch(set, DPU_SYNCHRONOUS));"


def dpus_by_rule(report):
    return {finding["rule"]: finding["dpus"] for finding in report["findings"]}


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_rule_for_one_dpu_is_not_lost_among_the_others(run, host, jobs):
    folder = host(f"start(4); {LAUNCH}")
    rules = {f"on-{number}": {"event": "access", "severity": "info", "message": "stored",
                              "when": f'dpu == "0000-0{number}" and object.name == "{name}"'}
             for number, name in ((0, "output"), (2, "private"))}
    (folder / ".dpucheck.yaml").write_text(json.dumps({"rules": rules}))
    report, _ = run(folder, 0, "-j", jobs, "--", "./host")
    assert dpus_by_rule(report) == {"on-0": ["0000-00"], "on-2": ["0000-02"]}


def test_dpus_with_other_programs_share_nothing(run, host):
    folder = host(f"""start(4); {LAUNCH}
                      DPU_FOREACH(set, dpu, at) OK(dpu_load(dpu, at % 2 ? "other" : "program", NULL)); {LAUNCH}""")
    write_program(folder / "other", ADDER.replace("lw r0, zero, input", "lw r0, zero, 4"))
    assert dpus_by_rule(run(folder, 1, "--", "./host")[0]) == {"null-dereference": ["0000-01", "0000-03"]}


@pytest.mark.heavy
def test_a_whole_server_fits_in_4_gb_of_addresses(run, host):
    report, _ = run(host(f"start(2560); {LAUNCH}"), 0, "-j", 64, "--", "./host",
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30)))
    assert report["summary"]["traces"] == 2560
