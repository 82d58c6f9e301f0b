"""Model-written. Grey-scale dilation of float16 images whose channels come last."""

import ctypes
from collections.abc import Sequence
from typing import NamedTuple

import torch
from cann_bench.routines.basics import ask, divide_up
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

MOST_TAPS, MOST_EXTENT = 1024, 1024  # They keep the sizes of a plan within 32 bits.


class _Windows(NamedTuple):
    """Along one axis."""

    size: int
    taps: int
    stride: int
    rate: int
    outputs: int
    padding: int  # Before the first element.


def _windows(size: int, taps: int, stride: int, rate: int, pads: Sequence[int] | None) -> _Windows:
    """Without `pads`, the padding is SAME."""
    require(min(taps, stride, rate) > 0, "the filter's sides, the strides and the rates must be positive")
    extent = (taps - 1) * rate + 1
    require(extent <= MOST_EXTENT, f"a dilated filter may be {MOST_EXTENT} long")
    if pads is None:
        outputs = divide_up(size, stride)
        return _Windows(size, taps, stride, rate, outputs, max(0, (outputs - 1) * stride + extent - size) // 2)
    require(min(pads) >= 0 and extent <= size + sum(pads), "the filter must fit the padded image")
    return _Windows(size, taps, stride, rate, (size + sum(pads) - extent) // stride + 1, pads[0])


def dilation_2d(
    x: torch.Tensor,
    filter: torch.Tensor,
    strides: Sequence[int],
    rates: Sequence[int],
    padding_mode: str = "SAME",
    pads: Sequence[int] = (0, 0, 0, 0),  # Top, bottom, left and right. SAME ignores them.
    ceil_mode: bool = False,  # It has no effect in these two modes.
    data_format: str = "NHWC",
) -> torch.Tensor:
    require(padding_mode in ("SAME", "VALID"), "the padding must be SAME or VALID")
    require(data_format == "NHWC" and x.dim() == 4, "x must be NHWC")
    require(x.dtype == filter.dtype == torch.float16, "x and filter must be float16")
    require(filter.dim() == 3 and filter.shape[2] == x.shape[3], "filter must be [height, width, channels]")
    sides = (None, None) if padding_mode == "SAME" else (pads[:2], pads[2:])
    rows, columns = map(_windows, x.shape[1:3], filter.shape[:2], strides[1:3], rates[1:3], sides)
    y = x.new_empty(x.shape[0], rows.outputs, columns.outputs, x.shape[3])
    if y.numel() > 0:
        axes = (ctypes.c_int32 * 12)(*rows, *columns)
        fits = rows.taps * columns.taps <= MOST_TAPS and ask("dilation_2d_fits", ctypes.addressof(axes))
        require(fits, "one window of the filter does not fit UB")
        launch("dilation_2d_nhwc", x.contiguous(), filter.contiguous(), y, len(x), x.shape[3], ctypes.addressof(axes))
    return y
