"""Model-written. ROIAlign, from a copy of the feature maps whose channels come last."""

import math

import torch
from cann_bench.routines.staging import channels_last
from cann_bench.runtime.launch import DTYPES
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

ROW_FLOATS = 5632  # What UB has room for, of a row of the image,
TAP_FLOATS = 6400  # of the taps of a row of bins,
BIN_FLOATS = 3200  # and of the bins that are stored together.
MOST_LANES = 128


def roi_align(
    x: torch.Tensor,
    boxes: torch.Tensor,
    outputHeight: int,
    outputWidth: int,
    spatial_scale: float,
    sampling_ratio: int = -1,
    aligned: bool = False,
) -> torch.Tensor:
    require(x.dim() == 4 and boxes.dim() == 2 and boxes.shape[1] == 5, "x must be NCHW, and boxes [count, 5]")
    require({x.dtype, boxes.dtype} <= {torch.float16, torch.float32}, "x and boxes must be float16 or float32")
    batch, channels, height, width = x.shape
    y = x.new_empty(boxes.shape[0], channels, outputHeight, outputWidth)
    if y.numel() == 0:
        return y
    require(x.numel() > 0, "x cannot be empty")

    # How many of a bin's samples along the width are blended at once. Few boxes are wider than half the image.
    group = sampling_ratio if sampling_ratio > 0 else math.ceil(width / outputWidth / 2)
    unit = 32 // x.element_size()
    require(outputWidth * unit <= BIN_FLOATS, f"a box may have {BIN_FLOATS // unit} columns of bins")
    most = min(MOST_LANES, ROW_FLOATS // width, BIN_FLOATS // outputWidth)
    most = max(min(most, TAP_FLOATS // (2 * group * outputWidth)) // unit, 1) * unit
    lanes = math.ceil(channels / math.ceil(channels / most) / unit) * unit
    group = min(group, TAP_FLOATS // (2 * math.ceil(outputWidth * lanes / 64) * 64))
    strip, band = min(width, ROW_FLOATS // lanes), min(outputHeight, BIN_FLOATS // (outputWidth * lanes))

    tensors = channels_last(x, lanes), boxes.contiguous(), y
    sizes = batch, channels, height, width, boxes.shape[0], outputHeight, outputWidth
    options = float(spatial_scale), sampling_ratio, bool(aligned), lanes, strip, group, band
    launch("roi_align_boxes", *tensors, DTYPES[x.dtype], DTYPES[boxes.dtype], *sizes, *options)
    return y
