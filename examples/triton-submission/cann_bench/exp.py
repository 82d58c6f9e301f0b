"""y = base ^ (scale * x + shift), where a base that is not positive stands for e."""

import math

import torch
import triton
import triton.language as tl

from . import tiling
from .blocks import length_at, load_block, own_range, store_block


@triton.jit
def exp_kernel(x_ptr, y_ptr, slope, intercept, count, share, BLOCK: tl.constexpr):
    begin, end = own_range(count, share)
    for start in range(begin, end, BLOCK):
        length = length_at(start, end, BLOCK)
        x = load_block(x_ptr + start, length, BLOCK)
        store_block(y_ptr + start, length, tl.exp(x * slope + intercept), BLOCK)


def exp(x: torch.Tensor, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> torch.Tensor:
    x = x.contiguous()
    y = torch.empty_like(x)
    log_base = math.log(base) if base > 0 else 1.0
    block = tiling.block_length(x.device, live_tiles=6)
    grid, share = tiling.divide(x.device, x.numel(), block)
    exp_kernel[grid](x, y, scale * log_base, shift * log_base, x.numel(), share, BLOCK=block)
    return y
