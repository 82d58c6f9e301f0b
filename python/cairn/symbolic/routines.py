"""Nodes that stand for a call of one of the lowering's routines, which only Ascend C has."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from .dtypes import DType
from .graph import Node, add
from .sequences import length
from .symbols import Value, concrete, text

# As an argument: the routine rounds its result to whatever it is stored as, and takes floats of any width.
RESULT_DTYPE = object()

_languages: list[str] = []


@contextlib.contextmanager
def lowering_to(language: str) -> Iterator[None]:
    _languages.append(language)
    try:
        yield
    finally:
        _languages.pop()


def has_routines() -> bool:
    return _languages[-1:] == ["ascendc"]


def routine(
    function: str, arguments: Sequence[Any], *, shape: Value, kind: str, dtype: DType, result: int | None = None
) -> Node:
    """`arguments` are nodes and host values. `result` picks one of several; the call is still made once."""
    tensors = [argument for argument in arguments if isinstance(argument, Node)]
    places = iter(range(len(tensors)))
    spelt = [
        f"operand{next(places)}" if isinstance(one, Node) else "result_dtype" if one is RESULT_DTYPE else text(one)
        for one in arguments
    ]
    detail = {"with": spelt, "shape": text(shape)} | ({} if result is None else {"result": result})
    example = tuple(concrete(shape))
    return add(Node("routine", kind, dtype, example, tuple(tensors), function, detail, own_rank=length(shape)))
