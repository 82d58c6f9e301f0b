"""y = 1 / (1 + exp(-x))"""

import torch
import triton
import triton.language as tl

from . import tiling
from .blocks import length_at, load_block, own_range, store_block


@triton.jit
def sigmoid_kernel(x_ptr, y_ptr, count, share, BLOCK: tl.constexpr):
    begin, end = own_range(count, share)
    for start in range(begin, end, BLOCK):
        length = length_at(start, end, BLOCK)
        x = load_block(x_ptr + start, length, BLOCK)
        store_block(y_ptr + start, length, 1.0 / (1.0 + tl.exp(-x)), BLOCK)


def sigmoid(x: torch.Tensor) -> torch.Tensor:
    x = x.contiguous()
    y = torch.empty_like(x)
    block = tiling.block_length(x.device, live_tiles=6)
    grid, share = tiling.divide(x.device, x.numel(), block)
    sigmoid_kernel[grid](x, y, x.numel(), share, BLOCK=block)
    return y
