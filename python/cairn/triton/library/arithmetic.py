"""The element-wise functions of `triton.language` and `triton.language.math`."""

import enum
import math
from typing import Any

from .. import operators
from ..builder import Builder
from ..conversions import as_tensor, bitcast, convert, elementwise, is_number, widen_half
from ..errors import Mistake
from ..types import bfloat16, float32, get_int_dtype
from ..values import Tensor
from .builtin import Builtin, builtin, method


class PropagateNan(enum.Enum):
    NONE = 0
    ALL = 0xFFFF


def floating(b: Builder, value: Any, function: str) -> Tensor:
    x = as_tensor(b, value)
    if not x.dtype.is_floating():
        raise Mistake(f"{function} takes float16, bfloat16 or float32, not {'int1' if x.was_bool else x.dtype}")
    return x


def float_function(name: str, operation: str = "") -> Builtin:
    def function(b: Builder, x: Any) -> Tensor:
        return elementwise(b, operation or name, floating(b, x, name))

    return Builtin(function, name)


exp, exp2, log, log2, cos, sin, sqrt, rsqrt, erf, floor = (
    method(float_function(name))
    for name in ("exp", "exp2", "log", "log2", "cos", "sin", "sqrt", "rsqrt", "erf", "floor")
)
sqrt_rn = method(float_function("sqrt_rn", "sqrt"))


@method
@builtin
def ceil(b: Builder, x: Any) -> Tensor:
    value = as_tensor(b, x)
    return value if value.dtype.is_int() else elementwise(b, "ceil", floating(b, value, "ceil"))


@method
@builtin
def abs_(b: Builder, x: Any) -> Tensor:
    value = as_tensor(b, x)
    if value.dtype.is_ptr():
        raise Mistake(f"abs does not take {value.dtype}")
    return value if value.dtype.is_int_unsigned() else elementwise(b, "abs", value)


@method
@builtin
def sigmoid(b: Builder, x: Any) -> Tensor:
    """Of a 16-bit float it gives float32, and as on the chip rounds nothing on the way."""
    decay = elementwise(b, "exp", operators.negate(b, widen_half(b, floating(b, x, "sigmoid"))))
    return operators.divide(b, 1, operators.add(b, 1, decay))


@builtin
def add(b: Builder, x: Any, y: Any, sanitize_overflow: Any = True) -> Tensor:
    return operators.add(b, x, y)


@builtin
def sub(b: Builder, x: Any, y: Any, sanitize_overflow: Any = True) -> Tensor:
    return operators.subtract(b, x, y)


@builtin
def mul(b: Builder, x: Any, y: Any, sanitize_overflow: Any = True) -> Tensor:
    return operators.multiply(b, x, y)


@builtin
def fdiv(b: Builder, x: Any, y: Any, ieee_rounding: Any = False) -> Tensor:
    return elementwise(b, "div", *operators.promoted(b, floating(b, x, "fdiv"), floating(b, y, "fdiv")))


@builtin
def div_rn(b: Builder, x: Any, y: Any) -> Tensor:
    x, y = operators.promoted(b, as_tensor(b, x), as_tensor(b, y))
    return elementwise(b, "div", floating(b, x, "div_rn"), y)


@builtin
def fma(b: Builder, x: Any, y: Any, z: Any) -> Tensor:
    x, y = operators.promoted(b, as_tensor(b, x), as_tensor(b, y))
    x, z = operators.promoted(b, x, as_tensor(b, z))
    return elementwise(b, "fma", floating(b, x, "fma"), convert(b, y, x.dtype), z)


@builtin
def umulhi(b: Builder, x: Any, y: Any) -> Tensor:
    x, y = operators.promoted(b, as_tensor(b, x), as_tensor(b, y))
    if not x.dtype.is_int() or x.dtype.int_bitwidth < 32:
        raise Mistake(f"umulhi takes integers of 32 or 64 bits, not {x.dtype}")
    unsigned = get_int_dtype(x.dtype.int_bitwidth, signed=False)
    return bitcast(b, elementwise(b, "mulhi", bitcast(b, x, unsigned), bitcast(b, y, unsigned)), x.dtype)


@method
@builtin
def cdiv(b: Builder, x: Any, div: Any) -> Any:
    if is_number(x) and is_number(div):
        return -(-x // div) if isinstance(x, int) and isinstance(div, int) else math.ceil(x / div)
    x, div = as_tensor(b, x), as_tensor(b, div)
    if x.dtype.is_bool() or div.dtype.is_bool():
        raise Mistake("cdiv does not take booleans")
    if x.dtype.is_int() and div.dtype.is_int():
        return operators.divide_integers(b, operators.add(b, x, operators.subtract(b, div, 1)), div)
    return convert(b, elementwise(b, "ceil", operators.divide(b, x, div)), x.dtype)


def widen_bfloat16(b: Builder, value: Any) -> Tensor:
    x = as_tensor(b, value)
    return convert(b, x, float32) if x.dtype == bfloat16 else x


def _extreme(b: Builder, name: str, x: Any, y: Any, propagate_nan: Any) -> Tensor:
    """Unlike an operator, it gives a literal its own type: the maximum of a float16 and 0.0 is a float32."""
    x, y = operators.promoted(b, widen_bfloat16(b, x), widen_bfloat16(b, y))
    if x.dtype.is_floating() and not isinstance(propagate_nan, PropagateNan):
        raise Mistake(f"propagate_nan must be tl.PropagateNan.NONE or tl.PropagateNan.ALL, not {propagate_nan!r}")
    propagates = x.dtype.is_floating() and propagate_nan is PropagateNan.ALL
    return operators.combine(b, name, x, y, nan="propagate" if propagates else None)


@builtin
def minimum(b: Builder, x: Any, y: Any, propagate_nan: Any = PropagateNan.NONE) -> Tensor:
    return _extreme(b, "min", x, y, propagate_nan)


@builtin
def maximum(b: Builder, x: Any, y: Any, propagate_nan: Any = PropagateNan.NONE) -> Tensor:
    return _extreme(b, "max", x, y, propagate_nan)


@builtin
def clamp(b: Builder, x: Any, min: Any, max: Any, propagate_nan: Any = PropagateNan.NONE) -> Tensor:
    return floating(b, _extreme(b, "min", _extreme(b, "max", x, min, propagate_nan), max, propagate_nan), "clamp")


@builtin
def where(b: Builder, condition: Any, x: Any, y: Any) -> Tensor:
    return operators.select(b, condition, x, y)


@method
@builtin
def logical_and(b: Builder, x: Any, other: Any) -> Tensor:
    return operators.logical(b, "and", x, other)


@method
@builtin
def logical_or(b: Builder, x: Any, other: Any) -> Tensor:
    return operators.logical(b, "or", x, other)


@builtin
def swizzle2d(b: Builder, i: Any, j: Any, size_i: Any, size_j: Any, size_g: Any) -> tuple[Tensor, Tensor]:
    """Renumbers row-major positions so that they run down the columns of each group of `size_g` rows."""
    position = operators.add(b, operators.multiply(b, i, size_j), j)
    group_size = operators.multiply(b, size_g, size_j)
    first_row = operators.multiply(b, operators.divide_integers(b, position, group_size), size_g)
    rows = minimum.apply(b, operators.subtract(b, size_i, first_row), size_g)
    in_group = operators.remainder(b, position, group_size)
    row = operators.add(b, first_row, operators.remainder(b, in_group, rows))
    return row, operators.divide_integers(b, in_group, rows)
