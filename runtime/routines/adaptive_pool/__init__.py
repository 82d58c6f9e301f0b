"""Adaptive average pooling."""

import math
from collections.abc import Sequence

import torch
from cann_bench.routines.basics import FLOATS
from cann_bench.runtime.launch import DTYPES
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

_MOST_ROWS, _MOST_COLUMNS = 1024, 512


def adaptive_average(x: torch.Tensor, sizes: Sequence[int], dtype: torch.dtype) -> torch.Tensor:
    """Pools the last one to three axes to `sizes`, as `adaptive_avg_pool3d` does."""
    count = len(sizes)
    require(1 <= count <= min(3, x.dim()), "sizes must be those of the last 1 to 3 axes")
    require(x.dtype in FLOATS and dtype in FLOATS, "x and the result must be floats")
    old, new = ([1] * (3 - count) + list(axes) for axes in (x.shape[-count:], sizes))
    require(min(old) > 0, "a pooled axis cannot be empty")
    require(max(old[2], new[2]) <= _MOST_COLUMNS, f"the last axis may have {_MOST_COLUMNS} elements")
    require(max(old[1], new[1]) <= _MOST_ROWS, f"the last axis but one may have {_MOST_ROWS} elements")
    y = x.new_empty([*x.shape[:-count], *sizes], dtype=dtype)
    if y.numel() > 0:
        planes = math.prod(x.shape[:-count])
        launch("adaptive_pool_average", x.contiguous(), y, DTYPES[x.dtype], DTYPES[dtype], planes, *old, *new)
    return y
