"""Model-written. The bounds and masks become a subscript, which gives a view, and the sketch copies that."""

from types import EllipsisType

import torch
from cann_bench.copy_of_slice import copy_of_slice


def strided_slice(
    x: torch.Tensor,
    begin: list[int],
    end: list[int],
    strides: list[int],
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    shrink_axis_mask: int = 0,
    new_axis_mask: int = 0,
) -> torch.Tensor:
    if not len(begin) == len(end) == len(strides):
        raise ValueError("begin, end and strides must have one length")

    def entry(at: int) -> slice | int | EllipsisType | None:
        bit = 1 << at
        if new_axis_mask & bit:
            return None
        if ellipsis_mask & bit:
            return ...
        start = 0 if begin_mask & bit else begin[at]
        if shrink_axis_mask & bit:
            return start
        if strides[at] < 1:
            raise ValueError(f"a stride must be at least 1, and is {strides[at]}")
        return slice(start, None if end_mask & bit else end[at], strides[at])

    return copy_of_slice(x[tuple(map(entry, range(len(begin))))])
