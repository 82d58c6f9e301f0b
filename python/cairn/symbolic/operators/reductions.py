"""Reductions and scans."""

import math
from typing import Any, NamedTuple

import torch

from ..dtypes import INT64, DType, as_dtype
from ..graph import Node, apply
from ..primitives import in_kind, position, reduce, resolved, scan, select, stored_as, view, without_axes
from ..promotion import computable, converted, float_dtype, operand, real, real_dtype, truth
from ..recording import Refusal
from ..registry import operator
from ..routines import has_routines, routine
from ..sequences import Numbers, is_list, length, span
from ..symbols import Value, is_just, larger, shortcut, text
from .arithmetic import combined, is_nan, raised
from .views import plain


class WithIndices(NamedTuple):
    values: Any
    indices: Any


class Extremes(NamedTuple):
    min: Any
    max: Any


def axes_of(x: Node, dim: Value) -> Value:
    """No axes mean all. A single one is never a list, so that reductions along it are seen to agree."""
    if dim is None or (is_list(dim) and not length(dim) > 0):
        dim = span(0, x.rank)
    return dim[0] if is_list(dim) and is_just(length(dim), 1) else plain(dim)


def finished(result: Node, dtype: DType, axes: Value, keepdim: Value) -> Node:
    result = stored_as(result, dtype)
    return result if keepdim else without_axes(result, axes)


def mean_of(x: Node, axes: Value) -> Node:
    return apply("div", reduce("sum", x, axes), x.elements_along(axes))


def accumulated(x: Node, dtype: Any) -> tuple[Node, DType]:
    own = as_dtype(dtype) if dtype is not None else x.dtype if x.dtype.has_kind("f32") else INT64
    return operand(x, own.kind()), own


def as_number(x: Node) -> Node:
    value = computable(x)
    return in_kind(value, "i32") if value.type == "bool" else value


def as_it_was(result: Node, x: Node) -> Node:
    return in_kind(result, x.dtype.kind())


def define_accumulations(function: str) -> None:
    def total(x: Node, dim: Value = None, keepdim: Value = False, dtype: Any = None) -> Node:
        value, own = accumulated(x, dtype)
        axes = axes_of(x, dim)
        return finished(reduce(function, value, axes), own, axes, keepdim)

    def running(x: Node, dim: Value, dtype: Any = None) -> Node:
        value, own = accumulated(x, dtype)
        return stored_as(scan(f"cum{function}", value, dim), own)

    operator(function)(total)
    operator(f"cum{function}")(running)


def matches(value: Node, extreme: Node) -> Node:
    """An extreme is NaN if any value is, and then those values match."""
    is_equal = apply("eq", value, extreme)
    return is_equal | is_nan(value) if value.type == "f32" else is_equal


def place_of_extreme(name: str, x: Node, dim: Value) -> Node:
    """The routine reads a tensor as it is stored. A computed one is searched by the kernel that computes it."""
    axes = axes_of(x, dim)
    if has_routines() and x.type == "bits":
        searched = resolved(axes, len(x.example))
        example = [1 if axis in searched else size for axis, size in enumerate(x.example)]
        shape = Numbers(f"reduced({text(x.shape)}, {text(axes)})", example, x.rank)
        return routine("find_extreme", [x, dim, name == "max"], shape=shape, kind="i64", dtype=INT64)
    value = as_number(x)
    is_extreme = matches(value, reduce(f"a{name}", value, axes))
    return reduce("amin", select(is_extreme, position(value, axes), x.elements_along(axes)), axes)


def define_extremes(name: str) -> Any:
    def extreme(x: Node, dim: Value = None, keepdim: Value = False) -> Node:
        axes = axes_of(x, dim)
        return finished(as_it_was(reduce(f"a{name}", as_number(x), axes), x), x.dtype, axes, keepdim)

    def first_place(x: Node, dim: Value = None, keepdim: Value = False) -> Node:
        return finished(place_of_extreme(name, x, dim), INT64, axes_of(x, dim), keepdim)

    def overloaded(x: Node, dim: Any = None, keepdim: Value = False, other: Node | None = None) -> Any:
        if isinstance(dim, Node) or other is not None:
            return combined(name, x, dim if other is None else other)
        return extreme(x) if dim is None else WithIndices(extreme(x, dim, keepdim), first_place(x, dim, keepdim))

    def running(x: Node, dim: Value) -> WithIndices:
        value = as_number(x)
        so_far = scan(f"cum{name}", value, dim)
        places = scan("cummax", select(matches(value, so_far), position(value, dim), 0), dim)
        return WithIndices(stored_as(as_it_was(so_far, x), x.dtype), stored_as(places, INT64))

    operator(f"arg{name}")(first_place)
    operator(name)(overloaded)
    operator(f"cum{name}")(running)
    return operator(f"a{name}")(extreme)


def define_logical(name: str, function: str) -> None:
    def logical(x: Node, dim: Value = None, keepdim: Value = False) -> Node:
        axes, result = axes_of(x, dim), in_kind(truth(x), "i32")
        is_reduced = not is_list(dim) or bool(length(dim) > 0)  # Unlike the others, these take no axes to mean none.
        result = (reduce(function, result, axes) if is_reduced else result) > 0
        if x.type in ("bits", "i32") and x.dtype.has_kind("i32") and x.dtype == torch.uint8:  # From before bools.
            result = converted(result, x.dtype)
        return finished(result, result.dtype, axes, keepdim if is_reduced else True)

    operator(name)(logical)


define_accumulations("sum")
define_accumulations("prod")
amax, amin = define_extremes("max"), define_extremes("min")
define_logical("any", "amax")
define_logical("all", "amin")


@operator("aminmax")
def aminmax(x: Node, dim: Value = None, keepdim: Value = False) -> Extremes:
    return Extremes(amin(x, dim, keepdim), amax(x, dim, keepdim))


def float_result(x: Node, dtype: Any) -> DType:
    return float_dtype(x) if dtype is None else as_dtype(dtype)


@operator("mean")
def mean(x: Node, dim: Value = None, keepdim: Value = False, dtype: Any = None) -> Node:
    own, axes = float_result(x, dtype), axes_of(x, dim)
    return finished(mean_of(real(x), axes), own, axes, keepdim)


@operator("nansum")
def nansum(x: Node, dim: Value = None, keepdim: Value = False, dtype: Any = None) -> Node:
    value, own = accumulated(x, dtype)
    axes = axes_of(x, dim)
    return finished(reduce("sum", select(is_nan(value), 0, value), axes), own, axes, keepdim)


@operator("count_nonzero")
def count_nonzero(x: Node, dim: Value = None) -> Node:
    axes = axes_of(x, dim)
    return finished(reduce("sum", in_kind(truth(x), "i32"), axes), INT64, axes, False)


def define_spread(name: str, takes_root: bool) -> None:
    def spread(x: Node, dim: Any = None, unbiased: Any = True, keepdim: Any = False, correction: Any = None) -> Node:
        dim, unbiased = (None, dim) if isinstance(dim, bool) else (dim, unbiased)
        dtype, axes = float_dtype(x), axes_of(x, dim)
        centred = real(x) - mean_of(real(x), axes)
        lost = int(bool(unbiased)) if correction is None else correction
        count = x.elements_along(axes)
        variance = reduce("sum", centred * centred, axes) / (count if is_just(lost, 0) else larger(count - lost, 0))
        return finished(apply("sqrt", variance) if takes_root else variance, dtype, axes, keepdim)

    def with_mean(x: Node, dim: Any = None, unbiased: Any = True, keepdim: Any = False, correction: Any = None) -> Any:
        return spread(x, dim, unbiased, keepdim, correction), mean(x, None if isinstance(dim, bool) else dim, keepdim)

    operator(name)(spread)
    operator(f"{name}_mean")(with_mean)


define_spread("var", takes_root=False)
define_spread("std", takes_root=True)


def norm_of(x: Node, order: Value, axes: Value) -> Node:
    if shortcut(order == 2):
        return apply("sqrt", reduce("sum", x * x, axes))
    if order == 0:
        return reduce("sum", in_kind(apply("ne", x, 0), "f32"), axes)
    for infinite, function in ((math.inf, "amax"), (-math.inf, "amin")):
        if order == infinite:
            return reduce(function, apply("abs", x), axes)
    return raised(reduce("sum", raised(apply("abs", x), order), axes), 1 / order)


@operator("linalg.vector_norm")
def vector_norm(x: Node, ord: Value = 2, dim: Value = None, keepdim: Value = False, dtype: Any = None) -> Node:
    own, axes = float_result(x, dtype), axes_of(x, dim)
    return finished(norm_of(real(x), ord, axes), own, axes, keepdim)


@operator("norm")
def norm(x: Node, p: Value = "fro", dim: Value = None, keepdim: Value = False, dtype: Any = None) -> Node:
    if p == "nuc":
        raise Refusal("the nuclear norm needs singular values")
    return vector_norm(x, 2 if p is None or p == "fro" else p, dim, keepdim, dtype)


@operator("linalg.norm")
def linalg_norm(x: Node, ord: Value = None, dim: Value = None, keepdim: Value = False, dtype: Any = None) -> Node:
    if ord is not None and ord != "fro" and (x.rank if dim is None else length(dim) if is_list(dim) else 1) != 1:
        raise Refusal("of the matrix norms, only Frobenius's is supported")
    return norm(x, ord, dim, keepdim, dtype)


@operator("logsumexp", "special.logsumexp")
def logsumexp(x: Node, dim: Value, keepdim: Value = False) -> Node:
    dtype, value, axes = real_dtype(x), real(x), axes_of(x, dim)
    peak = reduce("amax", value, axes)
    shift = select(apply("eq", apply("abs", peak), math.inf), 0.0, peak)
    return finished(apply("log", reduce("sum", apply("exp", value - shift), axes)) + shift, dtype, axes, keepdim)


def softmax_of(x: Node, axis: Value) -> Node:
    weights = apply("exp", x - reduce("amax", x, axis))
    return weights / reduce("sum", weights, axis)


def log_softmax_of(x: Node, axis: Value) -> Node:
    shifted = x - reduce("amax", x, axis)
    return shifted - apply("log", reduce("sum", apply("exp", shifted), axis))


def define_softmax(formula: Any, *names: str) -> None:
    def typed(x: Node, dim: Value = None, dtype: Any = None) -> Node:
        if dim is None:  # PyTorch's old guess.
            dim = 0 if x.rank in (0, 1, 3) else 1
        own = float_result(x, dtype)
        return converted(formula(real(x), dim), own)

    operator(*names)(typed)


define_softmax(softmax_of, "softmax", "F.softmax", "special.softmax")
define_softmax(log_softmax_of, "log_softmax", "F.log_softmax", "special.log_softmax")
define_softmax(lambda x, axis: softmax_of(-x, axis), "F.softmin")


@operator("nanmean")
def nanmean(x: Node, dim: Value = None, keepdim: Value = False) -> Node:
    dtype, axes, is_missing = float_dtype(x), axes_of(x, dim), is_nan(real(x))
    total, count = (reduce("sum", select(is_missing, 0.0, term), axes) for term in (real(x), 1.0))
    return finished(total / count, dtype, axes, keepdim)


@operator("trace")
def trace(x: Node) -> Node:
    value, dtype = accumulated(view("diagonal", x, 0, 0, 1), None)
    return finished(reduce("sum", value, 0), dtype, 0, False)


@operator("cdist")
def cdist(x1: Node, x2: Node, p: Value = 2.0, compute_mode: Value = None) -> Node:
    dtype, gaps = float_dtype(x1), real(view("unsqueeze", x1, -2)) - real(view("unsqueeze", x2, -3))
    return finished(norm_of(gaps, p, -1), dtype, -1, False)
