"""Interpolation and adaptive pooling, one axis at a time, and the routines for those and grid sampling."""

import functools
import math

from ..graph import Node, apply
from ..primitives import arange, gather, in_kind, reduce, select, stored_as, view, without_axes
from ..promotion import float_dtype, real
from ..recording import Refusal
from ..registry import operator
from ..routines import RESULT_DTYPE, has_routines, routine
from ..sequences import is_list, joined, per_axis
from ..symbols import Value, choose, larger, pinned, shortcut
from .indexing import picked
from .reductions import axes_of, mean_of
from .views import along, with_trailing_axes
from .windows import last

LINEAR_MODES = {"linear": 1, "bilinear": 2, "trilinear": 3}
MOST_SIDES_OF_A_SMALL_IMAGE = 128  # Height plus width, up to which PyTorch takes another kernel.
MOST_RESIZED = 2**21  # The size that resize_axes serves.
MOST_POOLED = {-1: 512, -2: 1024}  # The sizes that adaptive_average serves, by axis.


def linear_along(x: Node, axis: int, size: Value, step: Value, align_corners: Value) -> Node:
    places, end = in_kind(along(arange(size), x, axis), "f32"), x.size(axis) - 1
    source = places * (end / larger(size - 1, 1)) if align_corners else apply("max", (places + 0.5) * step - 0.5, 0)
    low = apply("min", apply("floor", source), end)
    share, index = apply("min", source - low, 1), in_kind(low, "i32")
    return real(picked(x, axis, index)) * (1 - share) + real(picked(x, axis, apply("min", index + 1, end))) * share


def nearest_along(x: Node, axis: int, size: Value, step: Value, offset: float) -> Node:
    places = in_kind(along(arange(size), x, axis), "f32")
    return picked(x, axis, apply("min", in_kind((places + offset) * step, "i32"), x.size(axis) - 1))


def steps_by_factors(mode: str, olds: list[Value], sizes: list[Value], factors: list[Value]) -> list[Value]:
    """As in PyTorch's CPU kernels, of which some ignore a factor that leaves a size as it was, or doubles it."""
    steps = []
    for old, new, factor in zip(olds, sizes, factors, strict=True):
        step = 1 / factor
        if mode in LINEAR_MODES:
            step = choose(new == old, 1.0, step)
        elif mode == "nearest" and len(sizes) == 2:
            exact = choose(new == old, 1.0, choose(new == 2 * old, 0.5, step))
            step = choose(sizes[0] + sizes[1] <= MOST_SIDES_OF_A_SMALL_IMAGE, exact, step)
        steps.append(step)
    return steps


def suits_resize_axes(olds: list[Value], sizes: list[Value]) -> bool:
    """It resizes the first of three axes with the other two as one."""
    lengths = [*olds, *sizes] + ([olds[1] * olds[2]] if len(olds) == 3 else [])
    return len(olds) <= 3 and bool(functools.reduce(larger, lengths) <= MOST_RESIZED)


@operator("F.interpolate")
def interpolate(
    x: Node,
    size: Value = None,
    scale_factor: Value = None,
    mode: Value = "nearest",
    align_corners: Value = None,
    recompute_scale_factor: Value = None,
    antialias: Value = False,
) -> Node:
    if (size is None) == (scale_factor is None):
        raise ValueError("just one of size and scale_factor must be given")
    mode = pinned(mode)
    if antialias or mode not in (*LINEAR_MODES, "nearest", "nearest-exact", "area"):
        raise Refusal(f"{'antialias' if antialias else mode} is not supported")
    count = LINEAR_MODES.get(mode) or pinned(x.rank) - 2
    factors: list[Value] = [None] * count if scale_factor is None else per_axis(scale_factor, count)
    sizes = [math.floor(x.size(a) * factors[a]) for a in last(count)] if size is None else per_axis(size, count)
    if mode == "area":
        return adaptive_pool("sum", count, x, sizes)
    olds = [x.size(axis) for axis in last(count)]
    if size is not None or recompute_scale_factor:
        steps = [old / new for old, new in zip(olds, sizes, strict=True)]
    else:
        steps = steps_by_factors(mode, olds, sizes, factors)
    is_linear = mode in LINEAR_MODES
    if has_routines() and x.dtype.has_kind("f32") and suits_resize_axes(olds, sizes):
        is_aligned = False if align_corners is None else align_corners
        arguments = [real(x), sizes, steps, "linear" if is_linear else mode, is_aligned, RESULT_DTYPE]
        return routine("resize_axes", arguments, shape=joined(x.shape[:-count], sizes), kind="f32", dtype=x.dtype)
    result = x
    for axis in last(count):
        if is_linear:
            result = linear_along(result, axis, sizes[axis], steps[axis], align_corners)
        else:
            result = nearest_along(result, axis, sizes[axis], steps[axis], 0.5 if mode == "nearest-exact" else 0.0)
    return stored_as(result, float_dtype(x)) if is_linear else result


def adaptive_along(function: str, x: Node, axis: int, size: Value) -> Node:
    """Windows differ in length, so each is gathered at the greatest, and masked."""
    old = x.size(axis)
    window = with_trailing_axes(arange(size), -axis)
    start, end = window * old / size, ((window + 1) * old + size - 1) / size
    index = start + arange((old + 2 * size - 2) // size)
    values = real(gather(view("unsqueeze", view("table", x, axis), -2), index))
    result = reduce(function, select(index < end, values, 0.0 if function == "sum" else -math.inf), -1)
    return without_axes(result / in_kind(end - start, "f32") if function == "sum" else result, -1)


def adaptive_pool(function: str, count: int, x: Node, output_size: Value) -> Node:
    dtype, sizes = float_dtype(x), per_axis(output_size, count)
    if not any(size is None for size in sizes) and shortcut(
        (sum(sizes) == count) if is_list(output_size) else output_size == 1
    ):
        axes = axes_of(x, last(count))
        return stored_as(mean_of(real(x), axes) if function == "sum" else reduce(function, real(x), axes), dtype)
    if function == "sum" and has_routines():
        wanted = [x.size(axis) if sizes[axis] is None else sizes[axis] for axis in last(count)]
        limits = [(axis, most) for axis, most in MOST_POOLED.items() if -axis <= count]
        if all(larger(x.size(axis), wanted[axis]) <= most for axis, most in limits):
            shape = joined(x.shape[:-count], wanted)
            return routine("adaptive_average", [real(x), wanted, RESULT_DTYPE], shape=shape, kind="f32", dtype=dtype)
    for axis in last(count):
        x = x if sizes[axis] is None else adaptive_along(function, x, axis, sizes[axis])
    return stored_as(x, dtype)


@operator("F.grid_sample")
def grid_sample(
    x: Node, grid: Node, mode: Value = "bilinear", padding_mode: Value = "zeros", align_corners: Value = None
) -> Node:
    if not has_routines():
        raise Refusal("grid_sample is supported only in Ascend C")
    if mode == "bicubic":
        raise Refusal("bicubic is not supported")
    dtype, is_aligned = float_dtype(x), False if align_corners is None else align_corners
    arguments = [real(x), real(grid), mode, padding_mode, is_aligned, RESULT_DTYPE]
    return routine("sample_grid", arguments, shape=joined(x.shape[:2], grid.shape[1:-1]), kind="f32", dtype=dtype)


def define(count: int) -> None:
    def adaptive_max_pool(x: Node, output_size: Value, return_indices: Value = False) -> Node:
        if return_indices:
            raise Refusal("return_indices is not supported")
        return adaptive_pool("amax", count, x, output_size)

    operator(f"F.adaptive_avg_pool{count}d")(lambda x, output_size: adaptive_pool("sum", count, x, output_size))
    operator(f"F.adaptive_max_pool{count}d")(adaptive_max_pool)


for _count in (1, 2, 3):
    define(_count)
