"""Adaptive pooling, resizing and grid sampling, on shapes that the suite lacks."""

import pytest
from conftest import cairn

pytestmark = pytest.mark.slow

TASK = """
import torch
import torch.nn.functional as F


class Model(torch.nn.Module):
    def forward(self, x, grid, rows, columns, mode, padding, align):
        sampled = F.grid_sample(x, grid, mode, padding, align)
        pooled = F.adaptive_avg_pool2d(x, (rows, columns)), F.adaptive_avg_pool1d(x[0], columns)
        resized = F.interpolate(x[None], (2, 7 * rows, columns), mode="trilinear", align_corners=align)
        return sampled, *pooled, resized, F.interpolate(x, (rows, 40))


def case(shape, points, dtype, *settings):
    seeded = torch.Generator().manual_seed(sum(shape))
    x = torch.rand(shape, generator=seeded) + 1
    grid = torch.randint(-96, 97, (shape[0], *points, 2), generator=seeded) / 64
    return [x.to(dtype), grid.to(dtype), *settings]


def get_input_groups():
    return [
        case((2, 3, 1, 1), (1, 1), torch.float32, 2, 3, "bilinear", "border", True),
        case((1, 5, 9, 511), (3, 7), torch.bfloat16, 2, 509, "nearest", "zeros", False),
        case((1, 3, 3, 512), (2, 1), torch.float16, 2, 1, "nearest", "border", False),
        case((1, 2, 700, 90), (9, 5), torch.float32, 3, 90, "bilinear", "zeros", False),
        case((1, 2, 1, 50000), (5, 5), torch.float32, 1, 7, "bilinear", "reflection", True),
    ]
"""


def test_edge_shapes_agree_with_pytorch(tmp_path):
    task = tmp_path / "resample.py"
    task.write_text(TASK)
    done = cairn("generate", task, "--no-tune", "--size", "full", "--out", tmp_path / "out")
    assert done.returncode == 0, done.stdout + done.stderr
    (sketch,) = (tmp_path / "out" / "submission").rglob("*.sketch")
    for routine in ("sample_grid", "adaptive_average", "resize_axes"):
        assert f"{routine}(" in sketch.read_text()
