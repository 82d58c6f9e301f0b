"""These tests drive the installed program, as a user does."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
KERNELS = HERE / "kernels"
CAIRN = Path(sys.executable).with_name("cairn")

PROTO = """
operator:
  name: Scale
  category: Elementwise
  difficulty: L1
  schema: scale(Tensor x, float factor=2.0, str how="honest") -> Tensor y
  attrs: [{name: factor, type: float}, {name: how, type: str}]
  inputs: [{name: x, dtype: [float32]}]
  outputs: [{name: y, dtype: [float32]}]
"""

GOLDEN = """
import torch

def scale(x: torch.Tensor, factor: float = 2.0, how: str = "honest") -> torch.Tensor:
    return x * factor
"""


def cairn(*arguments, **options):
    return subprocess.run([CAIRN, *map(str, arguments)], capture_output=True, text=True, timeout=900, **options)


def evaluate(submission, out, *arguments, **options):
    """The finished process, with its JSON `report` and that report's `cases`."""
    done = cairn("eval", submission, "--out", out, *arguments, **options)
    assert (out / "report.json").exists(), done.stderr
    done.report = json.loads((out / "report.json").read_text())
    done.cases = [case for operator in done.report["operators"] for case in operator["cases"]]
    return done


def write_task(folder, cases, golden=GOLDEN):
    """Each case is its attributes; `shape` among them replaces the default one."""
    task = folder / "tasks" / "level1" / "scale"
    task.mkdir(parents=True, exist_ok=True)
    (task / "proto.yaml").write_text(PROTO)
    (task / "golden.py").write_text(golden)
    entries = [
        {
            "operator": "Scale",
            "case_id": number,
            "input_shape": [attrs.get("shape", [50, 101])],
            "dtype": ["float32"],
            "value_range": [1, 2],
            "attrs": attrs,
        }
        for number, attrs in enumerate(cases, 1)
    ]
    (task / "cases.yaml").write_text(json.dumps({"cases": entries}))
    return folder / "tasks"


def line_of(path, text):
    return next(number for number, line in enumerate(path.read_text().splitlines(), 1) if text in line)


@pytest.fixture(scope="session")
def behaviours(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my submission")
    shutil.copytree(KERNELS, folder, dirs_exist_ok=True)
    shutil.copy(HERE / "behaviours.py", folder / "cann_bench.py")
    return folder
