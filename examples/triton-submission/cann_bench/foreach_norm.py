"""y[i] = (sum of |x[i]|^p)^(1 / p), for each member of a tensor list. p = inf gives the largest |x|.

As in PyTorch, the sum must fit float32. A launch for each member reduces each program's share to a partial result, and
one more launch combines those. So the result is the same on every run, which an atomic add would not give.
"""

import math

import torch
import triton
import triton.language as tl

from . import tiling
from .blocks import length_at, load_block, own_range

# Orders with a cheaper form than the general power.
FORMS = {1.0: "sum", 2.0: "squares", math.inf: "largest"}


@triton.jit
def accumulate(totals, x, p, FORM: tl.constexpr):
    if FORM == "largest":
        totals = tl.maximum(totals, tl.abs(x), propagate_nan=tl.PropagateNan.ALL)
    elif FORM == "sum":
        totals += tl.abs(x)
    elif FORM == "squares":
        totals += x * x
    else:
        totals += tl.exp(tl.log(tl.abs(x)) * p)
    return totals


@triton.jit
def combine(totals, FORM: tl.constexpr):
    total = tl.sum(totals, axis=0)
    if FORM == "largest":  # tl.max may skip a NaN. No term is negative, so the sum is NaN only if a term is.
        total = tl.where(total == total, tl.max(totals, axis=0), total)
    return total


@triton.jit
def norm_partials_kernel(
    x_ptr, partials_ptr, p, count, share, FORM: tl.constexpr, PADDING: tl.constexpr, BLOCK: tl.constexpr
):
    # One total for each lane: thousands of short sums stay accurate, where one long sum would not.
    totals = tl.zeros((BLOCK,), tl.float32)
    begin, end = own_range(count, share)
    for start in range(begin, end, BLOCK):
        x = load_block(x_ptr + start, length_at(start, end, BLOCK), BLOCK, PADDING)
        totals = accumulate(totals, x, p, FORM)
    tl.store(partials_ptr + tl.program_id(0), combine(totals, FORM))


@triton.jit
def norm_finish_kernel(partials_ptr, y_ptr, p, programs, members, share, FORM: tl.constexpr, BLOCK: tl.constexpr):
    begin, end = own_range(members, share)
    for member in range(begin, end):
        norm = combine(load_block(partials_ptr + member * programs, programs, BLOCK), FORM)
        if FORM == "squares":
            norm = tl.sqrt_rn(norm)
        elif FORM == "power":
            norm = tl.exp(tl.log(norm) / p)
        tl.store(y_ptr + member, norm.to(y_ptr.dtype.element_ty))


def foreach_norm(x: list[torch.Tensor], scalar: float) -> list[torch.Tensor]:
    p = float(scalar)
    if p in (0.0, -math.inf):
        raise ValueError(f"the order {p} is not supported")
    form = FORMS.get(p, "power")
    padding = math.inf if p < 0 else 0.0  # Its term is 0.
    device = x[0].device
    programs = tiling.describe(device).programs
    block = tiling.block_length(device, live_tiles=6)

    partials = torch.empty((len(x), programs), dtype=torch.float32, device=device)
    for member, row in zip(x, partials.unbind(), strict=True):
        share = tiling.divide_among_all(device, member.numel(), block)
        norm_partials_kernel[(programs,)](
            member.contiguous(), row, p, member.numel(), share, FORM=form, PADDING=padding, BLOCK=block
        )

    y = torch.empty(len(x), dtype=x[0].dtype, device=device)
    grid, share = tiling.divide(device, len(x), 1)
    norm_finish_kernel[grid](partials, y, p, programs, len(x), share, FORM=form, BLOCK=triton.next_power_of_2(programs))
    return list(y.unbind())
