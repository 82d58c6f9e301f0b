"""The places of maxima and minima."""

import ctypes
import functools
import math

import torch
from cann_bench.routines.basics import ask
from cann_bench.runtime.launch import DTYPES
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

_MOST_ELEMENTS = 2**31 - 2**25  # In a line. Places stay below kNowhere of contest.h.
_PLAN_BYTES = 256


def find_extreme(x: torch.Tensor, axis: int | None, largest: bool) -> torch.Tensor:
    """As `argmax` or `argmin` with `keepdim`: the first extreme of each line, or its first NaN. No axis means all."""
    require(x.dtype in DTYPES, f"a tensor of {x.dtype} cannot be searched")
    if axis is None or x.dim() == 0:
        require(axis in (None, 0, -1), f"a tensor of rank 0 has no axis {axis}")
        outer, length, inner, shape = 1, x.numel(), 1, [1] * x.dim()
    else:
        require(-x.dim() <= axis < x.dim(), f"a tensor of rank {x.dim()} has no axis {axis}")
        before, after = x.shape[: axis % x.dim()], x.shape[axis % x.dim() + 1 :]
        outer, length, inner, shape = math.prod(before), x.shape[axis], math.prod(after), [*before, 1, *after]
    require(0 < length <= _MOST_ELEMENTS, f"a line has {length} elements, and must have 1 to {_MOST_ELEMENTS}")
    places = x.new_empty(shape, dtype=torch.int64)
    if places.numel() > 0:
        plan, words = _plan(x.dtype, outer, length, inner)
        workspace = x.new_empty(words, dtype=torch.int32) if words else None
        launch("extremes_find", ctypes.addressof(plan), x.contiguous(), places, workspace, bool(largest))
    return places


@functools.lru_cache(maxsize=1024)
def _plan(dtype: torch.dtype, *sizes: int) -> tuple[ctypes.Array[ctypes.c_int64], int]:
    """A SearchPlan, and the words of its workspace. Choosing it takes longer than a launch."""
    plan = (ctypes.c_int64 * (_PLAN_BYTES // 8))()
    return plan, ask("extremes_plan", ctypes.addressof(plan), DTYPES[dtype], *sizes)
