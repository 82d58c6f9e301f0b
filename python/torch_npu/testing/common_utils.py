"""Inputs for operators' own tests, on the host and on the device."""

import unittest
from collections.abc import Callable, Sequence
from typing import Any

import numpy
import torch

_PLAIN_FORMATS = (-1, 0, 2)  # Unstated, NCHW and ND.


def get_npu_device() -> str:
    return "npu:0"


def set_npu_device() -> str:
    return get_npu_device()


def create_common_tensor(
    item: Sequence[Any], minValue: float, maxValue: float, device: str | None = None
) -> tuple[torch.Tensor, torch.Tensor]:
    """`item` is a NumPy dtype, a format and a shape."""
    dtype, npu_format, shape = item[:3]
    if npu_format not in _PLAIN_FORMATS:
        raise NotImplementedError(f"not supported by Cairn: tensors of format {npu_format}")
    values = torch.from_numpy(numpy.random.uniform(minValue, maxValue, shape).astype(dtype))
    return values, values.to(device or get_npu_device())


def SupportedDevices(supported_devices: Sequence[str]) -> Callable[[Any], Any]:
    """Skips a test unless the chip's name starts with one of these."""
    name = torch.npu.get_device_name(0)
    return unittest.skipUnless(name.startswith(tuple(supported_devices)), f"it is not for {name}")
