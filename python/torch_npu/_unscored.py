"""What scripts use to check and time their kernels. It exists under `cairn run`, and never where a kernel is scored."""

import importlib
import os

# Read as the package loads, before any code of a submission runs.
IS_ON = os.environ.get("CAIRN_CPU_FALLBACK") == "1"

_OPERATORS = ("npu_fusion_attention", "npu_rms_norm", "npu_swiglu")


def has(name: str) -> bool:
    return IS_ON and (name == "profiler" or name in _OPERATORS)


def get(name: str) -> object:
    if name == "profiler":
        return importlib.import_module(f"{__package__}.profiler")
    return getattr(importlib.import_module(f"{__package__}._references"), name)
