"""Triton's values, and how their types and shapes combine. Types have the names of the tile IR."""

import itertools
import math
from dataclasses import dataclass

from ..abstract.values import External, Value, items_of, type_of
from ..findings import Finding
from .buffers import Buffer

Shape = tuple[int | None, ...] | None  # None for an unknown rank, or size.

TYPE_NAMES = {  # Triton's and PyTorch's.
    **{f"int{bits}": f"i{bits}" for bits in (1, 8, 16, 32, 64)},
    **{f"uint{bits}": f"u{bits}" for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    **{"bfloat16": "bf16", "bool": "i1", "half": "f16", "float": "f32", "double": "f64"},
    **{"short": "i16", "int": "i32", "long": "i64"},
    **dict.fromkeys(["float8e4nv", "float8e4b8", "float8e4b15", "float8_e4m3fn", "float8_e4m3fnuz"], "f8e4m3"),
    **dict.fromkeys(["float8e5", "float8e5b16", "float8_e5m2", "float8_e5m2fnuz"], "f8e5m2"),
}


@dataclass(frozen=True, eq=False)
class Tile:
    """A tile or a scalar whose values are known only at run time."""

    dtype: str | None = None  # For a pointer, what it points to.
    shape: Shape = None
    is_pointer: bool = False
    # Scalars and constants have none. Nor do indices made of those and arange, which the compiler folds into copies.
    buffer: Buffer | None = None
    deferred: tuple[Finding, ...] = ()  # What is slow about such an index, should it be used as data after all.
    bases: frozenset[str] = frozenset()  # The kernel's parameters that it may be an offset from.


@dataclass(frozen=True)
class PointerType:
    element: Value


def dtype_named(value: Value) -> str | None:
    return TYPE_NAMES.get(value.name.rpartition(".")[2]) if isinstance(value, External) else None


def long_name(dtype: str) -> str:
    return next(name for name, short in TYPE_NAMES.items() if short == dtype)


def is_float(dtype: str | None) -> bool:
    return dtype is not None and dtype[0] in "fb"


def bits_of(dtype: str) -> int:
    return 8 if dtype.startswith("f8") else int(dtype.lstrip("iufb"))


def scalar_type(value: Value) -> str | None:
    """What a Python number becomes in a kernel."""
    if type(value) is int and not -(2**31) <= value < 2**31:
        return "i64"
    return {bool: "i1", int: "i32", float: "f32"}.get(type_of(value) or object)


def promote(operands: list[Value]) -> str | None:
    """A Python number takes the tiles' type, unless it is of a higher kind."""
    tiles = [each.dtype for each in operands if isinstance(each, Tile)]
    numbers = [scalar_type(each) for each in operands if not isinstance(each, Tile)]
    if None in tiles or (None in numbers and not any(map(is_float, tiles))):
        return "f32" if "f32" in tiles else None
    known = [dtype for dtype in tiles or numbers if dtype]
    if {"f16", "bf16"} <= set(known):
        return "f32"
    widest = max(known, key=lambda dtype: (is_float(dtype), bits_of(dtype), dtype[0] == "u"), default=None)
    if not is_float(widest) and "f32" in numbers:
        return "f32"
    return "i32" if widest == "i1" and "i32" in numbers else widest


def shape_of(value: Value) -> Shape:
    return value.shape if isinstance(value, Tile) else () if value is None or type_of(value) else None


def shape_given(value: Value) -> Shape:
    items = items_of(value)
    return None if items is None else tuple(item if type(item) is int and item > 0 else None for item in items)


def broadcast(shapes: list[Shape]) -> Shape:
    known = [shape[::-1] for shape in shapes if shape is not None]
    if len(known) < len(shapes):
        return None
    axes = itertools.zip_longest(*known, fillvalue=1)
    return tuple(next((n for n in sizes if n and n > 1), None if None in sizes else 1) for sizes in axes)[::-1]


def element_count(shape: Shape) -> int | None:
    return None if shape is None or None in shape else math.prod(size for size in shape if size)


def describe(dtype: str | None, shape: Shape) -> str:
    sizes = "..." if shape is None else ", ".join(str(size or "?") for size in shape)
    return f"{long_name(dtype) if dtype else ''}[{sizes}]"
