"""Brings tensors into the layouts that the kernels for pooling and resampling read."""

import math

import torch
from cann_bench.routines.basics import FLOATS, divide_up
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require


def channels_last(x: torch.Tensor, lanes: int) -> torch.Tensor:
    """[batch, channels, ...] as [batch, chunks, places, lanes], where a chunk is `lanes` of the channels.

    The lanes beyond the last channel are undefined.
    """
    require(x.dtype in FLOATS and x.dim() > 2 and x.numel() > 0, "x must be floats, as [batch, channels, ...]")
    require(0 < lanes <= 256 and lanes * x.element_size() % 32 == 0, "up to 256 lanes must fill blocks of 32 B")
    batch, channels, places = x.shape[0], x.shape[1], math.prod(x.shape[2:])
    require(places * x.element_size() < 2**32, "a channel must be smaller than 4 GiB")
    y = x.new_empty(batch, divide_up(channels, lanes), places, lanes)
    launch("staging_channels_last", x.contiguous(), y, batch, channels, places, lanes, x.element_size())
    return y
