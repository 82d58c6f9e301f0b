"""Times three Triton kernels with blocks of 1,024 elements, and prints the seconds as JSON. See triton_speed.py."""

import json
import statistics
import sys
import time
from collections.abc import Callable

import torch
import triton
import triton.language as tl

DEVICE = sys.argv[1]
BLOCK = 1024
SIDE = 32  # Of a square block.
ROWS = 2048
MATRIX = 256


@triton.jit
def sigmoid_kernel(x, y, count, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < count
    tl.store(y + offsets, 1 / (1 + tl.exp(-tl.load(x + offsets, mask=inside))), mask=inside)


@triton.jit
def softmax_kernel(x, y, width, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    offsets = tl.program_id(0) * width + columns
    row = tl.load(x + offsets, mask=columns < width, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, axis=0))
    tl.store(y + offsets, powers / tl.sum(powers, axis=0), mask=columns < width)


@triton.jit
def matmul_kernel(a, b, c, size: tl.constexpr, SIDE: tl.constexpr):
    rows = tl.program_id(0) * SIDE + tl.arange(0, SIDE)[:, None]
    columns = tl.program_id(1) * SIDE + tl.arange(0, SIDE)[None, :]
    sums = tl.zeros((SIDE, SIDE), tl.float32)
    for first in range(0, size, SIDE):
        depths = first + tl.arange(0, SIDE)
        left = tl.load(a + rows * size + depths[None, :], mask=(rows < size) & (depths[None, :] < size), other=0.0)
        right = tl.load(
            b + depths[:, None] * size + columns, mask=(depths[:, None] < size) & (columns < size), other=0.0
        )
        sums = tl.dot(left, right, sums)
    tl.store(c + rows * size + columns, sums, mask=(rows < size) & (columns < size))


def median_seconds(launch: Callable[[torch.Tensor], object], expected: torch.Tensor) -> float:
    """The first launch compiles, and is not counted. Each has a new output, as a real call does."""
    samples: list[float] = []
    while len(samples) < 4 or sum(samples) < 1:
        start = time.perf_counter()
        output = torch.empty_like(expected, device=DEVICE)
        launch(output)
        samples.append(time.perf_counter() - start)
    torch.testing.assert_close(output.cpu(), expected, rtol=1e-4, atol=1e-4)
    return statistics.median(samples[1:])


def main() -> None:
    torch.manual_seed(0)
    rows = torch.randn(ROWS, BLOCK - 24)
    left, right = torch.randn(2, MATRIX, MATRIX).half()
    x, a, b = rows.to(DEVICE), left.to(DEVICE), right.to(DEVICE)
    blocks, squares = triton.cdiv(x.numel(), BLOCK), MATRIX // SIDE
    seconds = {
        "sigmoid": median_seconds(lambda y: sigmoid_kernel[(blocks,)](x, y, x.numel(), BLOCK), rows.sigmoid()),
        "softmax": median_seconds(lambda y: softmax_kernel[(ROWS,)](x, y, x.shape[1], BLOCK), rows.softmax(1)),
        "matmul": median_seconds(
            lambda c: matmul_kernel[(squares, squares)](a, b, c, MATRIX, SIDE), left.float() @ right.float()
        ),
    }
    print(json.dumps(seconds))


main()
