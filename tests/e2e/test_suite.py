"""Cairn's own suite holds what the manual says. `make check-tasks` runs its references."""

import csv
import json
import math

import pytest
import torch
import yaml
from conftest import ROOT, cairn

FOLDERS = sorted(path.parent for path in (ROOT / "tasks").glob("level*/*/proto.yaml"))
OFFICIAL_LIST = ROOT.parent / "shared" / "cann-bench" / "operators.csv"


def load(path):
    return yaml.load(path.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def first_member(entry, depth):
    """A tensor's entry, or that of a list's first member. `depth` is how deeply a tensor's entry nests."""
    inner = entry[0] if depth and entry else entry
    return entry[0] if isinstance(inner, list) else entry


def test_the_levels_and_the_micro_suite():
    tasks = json.loads(cairn("tasks", "list", "--json").stdout)
    assert [sum(task["level"] == level for task in tasks) for level in (1, 2, 3, 4)] == [8, 16, 21, 8]
    assert {task["cases"] for task in tasks} == {20}
    micro = json.loads(cairn("tasks", "list", "--json", "--suite", "micro").stdout)
    assert [sum(task["level"] == level for task in micro) for level in (1, 2, 3, 4)] == [2, 6, 6, 2]


def test_the_public_cases_are_the_generators_output():
    done = cairn("tasks", "cases", "--tasks", ROOT / "tasks")
    for folder, generated in zip(FOLDERS, done.stdout.split("---\n"), strict=True):
        assert (folder / "cases.yaml").read_text() == generated, "run cairn tasks cases --tasks tasks --write"


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_the_public_cases_are_varied(folder):
    cases = load(folder / "cases.yaml")["cases"]
    assert len({repr((case["input_shape"], case["dtype"], case["attrs"])) for case in cases}) == 20
    shapes = [first_member(case["input_shape"][0], 1) for case in cases]
    dtypes = [first_member(case["dtype"][0], 0) for case in cases]
    row_bytes = [shape[-1] * getattr(torch, dtype).itemsize for shape, dtype in zip(shapes, dtypes, strict=True)]
    assert sum(size % 512 != 0 for size in row_bytes) >= 10
    assert set(dtypes) == set(load(folder / "proto.yaml")["operator"]["inputs"][0]["dtype"])
    assert max(map(math.prod, shapes)) <= 3e8
    assert {case["note"].split(",")[0] for case in cases} == {"small", "medium", "large"}


@pytest.mark.skipif(not OFFICIAL_LIST.exists(), reason=f"{OFFICIAL_LIST} is absent")
def test_names_schemas_and_thresholds_are_the_official_ones():
    with OFFICIAL_LIST.open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(FOLDERS)
    for row in rows:
        ours = load(ROOT / "tasks" / f"level{row['level']}" / row["dir"] / "proto.yaml")["operator"]
        assert (ours["name"], ours["schema"]) == (row["name"], row["schema"])
        overrides = dict(pair.split("=") for pair in row["threshold_overrides"].split("; ") if pair)
        assert ours.get("precision_thresholds", {}) == {dtype: float(value) for dtype, value in overrides.items()}


def test_a_folder_hides_an_operator_of_its_name_only_if_it_holds_a_task(tmp_path):
    def listed():
        return json.loads(cairn("tasks", "list", "softmax", "--json", cwd=tmp_path).stdout)

    (tmp_path / "softmax").mkdir()
    assert listed() == [{"name": "Softmax", "level": 2, "cases": 20}]
    assert cairn("tasks", "new", "Mine", "--folder", "--out", tmp_path / "softmax").returncode == 0
    assert [task["name"] for task in listed()] == ["Mine"]


def test_the_printed_seed_gives_the_same_hidden_cases_and_values():
    selection = ["tasks", "show", "exp", "--hidden", 2, "--case", "21-22"]
    first = cairn(*selection).stdout
    assert first.count("\nCase 2") == 2
    assert cairn(*selection, "--seed", first.splitlines()[0].split()[-1]).stdout == first
