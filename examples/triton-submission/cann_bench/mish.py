"""y = x * tanh(ln(1 + exp(x)))"""

import torch
import triton
import triton.language as tl

from . import tiling
from .blocks import at_most, length_at, load_block, own_range, store_block


@triton.jit
def mish_tile(x):
    """With e = exp(x) and n = e * (e + 2), tanh(ln(1 + e)) is n / (n + 2). Nothing cancels, however small e is."""
    e = tl.exp(at_most(x, 20.0))  # From here on the ratio rounds to 1, and further on n would overflow.
    n = e * (e + 2.0)
    return x * at_most(n / (n + 2.0), 1.0)  # A GPU's `/` may give just over 1, and x may be the largest float32.


@triton.jit
def mish_kernel(x_ptr, y_ptr, count, share, BLOCK: tl.constexpr):
    begin, end = own_range(count, share)
    for start in range(begin, end, BLOCK):
        length = length_at(start, end, BLOCK)
        x = load_block(x_ptr + start, length, BLOCK)
        store_block(y_ptr + start, length, mish_tile(x), BLOCK)


def mish(x: torch.Tensor) -> torch.Tensor:
    x = x.contiguous()
    y = torch.empty_like(x)
    block = tiling.block_length(x.device, live_tiles=8)
    grid, share = tiling.divide(x.device, x.numel(), block)
    mish_kernel[grid](x, y, x.numel(), share, BLOCK=block)
    return y
