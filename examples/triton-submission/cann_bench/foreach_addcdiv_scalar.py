"""y[i] = x1[i] + x2[i] / x3[i] * scalar, for each position i of three tensor lists."""

import torch
import triton
import triton.language as tl

from . import tiling
from .blocks import length_at, load_block, own_range, store_block


@triton.jit
def addcdiv_kernel(addend_ptr, dividend_ptr, divisor_ptr, y_ptr, scalar, count, share, BLOCK: tl.constexpr):
    begin, end = own_range(count, share)
    for start in range(begin, end, BLOCK):
        length = length_at(start, end, BLOCK)
        addend = load_block(addend_ptr + start, length, BLOCK)
        dividend = load_block(dividend_ptr + start, length, BLOCK)
        divisor = load_block(divisor_ptr + start, length, BLOCK, PADDING=1)
        # The sum may cancel, which would magnify the error of a GPU's `/`.
        store_block(y_ptr + start, length, addend + tl.div_rn(dividend, divisor) * scalar, BLOCK)


def addcdiv(addend: torch.Tensor, dividend: torch.Tensor, divisor: torch.Tensor, scalar: float) -> torch.Tensor:
    if not addend.shape == dividend.shape == divisor.shape:
        raise ValueError("the members at one position of x1, x2 and x3 must have one shape")
    addend, dividend, divisor = addend.contiguous(), dividend.contiguous(), divisor.contiguous()
    y = torch.empty_like(addend)
    block = tiling.block_length(y.device, live_tiles=10)
    grid, share = tiling.divide(y.device, y.numel(), block)
    addcdiv_kernel[grid](addend, dividend, divisor, y, scalar, y.numel(), share, BLOCK=block)
    return y


def foreach_addcdiv_scalar(
    x1: list[torch.Tensor], x2: list[torch.Tensor], x3: list[torch.Tensor], scalar: float
) -> list[torch.Tensor]:
    return [addcdiv(*members, float(scalar)) for members in zip(x1, x2, x3, strict=True)]
