"""The routines for sorting and extremes, through the designer, on shapes and values that the suite lacks."""

import json

import pytest
from conftest import cairn

pytestmark = pytest.mark.slow

TASK = """
import torch


class Model(torch.nn.Module):
    def forward(self, x, k, dim, largest):
        extremes = x.argmax(dim), x.argmin(dim, True), x.argmin()
        return *x.topk(k, dim, largest), *x.sort(dim=dim, descending=not largest, stable=True), *extremes


def get_input_groups():
    torch.manual_seed(0)

    def wide(dtype, *shape):
        limits = torch.iinfo(dtype)
        x = torch.randint(limits.min, limits.max, shape, dtype=dtype)
        x.view(-1)[::3] = x.view(-1)[0] + torch.randint(3, x.view(-1)[::3].shape, dtype=dtype)
        x.view(-1)[1:3] = torch.tensor([limits.min, limits.max])
        return x

    special = torch.randn(2, 35001).round(decimals=1)
    special[:, ::7], special[:, 1::9], special[0, 2::11] = -torch.nan, torch.inf, -torch.inf
    return [
        [special, 3000, 1, False],  # Two rounds of merges in GM, with many ties.
        [wide(torch.int64, 9001), 2048, 0, True],  # Digits, in chunks and in GM.
        [wide(torch.int32, 9001), 5, 0, False],
        [wide(torch.int64, 3, 37, 301), 3, 1, False],  # Digits, in columns.
        [wide(torch.int8, 2, 700, 67), 9, -2, True],  # Transposed first.
        [wide(torch.int64, 2100, 5), 40, 0, True],
        [special[:, :3001].half(), 7, 1, False],  # Sieved.
        [special[:, :9000].reshape(3, 6000), 2, 0, True],  # Peeled, with positions apart and packed.
        [special[:, :9000].reshape(6000, 3).half(), 2, 1, False],
        [torch.randn(90, 5, 3).bfloat16(), 5, 1, True],
        [wide(torch.int16, 70, 1), 1, -1, False],
    ]
"""


def test_the_designer_sorts_any_axis_dtype_and_length(tmp_path):
    (tmp_path / "ranked.py").write_text(TASK)
    out = tmp_path / "out"

    done = cairn("generate", tmp_path / "ranked.py", "--no-tune", "--out", out)

    assert done.returncode == 0, done.stdout + done.stderr
    (task,) = json.loads((out / "summary.json").read_text())["tasks"]
    assert task["success"] and task["origin"] == "designer"
