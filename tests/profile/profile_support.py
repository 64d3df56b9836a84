"""Reads what --stats, --coverage and --history write."""
import json


def report_of(dpucheck, folder, *options):
    done = dpucheck("--oneshot", "--format", "json", *options, cwd=folder)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def by_name(items):
    return {item["name"]: item for item in items}


def lcov_values(file, key):
    return [line.split(":", 1)[1] for line in file.read_text().splitlines() if line.startswith(key + ":")]


def line_counts(file):
    return dict(map(int, value.split(",")) for value in lcov_values(file, "DA"))
