"""The grid, new tiles, and casts."""

import math
from typing import Any

from .. import conversions
from ..builder import Builder
from ..conversions import as_choice, as_integer, as_shape, as_tensor, as_type, broadcast, convert, is_number, reshape
from ..errors import Mistake
from ..types import int32
from ..values import Tensor, describe
from .builtin import METHODS, builtin, method


def _grid_axis(axis: Any) -> int:
    if as_integer(axis, "an axis of the grid") not in (0, 1, 2):
        raise Mistake(f"an axis of the grid is 0, 1 or 2, not {axis}")
    return int(axis)


@builtin
def program_id(b: Builder, axis: Any) -> Tensor:
    return b.pure("program_id", (), int32, (), axis=_grid_axis(axis))


@builtin
def num_programs(b: Builder, axis: Any) -> Tensor:
    return b.pure("program_count", (), int32, (), axis=_grid_axis(axis))


def iota(b: Builder, size: int, start: int = 0) -> Tensor:
    return b.pure("iota", (), int32, (size,), start=start)


@builtin
def arange(b: Builder, start: Any, end: Any) -> Tensor:
    for bound in (start, end):
        if not isinstance(bound, int):
            raise Mistake(
                f"the bounds of tl.arange must be integers known at compile time, not {describe(bound)}",
                kind="arange-bounds",
                fix="Use tl.constexpr values, and add a run-time start to the result. `n = 8` makes a run-time value; "
                "`n: tl.constexpr = 8` does not.",
            )
    if not 0 <= start < end <= 1 << 31:
        raise Mistake(
            f"tl.arange({start}, {end}) needs 0 <= start < end, within int32",
            kind="arange-bounds",
            fix="Count from 0, and add the start to the result.",
        )
    return iota(b, end - start, int(start))


@builtin
def full(b: Builder, shape: Any, value: Any, dtype: Any) -> Tensor:
    if is_number(value):
        return b.constant(value, as_type(dtype), as_shape(shape))
    value = as_tensor(b, value)
    if math.prod(value.shape) != 1:
        raise Mistake(f"tl.full takes one value, not {value}")
    return broadcast(b, convert(b, reshape(b, value, ()), as_type(dtype)), as_shape(shape))


@builtin
def zeros(b: Builder, shape: Any, dtype: Any) -> Tensor:
    return b.constant(0, as_type(dtype), as_shape(shape))


@builtin
def zeros_like(b: Builder, input: Any) -> Tensor:
    model = as_tensor(b, input)
    return b.constant(0, model.dtype, model.shape)


@builtin
def to_tensor(b: Builder, x: Any) -> Tensor:
    return as_tensor(b, x)


@method
@builtin
def cast(
    b: Builder,
    input: Any,
    dtype: Any,
    fp_downcast_rounding: Any = None,
    bitcast: Any = False,
    overflow_mode: Any = None,
) -> Tensor:
    x, to = as_tensor(b, input), as_type(dtype)
    if bitcast:
        return conversions.bitcast(b, x, to)
    rounding = as_choice(fp_downcast_rounding, "fp_downcast_rounding", ("rtne", "rtz"))
    narrows_float = x.dtype.is_floating() and to.is_floating() and to.primitive_bitwidth < x.dtype.primitive_bitwidth
    if rounding and not narrows_float and x.dtype != to:
        raise Mistake(f"fp_downcast_rounding is for a cast to a narrower float, not from {x.dtype} to {to}")
    saturates = as_choice(overflow_mode, "overflow_mode", ("trunc", "saturate")) == "saturate"
    return conversions.cast(
        b,
        x,
        to,
        rounding="zero" if rounding == "rtz" else None,
        overflow="saturate" if saturates and to.is_int() and not to.is_bool() else None,
    )


METHODS[Tensor, "to"] = cast
