"""Cairn's stand-in for Triton-Ascend: kernels are compiled by `cairn.triton`, and run on the emulated `npu`.

It is on the path only in Cairn's workers for the `emu` target, under `cairn run`, and after `cairn env`.
"""

from typing import Any

from . import _find_cairn  # isort: split

from cairn.triton.arguments import MockTensor, TensorWrapper
from cairn.triton.autotuner import Config, autotune
from cairn.triton.errors import CompilationError, OutOfResources, TritonError
from cairn.triton.launcher import JITFunction, KernelInterface, heuristics, jit
from cairn.triton.source import ConstexprFunction as constexpr_function
from cairn.triton.values import plain

from . import backends, compiler, language, runtime, testing, tools
from ._missing import missing_attributes

__version__ = "3.5.0"
__getattr__ = missing_attributes(__name__)

reinterpret = TensorWrapper


@constexpr_function
def cdiv(x: Any, y: Any) -> Any:
    x, y = plain(x), plain(y)
    return (x + y - 1) // y


@constexpr_function
def next_power_of_2(n: Any) -> int:
    return 1 << (int(n) - 1).bit_length() if n > 0 else 0


def set_allocator(allocator: Any) -> None:
    """Tensor descriptors need no memory here, so it is never called."""
