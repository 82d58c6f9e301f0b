"""Every worked example, and every operator that the designer gives to a routine, passes in one submission."""

import json

import pytest
from conftest import ROOT, cairn

EXAMPLES = sorted(folder.name for folder in (ROOT / "knowledge/operators").iterdir())
BY_ROUTINE = [
    "adaptive_avg_pool_3d",
    "conv_2d",
    "conv_3d_backprop_filter",
    "depthwise_conv_2d",
    "grid_sampler_3d",
    "top_k",
]


@pytest.mark.slow
def test_all_pass_side_by_side(tmp_path):
    done = cairn("generate", *EXAMPLES, *BY_ROUTINE, "--size", "small", "--case", "1,2", "--no-tune", "--out", tmp_path)
    assert done.returncode == 0, done.stdout
    tasks = json.loads((tmp_path / "summary.json").read_text())["tasks"]
    origins = {task["rel_path"].partition("/")[2]: task["origin"] for task in tasks}
    assert origins == dict.fromkeys(EXAMPLES, "example") | dict.fromkeys(BY_ROUTINE, "designer")
    assert all(
        "cann_bench.routines." in (tmp_path / f"submission/cann_bench/{name}.py").read_text() for name in BY_ROUTINE
    )


@pytest.mark.slow
def test_the_only_draft_is_judged_on_its_own_task(tmp_path):
    rule = {"name": "never", "categories": ["elementwise"], "severity": "error", "holds": "passes > 9"}
    rules = tmp_path / "rules.json"
    rules.write_text(json.dumps({"format_version": 1, "rules": [rule | {"message": "refused", "fix": "None."}]}))
    flags = ["--rules", rules, "--size", "small", "--case", 1, "--no-tune", "--out", tmp_path / "out"]
    assert cairn("generate", "Exp", "Dilation2D", *flags).returncode == 1
    tasks = json.loads((tmp_path / "out" / "summary.json").read_text())["tasks"]
    assert [(task["name"], task["failure_phase"]) for task in tasks] == [("Exp", "rules"), ("Dilation2D", None)]


def test_without_examples_an_untraceable_operator_is_refused(tmp_path):
    done = cairn("generate", "Unique", "--no-examples", "--size", "small", "--case", 1, "--out", tmp_path)
    assert done.returncode == 3 and "cannot trace Unique" in done.stdout


def test_files_that_call_sync_all_start_all_cores_at_once():
    """The emulator does not insist on that, but the chip may."""
    files = [*ROOT.glob("runtime/routines/*/*.asc"), *ROOT.glob("knowledge/operators/*/*.asc")]
    meeting = [file for file in files if "SyncAll(" in file.read_text()]
    assert meeting and not [file for file in meeting if "__schedmode__(1)" not in file.read_text()]
