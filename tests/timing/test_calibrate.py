"""The calibration tool, on a made-up model whose true parameters are known."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

TOOL = Path(__file__).parents[2] / "tools" / "calibrate.py"

# One launch for each size. A chip has fixed = 2 and rate = 4 unless it says otherwise.
PROGRAM = """
import json, os, sys
given = json.load(open(os.environ["CAIRN_CHIP"]))["parameters"]
fixed, rate = (given.get(name, {"value": own})["value"] for name, own in (("fixed", 2), ("rate", 4)))
with open(os.environ["CAIRN_EVENTS"], "a") as log:
    for size in map(float, sys.argv[1:]):
        print(json.dumps({"event": "launch", "completed": size > 0, "time_us": fixed + size / rate}), file=log)
"""


@pytest.fixture
def calibrate(tmp_path):
    def run(*arguments, families, parameters=None):
        """A family is a list of sizes, each with its measured time."""
        runs = [
            {
                "family": family,
                "chip": "chip.json",
                "command": [sys.executable, "-IS", "-c", PROGRAM, *(str(size) for size, _ in rows)],
                "rows": [{"name": str(size), "launch": i, "time_us": time} for i, (size, time) in enumerate(rows)],
            }
            for family, rows in families.items()
        ]
        (tmp_path / "chip.json").write_text('{"version": 1}')
        (tmp_path / "runs.json").write_text(json.dumps({"version": 1, "runs": runs, "parameters": parameters or {}}))
        command = [sys.executable, TOOL, *arguments, "runs.json"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run


def test_a_score_counts_errors_and_the_pairs_that_have_an_order(calibrate):
    # Modelled: 3, 4, 12 and 22. The first two are too close to have an order; the last two are in the wrong one.
    done = calibrate("score", families={"a": [(4, 3), (8, 3.2), (40, 24), (80, 20)]})
    assert "| All | 4 | 17.5% | -50.0% | 4/5 |" in done.stdout


def test_a_fit_keeps_nothing_of_the_family_that_it_holds_out(calibrate):
    families = {"a": [(1, 2.125), (800, 102)], "b": [(1, 5.5), (800, 405)]}
    parameters = {
        "fixed": {"start": 3, "low": 0.1, "high": 10, "derived_from": "a"},
        "rate": {"start": 4, "low": 0.1, "high": 100},
    }
    fits = json.loads(calibrate("fit", "--hold-out", families=families, parameters=parameters).stdout)["without"]
    assert fits["a"] == pytest.approx({"fixed": 5, "rate": 2}, rel=0.01)
    assert fits["b"] == pytest.approx({"rate": 8}, rel=0.01)


@pytest.mark.parametrize(
    ("rows", "message"),
    [([(4, 0)], "runs.json: runs[0]: 0 is not a positive number"), ([(-1, 3)], "a, -1: its launch did not complete")],
)
def test_a_row_that_cannot_be_scored_is_refused(calibrate, rows, message):
    done = calibrate("score", families={"a": rows})
    assert done.returncode == 2 and message in done.stderr
