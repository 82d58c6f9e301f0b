"""Sampling of images and volumes at the points of a grid."""

import ctypes
import math
from collections.abc import Sequence

import torch
from cann_bench.routines.basics import FLOATS
from cann_bench.routines.staging import channels_last
from cann_bench.runtime.launch import DTYPES, library, stream
from cann_bench.runtime.views import require

_SIDES = {"nearest": 1, "bilinear": 2}
_PADDINGS = ("zeros", "border", "reflection")
_MOST_LANES = 64


def sample_grid(
    x: torch.Tensor, grid: torch.Tensor, mode: str, padding: str, align_corners: bool, dtype: torch.dtype
) -> torch.Tensor:
    """As `grid_sample`. A coordinate that is NaN gives 0."""
    axes = x.dim() - 2
    require(axes in (2, 3) and grid.dim() == x.dim(), "x and grid must both have 4 axes, or both 5")
    require(grid.shape[0] == x.shape[0] and grid.shape[-1] == axes, f"grid must be [{x.shape[0]}, ..., {axes}]")
    require(mode in _SIDES, f"the mode must be nearest or bilinear, not {mode}")
    require(padding in _PADDINGS, f"the padding must be zeros, border or reflection, not {padding}")
    require(all(one in FLOATS for one in (x.dtype, grid.dtype, dtype)), "x, grid and the result must be floats")
    batch, channels, *sizes = x.shape
    require(0 < math.prod(sizes) < 2**29 and max(sizes) < 2**23, "an image is empty or too large")
    y = x.new_empty([batch, channels, *grid.shape[1:-1]], dtype=dtype)
    points = math.prod(y.shape[2:])
    require(points < 2**30, "a grid has too many points")
    if y.numel() == 0:
        return y

    unit = 32 // min(x.element_size(), y.element_size())
    lanes = math.ceil(channels / math.ceil(channels / _MOST_LANES) / unit) * unit
    x, grid = x.contiguous(), grid.contiguous()
    words = [DTYPES[tensor.dtype] for tensor in (x, grid, y)]
    words += [batch, channels, lanes, points, axes, *[1, *sizes][-3:]]
    words += [_SIDES[mode], _PADDINGS.index(padding), bool(align_corners)]
    if not _request("grid_sample_by_channels", (x, grid, y), words):
        _request("grid_sample_by_points", (channels_last(x, lanes), grid, y), words)
    return y


def _request(symbol: str, tensors: Sequence[torch.Tensor], words: list[int]) -> bool:
    """Passes a Request of sample.asc. True if a kernel was launched."""
    words = [tensor.data_ptr() for tensor in tensors] + words
    launcher = getattr(library(), symbol)
    launcher.restype = ctypes.c_int64
    return bool(launcher((ctypes.c_uint64 * len(words))(*words), ctypes.c_void_p(stream())))
