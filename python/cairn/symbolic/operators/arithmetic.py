"""Elementwise operators that take integers too."""

import math
from collections.abc import Callable

import torch

from ..dtypes import DType
from ..graph import Node, Operand, apply
from ..primitives import in_kind, select, stored_as
from ..promotion import computable, operand, real, real_dtype, result_dtype, truth
from ..recording import Refusal
from ..registry import operator
from ..symbols import Value, choose, concrete, is_constant, is_just, shortcut, text

ON_BOOLS = {"add": "or", "mul": "and", "max": "or", "min": "and"}
MOST_MULTIPLIED_POWER = 8


def common(*operands: Operand) -> tuple[DType, list[Node]]:
    dtype = result_dtype(*operands)
    return dtype, [operand(x, dtype.kind()) for x in operands]


def combined(function: str, x: Operand, other: Operand) -> Node:
    dtype, args = common(x, other)
    return stored_as(apply(ON_BOOLS[function] if args[0].type == "bool" else function, *args), dtype)


def is_nan(x: Node) -> Node:
    return apply("ne", x, x)


@operator("add")
def add(x: Operand, other: Operand, alpha: Value = 1) -> Node:
    return combined("add", x, scaled(other, alpha))


@operator("sub", "subtract")
def sub(x: Operand, other: Operand, alpha: Value = 1) -> Node:
    return combined("sub", x, scaled(other, alpha))


@operator("mul", "multiply")
def mul(x: Operand, other: Operand) -> Node:
    return combined("mul", x, other)


def scaled(x: Operand, factor: Value) -> Operand:
    return x if is_just(factor, 1) else mul(x, factor) if isinstance(x, Node) else x * factor


def has_other_sign(rest: Node, divisor: Node) -> Node:
    return apply("ne", rest, 0) & apply("xor", rest < 0, divisor < 0)


@operator("div", "divide", "true_divide")
def div(x: Operand, other: Operand, rounding_mode: Value = None) -> Node:
    if rounding_mode is None:
        dtype = real_dtype(x, other)
        return stored_as(real(x) / real(other), dtype)
    dtype, (a, b) = common(x, other)
    if rounding_mode == "trunc":
        return stored_as(apply("trunc", a / b) if a.type == "f32" else a / b, dtype)
    rest = apply("rem", a, b)
    whole = select(apply("eq", b, 0), a / b, apply("rint", (a - rest) / b)) if a.type == "f32" else a / b
    return stored_as(select(has_other_sign(rest, b), whole - 1, whole), dtype)


@operator("floor_divide")
def floor_divide(x: Operand, other: Operand) -> Node:
    return div(x, other, "floor")


@operator("remainder")
def remainder(x: Operand, other: Operand) -> Node:
    dtype, (a, b) = common(x, other)
    rest = apply("rem", a, b)
    return stored_as(select(has_other_sign(rest, b), rest + b, rest), dtype)


def raised(x: Node, exponent: Value) -> Node:
    """`x` has the type of the result."""
    if not is_constant(exponent) and not isinstance(exponent, Node) and text(exponent).isidentifier():
        exponent = next((usual for usual in (2, 1) if shortcut(exponent == usual)), exponent)
    if is_constant(exponent):
        power = concrete(exponent)
        if power == 1:
            return x
        if power in range(2, MOST_MULTIPLIED_POWER + 1):
            half = raised(x, power // 2)
            return half * half * x if power % 2 else half * half
        if x.type == "f32" and power in (0.5, -0.5, -1, -2):
            return apply("sqrt" if power > 0 else "rsqrt", x) if abs(power) == 0.5 else 1 / raised(x, -power)
    if x.type != "f32":
        raise Refusal(f"an integer's exponent must be a constant from 1 to {MOST_MULTIPLIED_POWER}")
    return apply("pow", x, exponent)


@operator("pow")
def power(x: Operand, exponent: Operand) -> Node:
    dtype = result_dtype(x, exponent)
    base = operand(x, dtype.kind())
    return stored_as(raised(base, operand(exponent, base.type) if isinstance(exponent, Node) else exponent), dtype)


@operator("square")
def square(x: Node) -> Node:
    return power(x, 2)


@operator("rsub")
def rsub(x: Node, other: Operand, alpha: Value = 1) -> Node:
    return sub(other, x, alpha)


@operator("addcmul")
def addcmul(x: Node, tensor1: Node, tensor2: Node, value: Value = 1) -> Node:
    return add(x, mul(tensor1, tensor2), value)


@operator("addcdiv")
def addcdiv(x: Node, tensor1: Node, tensor2: Node, value: Value = 1) -> Node:
    return add(x, div(tensor1, tensor2), value)


@operator("lerp")
def lerp(x: Node, end: Node, weight: Operand) -> Node:
    a, b, share = real(x), real(end), real(weight)
    return stored_as(select(apply("abs", share) < 0.5, a + share * (b - a), b - (b - a) * (1 - share)), x.dtype)


def define_binary(function: str, *names: str) -> None:
    def binary(x: Operand, other: Operand) -> Node:
        dtype, args = common(x, other)
        return stored_as(apply(function, *args), dtype)

    operator(*names)(binary)


def define_comparison(function: str, *names: str) -> None:
    def comparison(x: Operand, other: Operand) -> Node:
        _, args = common(x, other)
        return apply(function, *(in_kind(arg, "i32") if arg.type == "bool" else arg for arg in args))

    operator(function, *names)(comparison)


def define_logical(function: str) -> None:
    define_binary(function, f"bitwise_{function}")
    operator(f"logical_{function}")(lambda x, other: apply(function, truth(x), truth(other)))


def define_unary(formula: Callable[[Node], Node], *names: str) -> None:
    operator(*names)(lambda x: stored_as(formula(computable(x)), x.dtype))


def define_rounding(function: str, *names: str) -> None:
    define_unary(lambda x: apply(function, x) if x.type == "f32" else x, function, *names)


def sign(x: Node) -> Node:
    return in_kind(x > 0, x.type) - in_kind(x < 0, x.type)


define_binary("rem", "fmod")
define_binary("gcd", "gcd")
define_comparison("eq")
define_comparison("ne", "not_equal")
define_comparison("lt", "less")
define_comparison("le", "less_equal")
define_comparison("gt", "greater")
define_comparison("ge", "greater_equal")
define_logical("and")
define_logical("or")
define_logical("xor")
define_unary(lambda x: -x, "neg", "negative")
define_unary(lambda x: apply("abs", x), "abs", "absolute")
define_unary(lambda x: apply("not", x), "bitwise_not")
define_unary(sign, "sign", "sgn")
define_unary(lambda x: x - apply("trunc", x), "frac")
define_rounding("floor")
define_rounding("ceil")
define_rounding("trunc", "fix")


@operator("round", "special.round")
def rounded(x: Node, decimals: Value = 0) -> Node:
    if not x.dtype.has_kind("f32"):
        return x
    if is_just(decimals, 0):
        return stored_as(apply("rint", real(x)), x.dtype)
    return stored_as(apply("rint", real(x) * 10.0**decimals) / 10.0**decimals, x.dtype)


@operator("logical_not")
def logical_not(x: Node) -> Node:
    return apply("not", truth(x))


def sign_bit(x: Node, distance: Operand) -> int:
    """Its place in the type that `x` is shifted in."""
    if x.dtype.has_kind("f32"):
        raise TypeError("floats cannot be shifted")
    if isinstance(distance, Node):
        raise Refusal("the distance must be a number")
    return 63 if x.dtype.has_kind("i64") else 31


@operator("bitwise_left_shift")
def shift_left(x: Node, other: Value) -> Node:
    return mul(x, 0 if sign_bit(x, other) < other else 2**other)


@operator("bitwise_right_shift")
def shift_right(x: Node, other: Value) -> Node:
    if sign_bit(x, other) <= other:  # Only the sign is left, and the divisor would not fit.
        value = computable(x)
        return stored_as(-in_kind(value < 0, value.type), x.dtype)
    return floor_divide(x, 2**other)


@operator("maximum")
def maximum(x: Node, other: Node) -> Node:
    return combined("max", x, other)


@operator("minimum")
def minimum(x: Node, other: Node) -> Node:
    return combined("min", x, other)


def ignoring_nan(function: str, x: Node, other: Node) -> Node:
    dtype, (a, b) = common(x, other)
    return stored_as(select(is_nan(a), b, select(is_nan(b), a, apply(function, a, b))), dtype)


operator("fmax")(lambda x, other: ignoring_nan("max", x, other))
operator("fmin")(lambda x, other: ignoring_nan("min", x, other))


@operator("clamp", "clip")
def clamp(x: Node, min: Operand = None, max: Operand = None) -> Node:
    limits = {function: limit for function, limit in (("max", min), ("min", max)) if limit is not None}
    dtype, (result, *args) = common(x, *limits.values())
    for function, limit in zip(limits, args, strict=True):
        result = apply(function, result, limit)
    return stored_as(result, dtype)


operator("clamp_min")(lambda x, min: clamp(x, min=min))
operator("clamp_max")(lambda x, max: clamp(x, max=max))


@operator("where")
def where(condition: Node, input: Operand = None, other: Operand = None) -> Node:
    if input is None:
        raise Refusal("with one argument, the shape of its result depends on the values")
    dtype, args = common(input, other)
    return stored_as(select(truth(condition), *args), dtype)


operator("Tensor.where")(lambda x, condition, other: where(condition, x, other))


@operator("masked_fill")
def masked_fill(x: Node, mask: Node, value: Operand) -> Node:
    kept = computable(x)
    return stored_as(select(truth(mask), operand(value, kept.type), kept), x.dtype)


def largest_of(dtype: DType) -> Value:
    limit = torch.finfo(torch.float32).max
    for narrow in (torch.bfloat16, torch.float16):
        limit = choose(dtype == narrow, torch.finfo(narrow).max, limit)
    return limit


def is_finite_already(x: Node) -> bool:
    """True if it has been clamped between two constants."""

    def is_bounded_by(node: Node, function: str) -> bool:
        limit = node.args[1] if node.is_map(function) else node
        return limit.op == "scalar" and is_constant(limit.detail) and math.isfinite(concrete(limit.detail))

    return x.op == "map" and is_bounded_by(x, "min") and x.args[0].op == "map" and is_bounded_by(x.args[0], "max")


@operator("nan_to_num")
def nan_to_num(x: Node, nan: Value = 0.0, posinf: Value = None, neginf: Value = None) -> Node:
    if not x.dtype.has_kind("f32"):
        return x
    value = real(x)
    result = select(is_nan(value), 0.0 if nan is None else nan, value)
    if not is_finite_already(value):
        result = select(apply("eq", value, math.inf), largest_of(x.dtype) if posinf is None else posinf, result)
        result = select(apply("eq", value, -math.inf), -largest_of(x.dtype) if neginf is None else neginf, result)
    return stored_as(result, x.dtype)


operator("isnan")(lambda x: is_nan(real(x)))
operator("isinf")(lambda x: apply("eq", apply("abs", real(x)), math.inf))
operator("isfinite")(lambda x: apply("abs", real(x)) < math.inf)
operator("isposinf")(lambda x: apply("eq", real(x), math.inf))
operator("isneginf")(lambda x: apply("eq", real(x), -math.inf))


@operator("heaviside")
def heaviside(x: Node, values: Node) -> Node:
    dtype, (a, at_zero) = common(x, values)
    return stored_as(select(apply("eq", a, 0), at_zero, in_kind(a > 0, a.type)), dtype)
