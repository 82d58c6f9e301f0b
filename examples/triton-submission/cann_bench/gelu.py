"""y = x * (1 + erf(x / sqrt(2))) / 2, or its approximation with tanh.

Neither is computed as it is written: for negative x, 1 + erf and 1 + tanh cancel and leave no correct digits.
"""

import torch
import triton
import triton.language as tl

from . import tiling
from .blocks import at_most, length_at, load_block, own_range, store_block


@triton.jit
def gelu_exact_tile(x):
    """With a = |x|, y = max(x, 0) - a * Q(a), where Q is the upper tail of the normal distribution.

    In turn a * Q(a) = exp(-a^2 / 2) * s * P(s) with s = a / (a + 3.25). P is a minimax fit on 0 <= a <= 14, with a
    relative error of 4e-6. Beyond that the exponential is 0 in float32.
    """
    a = tl.abs(at_most(x, 14.0))  # Keeps x = inf from making s = inf / inf.
    s = a / (a + 3.25)
    fit = ((((0.24535628 * s - 0.6074032) * s - 0.044872) * s + 1.7700006) * s - 2.5883143) * s + 1.6249971
    tail = fit * s * tl.exp(-0.5 * a * a)
    return tl.maximum(x, 0.0, propagate_nan=tl.PropagateNan.ALL) - tail


@triton.jit
def gelu_tanh_tile(x):
    """With u = sqrt(2 / pi) * (x + 0.044715 * x^3), y = x * (1 + tanh(u)) / 2 = x / (1 + exp(-2 * u))."""
    linear: tl.constexpr = -2.0 * 0.7978845608
    return x / (1.0 + tl.exp(x * (x * x * (linear * 0.044715) + linear)))


@triton.jit
def gelu_kernel(x_ptr, y_ptr, count, share, USE_TANH: tl.constexpr, BLOCK: tl.constexpr):
    begin, end = own_range(count, share)
    for start in range(begin, end, BLOCK):
        length = length_at(start, end, BLOCK)
        x = load_block(x_ptr + start, length, BLOCK)
        y = gelu_tanh_tile(x) if USE_TANH else gelu_exact_tile(x)
        store_block(y_ptr + start, length, y, BLOCK)


def gelu(x: torch.Tensor, approximate: str = "none") -> torch.Tensor:
    if approximate not in ("none", "tanh"):
        raise ValueError(f"approximate must be 'none' or 'tanh', not {approximate!r}")
    x = x.contiguous()
    y = torch.empty_like(x)
    block = tiling.block_length(x.device, live_tiles=10)
    grid, share = tiling.divide(x.device, x.numel(), block)
    gelu_kernel[grid](x, y, x.numel(), share, USE_TANH=approximate == "tanh", BLOCK=block)
    return y
