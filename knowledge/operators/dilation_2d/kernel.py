"""Model-written. Grey-scale dilation of float16 images whose channels come last."""

from collections.abc import Sequence

import torch
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

MOST_TAPS, MOST_RATE = 128, 8


def _axis(size: int, taps: int, stride: int, rate: int, is_same: bool) -> tuple[int, ...]:
    """The arguments, with the number of outputs and the padding before them."""
    require(taps > 0 and stride > 0 and 0 < rate <= MOST_RATE, f"rates go up to {MOST_RATE}, and all sizes from 1")
    extent = (taps - 1) * rate + 1
    require(is_same or extent <= size, "the filter must fit the image")
    outputs = -(-size // stride) if is_same else (size - extent) // stride + 1
    return size, taps, stride, rate, outputs, max(0, (outputs - 1) * stride + extent - size) // 2


def dilation_2d(
    x: torch.Tensor,
    filter: torch.Tensor,
    strides: Sequence[int],
    rates: Sequence[int],
    padding_mode: str = "SAME",
    pads: Sequence[int] = (0, 0, 0, 0),
    ceil_mode: bool = False,  # It has no effect in these two modes.
    data_format: str = "NHWC",
) -> torch.Tensor:
    require(padding_mode in ("SAME", "VALID") and not any(pads), "the padding must be SAME or VALID, with no pads")
    require(data_format == "NHWC" and x.dim() == 4, "x must be NHWC")
    require(x.dtype == filter.dtype == torch.float16, "x and filter must be float16")
    require(filter.dim() == 3 and filter.shape[2] == x.shape[3], "filter must be [height, width, channels]")
    require(filter.shape[0] * filter.shape[1] <= MOST_TAPS, f"filter may have {MOST_TAPS} taps")
    rows, columns = (
        _axis(x.shape[a], filter.shape[a - 1], strides[a], rates[a], padding_mode == "SAME") for a in (1, 2)
    )
    y = x.new_empty(x.shape[0], rows[4], columns[4], x.shape[3])
    if y.numel() > 0:
        launch("dilation_2d_nhwc", x.contiguous(), filter.contiguous(), y, x.shape[0], x.shape[3], *rows, *columns)
    return y
