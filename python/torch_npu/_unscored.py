"""What scripts use to check and time their kernels. It exists under `cairn run`, and never where a kernel is scored."""

import functools
import importlib
import os
from typing import Any

import torch

# Read as the package loads, before any code of a submission runs.
IS_ON = os.environ.get("CAIRN_CPU_FALLBACK") == "1"

_OPERATORS = ("npu_fusion_attention", "npu_rms_norm", "npu_swiglu")


def has(name: str) -> bool:
    return IS_ON and (name == "profiler" or name in _OPERATORS)


def get(name: str) -> object:
    if name == "profiler":
        return importlib.import_module(f"{__package__}.profiler")
    return getattr(importlib.import_module(f"{__package__}._references"), name)


def _in_float32(operator: Any, *arguments: Any, **keywords: Any) -> Any:
    model = arguments[0]
    is_narrow = model.dtype in (torch.float16, torch.bfloat16)

    def to_host(value: Any) -> Any:
        if not isinstance(value, torch.Tensor):
            return value
        return value.cpu().float() if is_narrow and value.dtype == model.dtype else value.cpu()

    def to_device(value: torch.Tensor) -> torch.Tensor:
        return (value.to(model.dtype) if is_narrow else value).to(model.device)

    result = operator(*map(to_host, arguments), **keywords)
    return tuple(map(to_device, result)) if isinstance(result, tuple) else to_device(result)


def widen_references() -> Any:
    """Returns the registration, which lasts while it is held.

    With 16-bit floats, PyTorch's CPU kernels for these operators round their statistics, or are very slow. A script
    that compares a kernel with them expects float32 inside, as on a device.
    """
    library = torch.library.Library("aten", "IMPL")
    for name in ("native_layer_norm", "native_group_norm", "mm", "bmm", "addmm") if IS_ON else ():
        library.impl(name, functools.partial(_in_float32, getattr(torch.ops.aten, name).default), "PrivateUse1")
    return library
