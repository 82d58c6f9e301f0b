"""Work of a known size, whose measured time gives a device's peak rates."""

from collections.abc import Callable
from functools import partial

import torch

from .device import Device

MOST_STREAMED_BYTES = 1 << 30
MATRIX_SIDES = {"narrow_product": (torch.float16, 8192), "wide_product": (torch.float32, 4096)}


def make_probe(device: Device, name: str) -> tuple[Callable[[], object], int]:
    """The work, and its size in bytes or in floating-point operations."""
    if name in MATRIX_SIDES:
        dtype, side = MATRIX_SIDES[name]
        matrix = torch.randn(side, side, dtype=dtype, device=device.place)  # Zeros would run faster.
        return partial(torch.mm, matrix, matrix), 2 * side**3
    data = torch.rand(min(MOST_STREAMED_BYTES, device.properties.total_memory // 8) // 4, device=device.place)
    return (data.clone, 2 * data.nbytes) if name == "copy" else (data.amax, data.nbytes)
