"""--timeline writes the Trace Event format, which Perfetto opens."""
import json


def timeline(folder, run, host):
    run(folder, "--timeline", "timeline.json", host=host)
    return json.loads((folder / "timeline.json").read_text())["traceEvents"]


def test_each_tasklet_and_the_dma_engine_have_a_track(kernel, run):
    events = timeline(kernel("dma-copy"), run, "fill source 0 1024 0; set active 4; set rounds 4; set shift 8; launch")
    tracks = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    assert sorted(tracks.values()) == ["DMA engine", "tasklet 0", "tasklet 1", "tasklet 2", "tasklet 3"]
    for track in tracks:
        spans = [(event["ts"], event["ts"] + event["dur"]) for event in events
                 if event["ph"] == "X" and event["tid"] == track]
        assert spans and all(one[1] <= later[0] + 1e-3 for one, later in zip(spans, spans[1:]))


def test_a_long_run_stays_small(kernel, run):
    folder = kernel("dma-copy")
    timeline(folder, run, "fill source 0 131072 0; set active 4; set rounds 16384; set shift 3; launch; launch")
    assert (folder / "timeline.json").stat().st_size < 2_000_000
