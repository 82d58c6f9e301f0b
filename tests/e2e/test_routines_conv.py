"""The convolution routines, through the designer, on shapes that the suite lacks."""

import pytest
from conftest import cairn

pytestmark = pytest.mark.slow

TASK = """
import torch
import torch.nn.functional as F

# dtype, x, outputs, taps, stride, padding, dilation, groups
CASES = [
    (torch.float32, (2, 10, 5, 7), 34, (2, 3), (1, 2), (1, 0), (2, 1), 2),  # Groups that fill no block.
    (torch.float16, (1, 9, 4, 2500), 9, (3, 2), (1, 3), (1, 1), (1, 2), 9),  # Depthwise, with rows longer than UB.
    (torch.bfloat16, (1, 6, 3, 60), 18, (1, 2), (4, 5), (5, 9), (1, 1), 6),  # Windows that hold only padding.
    (torch.float16, (1, 17, 11, 11), 1, (11, 11), (1, 1), (0, 0), (1, 1), 1),  # The largest filter, and one result.
    (torch.float16, (1, 4, 290, 9), 6, (3, 2), (2, 1), (3, 0), (140, 1), 2),  # The gradient's rows become channels.
]


class Model(torch.nn.Module):
    def forward(self, x, weight, bias, grad, stride, padding, dilation, groups):
        volume = [stride[0], 1, stride[1]], [padding[0], 0, padding[1]], [dilation[0], 1, dilation[1]]
        return (
            F.conv2d(x, weight, bias, stride, padding, dilation, groups),
            F.conv1d(x[0, :, 0], weight[:, :, 0], padding="same", groups=groups),
            F.conv3d(x[:, :, :, None], weight[:, :, :, None], bias, *volume, groups),
            F.conv_transpose2d(grad, weight, None, stride, padding, 0, groups, dilation),
            torch.nn.grad.conv2d_weight(x, weight.shape, grad, stride, padding, dilation, groups),
        )


def get_input_groups():
    torch.manual_seed(0)
    cases = []
    for dtype, shape, outputs, taps, *settings in CASES:
        x, weight, bias = torch.rand(shape), torch.rand(outputs, shape[1] // settings[-1], *taps), torch.rand(outputs)
        grad = torch.rand_like(F.conv2d(x, weight, bias, *settings))
        cases.append([tensor.to(dtype) for tensor in (x, weight, bias, grad)] + settings)
    return cases
"""


def test_edge_shapes_match_pytorch(tmp_path):
    (tmp_path / "convolutions.py").write_text(TASK)
    done = cairn("generate", tmp_path / "convolutions.py", "--no-tune", "--out", tmp_path / "out")
    assert done.returncode == 0, done.stdout + done.stderr
    sketch = next((tmp_path / "out" / "submission" / "sketches").iterdir()).read_text()
    assert "convolve(" in sketch and "filter_gradient(" in sketch and "matmul" not in sketch
