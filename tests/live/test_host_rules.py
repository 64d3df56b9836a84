"""A team's own rules on what the host does."""
from live_support import frames, place

LAUNCH = "OK(dpu_launch(set, DPU_SYNCHRONOUS));"


def findings(run, folder, status, rule):
    """They are the same in the kept run."""
    (folder / ".dpucheck.yaml").write_text(f"rules:\n  ours:{rule}")
    live = run(folder, status, "--keep-traces", "kept", "--", "./host")[0]["findings"]
    assert run(folder, status, "kept")[0]["findings"] == live
    return [finding for finding in live if finding["rule"] == "ours"]


def test_on_the_sizes_and_ranks_of_calls(run, host):
    folder = host(f"""start(65); OK(dpu_copy_to(set, "block", 0, in, 16));
                      for (int round = 0; round < 3; ++round) update();
                      {LAUNCH}""", 'void update(void) { OK(dpu_broadcast_to(set, "block", 8, in, 8, kCopyLater)); }')
    finding, = findings(run, folder, 1, """
    event: host-call
    when: api.action == "copy-to" and api.size < 16 and api.async
    severity: warning
    message: '{api.function}: {api.size} bytes at {api.offset} of {api.symbol}, {api.dpus} in {api.ranks} ranks'""")
    assert finding["message"] == "dpu_broadcast_to: 8 bytes at 8 of block, 65 in 2 ranks"
    assert (frames(finding["stack"]), finding["count"], finding["dpus"]) == ([("update", 7), ("main", 11)], 3, [])


def test_on_the_hosts_lines_and_its_count_of_launches(run, host):
    finding, = findings(run, host(f"start(1); {LAUNCH}\n{LAUNCH}\n{LAUNCH}"), 1, """
    event: host-call
    when: api.action == "launch" and function == "main" and line == 11
    severity: error
    message: launch {api.launches}""")
    assert (place(finding), finding["message"]) == (("host.c", 11), "launch 2")


def test_on_a_buffer(run, host):
    folder = host(f'start(1); {LAUNCH} DPU_FOREACH(set, dpu, at) OK(dpu_copy_from(dpu, "copy", 0, small + 4, 16));',
                  "char small[12] __attribute__((aligned(64)));")
    finding, = findings(run, folder, 1, """
    event: host-buffer
    when: buffer.kind == "static"
    severity: info
    message: '{buffer.name} {buffer.size} {buffer.offset} {buffer.length} {buffer.excess} {buffer.state}'""")
    assert finding["message"] == "small 12 4 16 8 outside"


def test_on_a_range(run, labelled):
    finding, = findings(run, labelled("layout-fetch-second-input", {"good ? 0 : 1": "0"}), 1, """
    event: range
    when: range.fate == "unfetched" and range.instead_writer == "host"
    severity: error
    at: range.copy
    message: '{range.miss} {range.first} {range.last} {range.instead_line}'""")
    assert (place(finding), finding["message"]) == (("host.c", 27), "elsewhere 512 767 22")
    assert frames(finding["stack"]) == [("main", 27)]
