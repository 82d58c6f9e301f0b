"""Linear and nearest interpolation."""

import math
from collections.abc import Sequence

import torch
from cann_bench.routines.basics import FLOATS
from cann_bench.runtime.launch import DTYPES
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

_MOST_PLACES = 2**21  # Along an axis. Places are computed as floats.
_OFFSETS = {"linear": 0.5, "nearest": 0.0, "nearest-exact": 0.5}

Axis = tuple[int, int, float, float, float, int]  # As ResizedAxis in plan.h.


def resize_axes(
    x: torch.Tensor, sizes: Sequence[int], steps: Sequence[float], mode: str, align_corners: bool, dtype: torch.dtype
) -> torch.Tensor:
    """Resizes the last one to three axes, as `interpolate` does.

    A step is the distance in x between neighbours of the result. With `align_corners` it follows from the sizes.
    """
    count = len(sizes)
    require(1 <= count <= min(3, x.dim()) and len(steps) == count, "sizes and steps must be those of 1 to 3 axes")
    require(mode in _OFFSETS, f"the mode must be linear, nearest or nearest-exact, not {mode}")
    require(mode == "linear" or not align_corners, "only linear interpolation aligns corners")
    require(dtype in FLOATS, f"the result must be floats, not {dtype}")
    old = x.shape[-count:]
    require(min(*old, *sizes) > 0, "a resized axis cannot be empty")
    longest = max(*old, *sizes, math.prod(old[1:]) if count == 3 else 0)
    require(longest <= _MOST_PLACES, f"an axis or a volume's slice has {longest} elements, and may have {_MOST_PLACES}")
    for size, new, step in zip(old, sizes, steps, strict=True):
        require(0 <= step * (new - 1) <= size, f"{new} places that are {step} apart do not fit an axis of {size}")
    y = x.new_empty([*x.shape[:-count], *sizes], dtype=dtype)
    if y.numel() == 0:
        return y

    axes = [_axis(*axis, mode, align_corners) for axis in zip(old, sizes, steps, strict=True)]
    x = (x if x.dtype in FLOATS else x.to(torch.float32)).contiguous()
    if count == 3:
        slices = x.new_empty([*y.shape[:-2], *old[1:]], dtype=torch.float32 if mode == "linear" else x.dtype)
        _resize_planes(x, slices, axes.pop(0), _unchanged(old[1] * old[2]))
        x = slices
    _resize_planes(x, y, axes[0] if count > 1 else _unchanged(1), axes[-1])
    return y


def _axis(size: int, resized: int, step: float, mode: str, align_corners: bool) -> Axis:
    if align_corners:
        return size, resized, (size - 1) / max(resized - 1, 1), 0.0, 0.0, 2
    shift, taps = (0.5, 2) if mode == "linear" else (0.0, 1)
    return size, resized, float(step), _OFFSETS[mode], shift, taps


def _unchanged(size: int) -> Axis:
    return size, size, 1.0, 0.0, 0.0, 1


def _resize_planes(x: torch.Tensor, y: torch.Tensor, height: Axis, width: Axis) -> None:
    planes = x.numel() // (height[0] * width[0])
    launch("resize_planes", x, y, DTYPES[x.dtype], DTYPES[y.dtype], planes, *height, *width)
