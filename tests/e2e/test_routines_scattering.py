"""The scattering routine, through the designer, on shapes and values that the suite lacks."""

import json

import pytest
from conftest import cairn

pytestmark = pytest.mark.slow

TASK = """
import torch


class Model(torch.nn.Module):
    def forward(self, x, dim, index, updates, way):
        if way == 0:
            return x.scatter(dim, index, updates)
        if way == 1:
            return x.scatter_add(dim, index, updates)
        if way == 2:
            return x.scatter_reduce(dim, index, updates, "amin")
        if way == 3:
            return x.index_add(dim, index, updates)
        return x.gather(dim, index)


def get_input_groups():
    torch.manual_seed(0)

    def values(dtype, shape):
        if not dtype.is_floating_point:
            return torch.randint(torch.iinfo(dtype).min, torch.iinfo(dtype).max, shape, dtype=dtype)
        return torch.where(torch.rand(shape) < 0.001, torch.nan, torch.rand(shape)).to(dtype)

    def case(way, dtype, shape, dim, update_shape, used=None):
        index = torch.randint(used or shape[dim], [update_shape[dim]] if way == 3 else update_shape)
        return [values(dtype, shape), dim, index, values(dtype, update_shape), way]

    return [
        case(0, torch.int8, (5, 3, 700), 1, (4, 9, 699)),  # Masks, in a part of the table.
        case(2, torch.int64, (3, 900), 0, (7, 900)),
        case(0, torch.int64, (50, 37, 3), 1, (50, 61, 3)),  # Merges of several sheets.
        case(2, torch.bfloat16, (150, 141), 0, (99, 141)),  # Strips.
        case(1, torch.float32, (2500, 20), -2, (2500, 20)),
        case(1, torch.int64, (11,), 0, (30001,)),  # Parts.
        case(2, torch.int32, (200001,), 0, (90001,), used=20000),  # Chunks.
        case(3, torch.int64, (3, 33), 0, (2500, 33)),  # Rows, in parts.
        case(3, torch.float32, (2, 9000, 40), 1, (2, 5000, 40), used=3),  # Too many for a list.
        case(4, torch.float16, (2100, 9), 0, (300, 8)),  # A gather that transposes.
    ]
"""


def test_the_designer_scatters_along_any_axis_with_duplicates(tmp_path):
    (tmp_path / "scattered.py").write_text(TASK)
    out = tmp_path / "out"

    done = cairn("generate", tmp_path / "scattered.py", "--no-tune", "--out", out)

    assert done.returncode == 0, done.stdout + done.stderr
    (task,) = json.loads((out / "summary.json").read_text())["tasks"]
    assert task["success"] and task["origin"] == "designer"
    assert (out / "submission/cann_bench/routines/scattering").is_dir()
