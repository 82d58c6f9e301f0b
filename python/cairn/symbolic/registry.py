"""The decompositions, by the names that PyTorch gives them.

A plain name stands for the function in `torch` and for the method. Others start with "Tensor.", "F.", "linalg.",
"special." or "grad.". A decomposition takes PyTorch's arguments, with nodes for tensors, and gives nodes.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from .symbols import Value, is_constant, pinned

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Operator:
    function: Callable[..., Any]
    is_view: bool  # Its results share their elements with its first argument.
    parameters: tuple[str, ...]


OPERATORS: dict[str, Operator] = {}


def operator(*names: str, is_view: bool = False) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        for name in names:
            assert name not in OPERATORS, name
            OPERATORS[name] = Operator(function, is_view, tuple(inspect.signature(function).parameters))
        return function

    return register


@dataclass
class Pieces:
    """The result of `split` or `unbind`, whose length matters only once the reference asks for it."""

    length: Value
    piece: Callable[[Value], Any]

    def __len__(self) -> int:
        return int(pinned(self.length))

    def __iter__(self) -> Iterator[Any]:
        return iter([self.piece(at) for at in range(len(self))])

    def __getitem__(self, at: Value) -> Any:
        if isinstance(at, slice):
            return tuple(self)[at]
        return self.piece(at + self.length if is_constant(at) and at < 0 else at)
