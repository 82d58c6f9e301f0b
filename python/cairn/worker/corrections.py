"""Faults of PyTorch on some processors, which must not make a verdict depend on the machine."""

import contextlib
import math
import warnings
from collections.abc import Iterator

import torch


def gelu(x: torch.Tensor, *, approximate: str = "none") -> torch.Tensor:
    """With AVX-512, oneDNN's gives NaN for +inf. It does not serve float64."""
    result: torch.Tensor = torch.ops.aten.gelu.out(x, approximate=approximate, out=torch.empty_like(x))
    return result if x.dtype == torch.float64 else torch.where(x == math.inf, x, result)


def gelu_in_place(x: torch.Tensor, *, approximate: str = "none") -> torch.Tensor:
    return x.copy_(gelu(x, approximate=approximate))


@contextlib.contextmanager
def corrected_torch() -> Iterator[None]:
    """It replaces the CPU's kernels, so it holds however a reference spells or imports an operator."""
    kernels = torch.library.Library("aten", "IMPL")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # That a kernel is replaced.
        for name, kernel in (("gelu", gelu), ("gelu_", gelu_in_place)):
            kernels.impl(name, kernel, "CPU")
    try:
        yield
    finally:
        del kernels  # This puts PyTorch's own back.
