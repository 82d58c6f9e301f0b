"""What the reference's jobs need of a task, whether it is a function or a Model."""

import contextlib
import importlib.util
import os
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, Literal, Protocol, TypeVar

import torch

Arguments = dict[str, Any]
T = TypeVar("T")

# The golden gets its floating inputs as float64, the single as at least float32, and the native as they are.
Variant = Literal["golden", "single", "native"]

# Inputs with the axis to cut each along, and the axis to join each output along.
Split = tuple[dict[str, int], Sequence[int]]


class TryAgain(Exception):
    """The call failed, and may have changed its tensors. On fresh ones it will go another way, of finitely many."""


def until_settled(call_on_fresh_inputs: Callable[[], T]) -> T:
    while True:
        with contextlib.suppress(TryAgain):
            return call_on_fresh_inputs()


class Program(Protocol):
    split_axes: Callable[[Arguments], Sequence[Split]] | None

    def has(self, name: str) -> bool:
        """Whether the task's file defines that hook."""

    def attributes(self, given: Arguments) -> Arguments:
        """A case's attributes as the operator receives them."""

    def rewrite_inputs(self, inputs: Arguments, attributes: Arguments) -> Arguments:
        """The inputs after the task's `get_input`."""

    def call(self, arguments: Arguments, variant: Variant) -> object:
        """The result. The caller has widened the tensors in `arguments` for the variant. May raise TryAgain."""


def widen(tensor: torch.Tensor, variant: Variant) -> torch.Tensor:
    if variant == "native" or not tensor.is_floating_point():
        return tensor
    return tensor.double() if variant == "golden" or tensor.dtype == torch.float64 else tensor.float()


def load_module(path: str, name: str) -> ModuleType:
    """Runs the file, which may import those beside it."""
    sys.path.insert(0, os.path.dirname(path))
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError(f"cannot load {path}")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
