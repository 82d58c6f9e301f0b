"""`triton.language.extra.cann.libdevice`, beyond what `triton.language.math` has."""

import math
from typing import Any

from .. import operators
from ..builder import Builder
from ..conversions import as_tensor, bitcast, convert, elementwise, widen_half
from ..errors import Mistake
from ..types import float32, get_int_dtype, int32
from ..values import Tensor
from .arithmetic import floating
from .builtin import Builtin, builtin, method, unsupported


def _of_one(name: str, operation: str = "") -> Builtin:
    def function(b: Builder, arg0: Any) -> Tensor:
        return elementwise(b, operation or name, floating(b, arg0, name))

    return Builtin(function, name)


def _of_two(name: str, operation: str = "") -> Builtin:
    def function(b: Builder, arg0: Any, arg1: Any) -> Tensor:
        return elementwise(
            b, operation or name, *operators.promoted(b, floating(b, arg0, name), floating(b, arg1, name))
        )

    return Builtin(function, name)


tan, asin, acos, atan = map(_of_one, ("tan", "asin", "acos", "atan"))
sinh, cosh, tanh, asinh, acosh, atanh = map(_of_one, ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"))
expm1, log1p, log10, erfinv, gamma, lgamma = map(_of_one, ("expm1", "log1p", "log10", "erfinv", "gamma", "lgamma"))
trunc, round_ = map(_of_one, ("trunc", "round"))
nearbyint, rint = _of_one("nearbyint", "rint"), _of_one("rint")
cyl_bessel_i0 = _of_one("cyl_bessel_i0", "bessel_i0")
fast_expf = _of_one("fast_expf", "exp")
pow_, hypot, copysign, nextafter = map(_of_two, ("pow", "hypot", "copysign", "nextafter"))
fmod, fast_dividef = _of_two("fmod", "rem"), _of_two("fast_dividef", "div")
div_rz = unsupported("libdevice.div_rz")
method(tanh)
method(rint)


@method
@builtin
def atan2(b: Builder, y: Any, x: Any) -> Tensor:
    y, x = floating(b, y, "atan2"), floating(b, x, "atan2")
    return convert(b, elementwise(b, "atan2", *operators.promoted(b, y, x)), x.dtype)


@builtin
def reciprocal(b: Builder, arg0: Any) -> Tensor:
    x = floating(b, arg0, "reciprocal")
    return elementwise(b, "div", b.constant(1, x.dtype), x)


@builtin
def relu(b: Builder, arg0: Any) -> Tensor:
    x = floating(b, arg0, "relu")
    return elementwise(b, "max", x, b.constant(0, x.dtype), nan="propagate")


def _compare_size(b: Builder, name: str, x: Tensor, bound: float) -> Tensor:
    return operators.compare(b, name, elementwise(b, "abs", x), b.constant(bound, x.dtype))


@builtin
def isnan(b: Builder, arg0: Any) -> Tensor:
    x = floating(b, arg0, "isnan")
    return operators.compare(b, "ne", x, x)


@builtin
def isinf(b: Builder, arg0: Any) -> Tensor:
    return _compare_size(b, "eq", floating(b, arg0, "isinf"), math.inf)


@method
@builtin
def isfinited(b: Builder, x: Any) -> Tensor:
    return _compare_size(b, "lt", floating(b, x, "isfinited"), math.inf)


@method
@builtin
def finitef(b: Builder, x: Any) -> Tensor:
    if as_tensor(b, x).dtype != float32:
        raise Mistake(f"finitef takes float32, not {as_tensor(b, x).dtype}")
    return _compare_size(b, "lt", as_tensor(b, x), math.inf)


@builtin
def signbit(b: Builder, arg0: Any) -> Tensor:
    x = floating(b, arg0, "signbit")
    with b.lowering():
        return operators.compare(b, "lt", bitcast(b, x, get_int_dtype(x.dtype.primitive_bitwidth, signed=True)), 0)


@builtin
def float_as_int(b: Builder, arg0: Any) -> Tensor:
    return bitcast(b, floating(b, arg0, "float_as_int"), int32)


@builtin
def ilogb(b: Builder, arg0: Any) -> Tensor:
    """On Ascend the result is a float."""
    x = floating(b, arg0, "ilogb")
    return convert(b, elementwise(b, "floor", elementwise(b, "log2", widen_half(b, elementwise(b, "abs", x)))), x.dtype)


@builtin
def ldexp(b: Builder, arg0: Any, arg1: Any) -> Tensor:
    x, exponent = floating(b, arg0, "ldexp"), as_tensor(b, arg1)
    if exponent.dtype != int32:
        raise Mistake(f"the exponent of ldexp must be int32, not {exponent.dtype}")
    with b.lowering():
        # In three steps, since 2**exponent alone may leave the range of float32 where the result does not.
        rest = elementwise(b, "max", elementwise(b, "min", exponent, b.constant(300, int32)), b.constant(-300, int32))
        result = widen_half(b, x)
        for steps_left in (3, 2, 1):
            step = operators.divide_integers(b, rest, steps_left)
            rest = operators.subtract(b, rest, step)
            power = bitcast(b, operators.bitwise(b, "shl", operators.add(b, step, 127), 23), float32)
            result = operators.multiply(b, result, power)
    return convert(b, result, x.dtype)
