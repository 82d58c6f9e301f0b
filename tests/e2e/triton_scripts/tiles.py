"""Applies a `@triton.jit` function to whole tensors, each loaded as one tile."""

import torch
import triton
import triton.language as tl


@triton.jit
def positions(shape: tl.constexpr, size: tl.constexpr):
    return tl.reshape(tl.arange(0, size), shape)


@triton.jit
def _apply(inputs, out, function: tl.constexpr, shapes: tl.constexpr, sizes: tl.constexpr, result: tl.constexpr):
    x = tl.load(inputs[0] + positions(shapes[0], sizes[0]))
    y = function(x) if len(inputs) == 1 else function(x, tl.load(inputs[1] + positions(shapes[1], sizes[1])))
    tl.static_assert(y.dtype == out.dtype.element_ty, f"the result is {y.dtype}")
    tl.static_assert(y.shape == result, f"the result has the shape {y.shape}")
    tl.store(out + tl.arange(0, y.numel), tl.ravel(y))


def expect(function, inputs, expected, **tolerances):
    """Checks the result's type, shape and values. Without tolerances, they must be equal."""
    out = torch.empty(expected.shape, dtype=expected.dtype, device="npu")
    shapes, sizes = [tuple(x.shape) for x in inputs], [x.numel() for x in inputs]
    _apply[(1,)](tuple(x.contiguous().npu() for x in inputs), out, function, shapes, sizes, tuple(expected.shape))
    name = f"{function.__name__} of {', '.join(str(x.dtype) for x in inputs)}"
    tolerances = {"rtol": 0, "atol": 0, **tolerances}
    torch.testing.assert_close(out.cpu(), expected, equal_nan=True, msg=lambda text: f"{name}: {text}", **tolerances)
