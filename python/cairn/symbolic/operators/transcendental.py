"""Elementwise functions of real numbers."""

import math
from collections.abc import Callable

from ..graph import Node, Operand, apply
from ..primitives import select, stored_as
from ..promotion import real, real_dtype
from ..registry import operator
from ..symbols import Value
from .arithmetic import is_nan

SQUARE_IS_SAFE_BELOW = 1e18


def sqrt(x: Node) -> Node:
    return apply("sqrt", x)


def magnitude(x: Node) -> Node:
    return apply("abs", x)


def is_negative(x: Node) -> Node:
    """Also for -0."""
    return (x < 0) | (1 / x < 0)


def arctangent(x: Node) -> Node:
    """The angle is halved twice, to below pi / 16, where six terms of the series are exact to 3e-10."""
    is_steep = magnitude(x) > 1
    t = select(is_steep, 1 / x, x)
    for _ in range(2):
        t = t / (1 + sqrt(1 + t * t))
    series: Operand = 1 / 11
    for odd in (9, 7, 5, 3, 1):
        series = 1 / odd - t * t * series
    angle = 4 * t * series
    return select(is_steep, select(x < 0, -math.pi / 2, math.pi / 2) - angle, angle)


def angle_of(y: Node, x: Node) -> Node:
    slope = select(apply("eq", y, 0) & apply("eq", x, 0), 0.0, magnitude(y / x))
    are_infinite = apply("eq", magnitude(y), math.inf) & apply("eq", magnitude(x), math.inf)
    acute = arctangent(select(are_infinite, 1.0, slope))
    angle = select(is_negative(x), math.pi - acute, acute)
    return select(is_negative(y), -angle, angle)


def hyperbolic_cosine(x: Node) -> Node:
    root = apply("exp", 0.5 * magnitude(x))  # exp(x) itself overflows before its half does.
    return 0.5 * root * root + 0.5 / (root * root)


def hyperbolic_sine(x: Node) -> Node:
    moderate, large = 0.5 * (apply("expm1", x) - apply("expm1", -x)), hyperbolic_cosine(x)
    return select(magnitude(x) < 80, moderate, select(x < 0, -large, large))


def inverse_sinh(x: Node) -> Node:
    a = magnitude(x)
    moderate = apply("log1p", a + a * a / (1 + sqrt(1 + a * a)))
    result = select(a < SQUARE_IS_SAFE_BELOW, moderate, apply("log", a) + math.log(2))
    return select(x < 0, -result, result)


def inverse_cosh(x: Node) -> Node:
    moderate = apply("log1p", x - 1 + sqrt(x - 1) * sqrt(x + 1))
    return select(x < SQUARE_IS_SAFE_BELOW, moderate, apply("log", x) + math.log(2))


def hypotenuse(a: Node, b: Node) -> Node:
    long, short = apply("max", magnitude(a), magnitude(b)), apply("min", magnitude(a), magnitude(b))
    ratio = select(apply("eq", long, 0), 0.0, short / long)
    is_infinite = apply("eq", magnitude(a), math.inf) | apply("eq", magnitude(b), math.inf)
    return select(is_infinite, math.inf, long * sqrt(1 + ratio * ratio))


def log_of_sum(a: Node, b: Node) -> Node:
    gap = select(apply("eq", a, b), 0.0, magnitude(a - b))  # Equal infinities have none.
    return apply("max", a, b) + apply("log1p", apply("exp", -gap))


def times_log(x: Node, y: Node) -> Node:
    return select(apply("eq", x, 0) & apply("not", is_nan(y)), 0.0, x * apply("log", y))


def with_sign_of(x: Node, other: Node) -> Node:
    return select(is_negative(other), -magnitude(x), magnitude(x))


def primitive(function: str) -> Callable[[Node], Node]:
    return lambda x: apply(function, x)


UNARY: dict[str, Callable[[Node], Node]] = {
    **{name: primitive(name) for name in ("exp", "log", "sqrt", "rsqrt", "sin", "cos")},
    **{f"{name} special.{name}": primitive(name) for name in ("expm1", "log1p", "erf")},
    "tanh F.tanh": primitive("tanh"),
    "sigmoid F.sigmoid special.expit": primitive("sigmoid"),
    "reciprocal": lambda x: 1 / x,
    "exp2 special.exp2": lambda x: apply("pow", 2.0, x),
    "log2": lambda x: apply("log", x) / math.log(2),
    "log10": lambda x: apply("log", x) / math.log(10),
    "tan": lambda x: apply("sin", x) / apply("cos", x),
    "sinh": hyperbolic_sine,
    "cosh": hyperbolic_cosine,
    "atan arctan": arctangent,
    "asin arcsin": lambda x: arctangent(x / sqrt((1 - x) * (1 + x))),
    "acos arccos": lambda x: 2 * arctangent(sqrt((1 - x) / (1 + x))),
    "asinh arcsinh": inverse_sinh,
    "acosh arccosh": inverse_cosh,
    "atanh arctanh": lambda x: 0.5 * (apply("log1p", x) - apply("log1p", -x)),
    "deg2rad": lambda x: x * (math.pi / 180),
    "rad2deg": lambda x: x * (180 / math.pi),
}
BINARY: dict[str, Callable[[Node, Node], Node]] = {
    "atan2 arctan2": angle_of,
    "hypot": hypotenuse,
    "logaddexp": log_of_sum,
    "xlogy special.xlogy": times_log,
    "copysign": with_sign_of,
}


def on_reals(formula: Callable[..., Node], *operands: Operand) -> Node:
    dtype = real_dtype(*operands)
    return stored_as(formula(*map(real, operands)), dtype)


def define(names: str) -> None:
    if names in UNARY:
        operator(*names.split())(lambda x: on_reals(UNARY[names], x))
    else:
        operator(*names.split())(lambda x, other: on_reals(BINARY[names], x, other))


for _names in UNARY | BINARY:
    define(_names)


@operator("logit", "special.logit")
def logit(x: Node, eps: Value = None) -> Node:
    def formula(p: Node) -> Node:
        p = p if eps is None else apply("min", apply("max", p, eps), 1 - eps)
        return select(p < 0.25, apply("log", p / (1 - p)), apply("log1p", (2 * p - 1) / (1 - p)))

    return on_reals(formula, x)
