"""What `cairn new` writes for a task with no example builds, takes every type of argument, and copies exactly."""

import json

from conftest import cairn, evaluate

SCHEMA = (
    "echo(Tensor? skipped, Tensor x, Tensor[] others, Tensor[]? more, int n, int[] sizes, float[] weights, "
    "int? limit=None, int[]? pads=None, float eps=1e-6, float? gain=None, float[]? scales=None, bool flip=false, "
    "*, bool? exact=None, str mode='same', str? kind=None) -> (Tensor y, Tensor z)"
)
GOLDEN = """
def echo(skipped, x, others, more, n, sizes, weights, limit=None, pads=None, eps=1e-6, gain=None, scales=None,
         flip=False, *, exact=None, mode="same", kind=None):
    return x.clone(), x.clone()
"""
REQUIRED = {"n": 1, "sizes": [1, 2], "weights": [0.5]}
OPTIONAL = {"limit": 3, "pads": [0], "gain": 2.0, "scales": [1.5], "exact": True, "kind": "any"}


def test_a_generated_project_passes_its_first_tensor_through(tmp_path):
    task = tmp_path / "tasks" / "level1" / "echo"
    task.mkdir(parents=True)
    proto = {
        "name": "Echo",
        "schema": SCHEMA,
        "inputs": [{"name": name} for name in ["skipped", "x", "others", "more"]],
        "outputs": [{"name": "y"}, {"name": "z"}],
    }
    cases = [
        {
            "operator": "Echo",
            "case_id": number,
            "input_shape": [None, [301, 467], [[2], [3]], more],
            "dtype": [dtype],
            "attrs": attrs,
        }
        for number, (dtype, more, attrs) in enumerate(
            [("bfloat16", None, REQUIRED), ("int64", [[4]], REQUIRED | OPTIONAL), ("int8", None, REQUIRED)], 1
        )
    ]
    (task / "proto.yaml").write_text(json.dumps({"operator": proto}))
    (task / "cases.yaml").write_text(json.dumps({"cases": cases}))
    (task / "golden.py").write_text(GOLDEN)

    made = cairn("new", "Echo", "--tasks", "tasks", cwd=tmp_path)
    assert made.returncode == 0, made.stderr
    assert "the maths is still to be written" in made.stdout
    assert "cairn eval echo_submission --tasks tasks" in made.stdout

    done = evaluate(tmp_path / "echo_submission", tmp_path / "out", "--tasks", tmp_path / "tasks")
    assert [case["status"] for case in done.cases] == ["success"] * 3, done.stdout
