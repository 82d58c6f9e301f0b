"""The grouped product and the mover of segments, called by a sketch, on shapes that the suite lacks."""

import pytest
from conftest import cairn

pytestmark = pytest.mark.slow

TASK = """
import itertools

import torch

# dtype, the rows of each group, k, n, the shape of the counts, the rows that they count, and their length
CASES = [
    (torch.float16, [0, 1, 0], 1, 1, (1, 1), 1, 1),
    (torch.float16, [2, 0, 1] * 30, 19, 300, (128, 128), 300, 3),  # More groups than a launch has; the most counts.
    (torch.bfloat16, [130, 17], 40, 1, (2, 67), 5, 40001),  # Rows that are longer than a stage.
    (torch.float32, [3, 1], 3001, 17, (3, 2), 120000, 1),  # Cores share k, and their stages come round again.
]


class Model(torch.nn.Module):
    def forward(self, x, weight, bias, ends, rows, counts, scales):
        groups = enumerate(itertools.pairwise([0, *ends]))
        y = torch.cat([x[begin:end].double() @ weight[g].double() + bias[g] for g, (begin, end) in groups])
        source = torch.arange(counts.shape[1]).repeat(len(counts)).repeat_interleave(counts.flatten())
        source = source.argsort(stable=True)
        return y.to(x.dtype), x @ weight[0], rows[source], scales[source], source.int(), counts.sum(0)


def get_input_groups():
    torch.manual_seed(0)
    cases = []
    for dtype, sizes, k, n, shape, total, length in CASES:
        factors = torch.rand(sum(sizes), k), torch.rand(len(sizes), k, n), torch.rand(len(sizes), n)
        segments = shape[0] * shape[1]
        counts = torch.randint(segments, (total,)).bincount(minlength=segments).view(shape)
        moved = [torch.rand(total, length).to(dtype), counts, torch.rand(total)]
        cases.append([*(each.to(dtype) for each in factors), list(itertools.accumulate(sizes)), *moved])
    return cases
"""

SKETCH = """
sketch 1

func groups(x: tensor, weight: tensor, bias: tensor, ends: ints, rows: tensor, counts: tensor, scales: tensor) {
  y = grouped_product(x, weight, bias, ends)
  first = empty(shape(y), dtype(x))
  launch multiply(x, take(weight, 0, 0), first)
  moved = transpose_segments(rows, counts, scales)
  return y, first, moved[0], moved[1], moved[2], moved[3]
}

kernel multiply(in x: f32[m, k], in weight: f32[k, n], out y: f32[m, n]) over m, n {
  y = matmul(x, weight)
}
"""

MODEL = """
import torch
from cann_bench import groups


class ModelNew(torch.nn.Module):
    def forward(self, x, weight, bias, ends, rows, counts, scales):
        return groups(x, weight, bias, ends, rows, counts, scales)
"""


def test_edge_shapes_match_pytorch(tmp_path):
    task, mine = tmp_path / "groups.py", tmp_path / "mine"
    task.write_text(TASK)
    mine.mkdir()
    (mine / "kernel.sketch").write_text(SKETCH)
    (mine / "kernel.py").write_text(MODEL)
    done = cairn("generate", task, "--from", mine, "--no-tune", "--out", tmp_path / "out")
    assert done.returncode == 0, done.stdout + done.stderr
