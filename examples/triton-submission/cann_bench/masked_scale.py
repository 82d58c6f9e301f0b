"""y = x * mask * scale. The mask is a number to multiply by, and has a dtype of its own."""

import torch
import triton
import triton.language as tl

from . import tiling
from .blocks import length_at, load_block, own_range, store_block


@triton.jit
def masked_scale_kernel(x_ptr, mask_ptr, y_ptr, scale, count, share, IS_UINT8: tl.constexpr, BLOCK: tl.constexpr):
    begin, end = own_range(count, share)
    for start in range(begin, end, BLOCK):
        length = length_at(start, end, BLOCK)
        x = load_block(x_ptr + start, length, BLOCK)
        mask = load_block(mask_ptr + start, length, BLOCK)
        if IS_UINT8:
            mask = tl.where(mask < 0.0, mask + 256.0, mask)
        store_block(y_ptr + start, length, x * mask * scale, BLOCK)


def masked_scale(x: torch.Tensor, mask: torch.Tensor, scale: float = 1.0) -> torch.Tensor:
    if mask.shape != x.shape:
        raise ValueError(f"x has the shape {tuple(x.shape)}, but mask has {tuple(mask.shape)}")
    x, mask = x.contiguous(), mask.contiguous()
    is_uint8 = mask.dtype == torch.uint8
    if is_uint8:  # Ascend loads no uint8, so the kernel reads the same bytes as int8.
        mask = mask.view(torch.int8)
    y = torch.empty_like(x)
    block = tiling.block_length(x.device, live_tiles=8)
    grid, share = tiling.divide(x.device, x.numel(), block)
    masked_scale_kernel[grid](x, mask, y, float(scale), x.numel(), share, IS_UINT8=is_uint8, BLOCK=block)
    return y
