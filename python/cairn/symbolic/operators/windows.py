"""Pooling and convolution, over views of sliding windows. Axes count from the end, so a batch axis may be missing."""

import math
from typing import Any

from ..graph import Node, apply
from ..primitives import arange, copied, in_kind, matmul, reduce, stored_as, view
from ..promotion import float_dtype, real
from ..recording import Refusal
from ..registry import operator
from ..sequences import is_list, length, per_axis, product
from ..symbols import String, Value, is_just, larger, shortcut, smaller
from .convolution import convolved_by_routine, suits_routine
from .indexing import flip
from .joining import padded
from .reductions import axes_of, finished
from .views import cut, with_trailing_axes


def last(count: int) -> list[int]:
    return list(range(-count, 0))


def with_margins(x: Node, before: list[Value], after: list[Value], value: float) -> Node:
    if shortcut(sum(before) + (0 if after is before else sum(after)) == 0):
        return x
    return padded(x, list(zip(last(len(before)), before, after, strict=True)), value)


def reach(size: Value, dilation: Value) -> Value:
    return (size - 1) * dilation + 1


def windows(x: Node, sizes: list[Value], strides: list[Value], dilations: list[Value]) -> Node:
    """[..., places along each axis, a window's axes]."""
    for size, stride, dilation in zip(sizes, strides, dilations, strict=True):
        x = cut(view("unfold", x, -len(sizes), reach(size, dilation), stride), -1, None, None, dilation)
    return x


class Pool:
    def __init__(self, x: Node, count: int, size: Value, stride: Value, padding: Value, dilation: Value, ceil: Value):
        has_stride = stride is not None and not (is_list(stride) and length(stride) == 0)
        self.x, self.axes = x, axes_of(x, last(count))
        self.sizes, self.dilations = per_axis(size, count), per_axis(dilation, count)
        self.strides = per_axis(stride, count) if has_stride else self.sizes
        self.before = per_axis(padding, count)
        self.after = [self.margin_for_last_window(axis) for axis in last(count)] if ceil else self.before

    def margin_for_last_window(self, axis: int) -> Value:
        """It may hang over the padding, but not start there."""
        size, stride, margin = self.x.size(axis), self.strides[axis], self.before[axis]
        extent = reach(self.sizes[axis], self.dilations[axis])
        steps = smaller((size + 2 * margin - extent + stride - 1) // stride, (size + margin - 1) // stride)
        return larger(steps * stride + extent - size - margin, 0)

    def reduced(self, function: str, outside: float) -> Node:
        whole = with_margins(self.x, self.before, self.after, outside)
        return reduce(function, real(windows(whole, self.sizes, self.strides, self.dilations)), self.axes)

    def counts(self, sums: Node, with_padding: Value) -> Value:
        """How many elements each of the sums has."""
        if with_padding and self.after is self.before:
            return product(self.sizes)
        counts = []
        for axis in last(len(self.sizes)):
            places = with_trailing_axes(arange(sums.size(axis - len(self.sizes))), len(self.sizes) - 1 - axis)
            start, margin = places * self.strides[axis] - self.before[axis], self.before[axis] if with_padding else 0
            end = apply("min", start + self.sizes[axis], self.x.size(axis) + margin)
            counts.append(end - apply("max", start, -margin))
        return in_kind(math.prod(counts[1:], start=counts[0]), "f32")


def as_columns(slid: Node, count: int) -> Node:
    """A copy of the windows, as [..., channels by places in a window, windows]."""
    columns = copied(view("movedim", slid, last(count), [axis - count for axis in last(count)]))
    return view("flatten", view("flatten", columns, -count, -1), -count - 2, -2)


def convolved(x: Node, filters: Node, sizes: list[Value], strides: Any, dilations: Any, bias: Node | None) -> Node:
    """`filters` is [groups, outputs of a group, its inputs by places in a window]."""
    count, dtype = len(sizes), float_dtype(x)
    slid = windows(view("unflatten", x, -count - 1, [filters.size(0), -1]), sizes, strides, dilations)
    places = [slid.size(axis - count) for axis in last(count)]
    result = matmul(real(filters), real(as_columns(slid, count)))
    if bias is not None:
        result = result + real(view("reshape", bias, [filters.size(0), -1, 1]))
    return view("unflatten", view("flatten", stored_as(result, dtype), -3, -2), -1, places)


def convolved_by_planes(
    x: Node,
    weight: Node,
    bias: Node | None,
    strides: list[Value],
    margins: list[Value],
    dilations: list[Value],
    groups: Value,
) -> Node:
    """The routine has no third axis. So each place along that is an image, whose channels hold the planes it reads."""
    if len(strides) < 3:
        return convolved_by_routine(x, weight, bias, strides, margins, dilations, groups)
    whole = x if shortcut(margins[0] + margins[3] == 0) else padded(x, [(-3, margins[0], margins[3])], 0)
    slid = view("unfold", whole, -3, reach(weight.size(2), dilations[0]), strides[0])
    stacks = copied(view("movedim", cut(slid, -1, None, None, dilations[0]), [-4, -1], [-5, -3]))
    images, filters = view("flatten", view("flatten", stacks, -4, -3), 0, -4), view("flatten", weight, 1, 2)
    y = convolved_by_routine(images, filters, bias, strides[1:], [*margins[1:3], *margins[4:]], dilations[1:], groups)
    return view("movedim", view("unflatten", y, 0, stacks.shape[:-4]), -4, -3)


@operator("F.unfold")
def image_to_columns(x: Node, kernel_size: Value, dilation: Value = 1, padding: Value = 0, stride: Value = 1) -> Node:
    margins = per_axis(padding, 2)
    whole = with_margins(x, margins, margins, 0)
    return as_columns(windows(whole, *(per_axis(value, 2) for value in (kernel_size, stride, dilation))), 2)


def define(count: int) -> None:
    def max_pool(
        x: Node,
        kernel_size: Value,
        stride: Value = None,
        padding: Value = 0,
        dilation: Value = 1,
        ceil_mode: Value = False,
        return_indices: Value = False,
    ) -> Node:
        if return_indices:
            raise Refusal("return_indices is not supported")
        dtype, pool = float_dtype(x), Pool(x, count, kernel_size, stride, padding, dilation, ceil_mode)
        return finished(pool.reduced("amax", -math.inf), dtype, pool.axes, False)

    def avg_pool(
        x: Node,
        kernel_size: Value,
        stride: Value = None,
        padding: Value = 0,
        ceil_mode: Value = False,
        count_include_pad: Value = True,
        divisor_override: Value = None,
    ) -> Node:
        dtype, pool = float_dtype(x), Pool(x, count, kernel_size, stride, padding, 1, ceil_mode)
        sums = pool.reduced("sum", 0)
        divisor = pool.counts(sums, count_include_pad) if divisor_override is None else divisor_override
        return finished(sums / divisor, dtype, pool.axes, False)

    def conv(
        x: Node,
        weight: Node,
        bias: Node | None = None,
        stride: Value = 1,
        padding: Value = 0,
        dilation: Value = 1,
        groups: Value = 1,
    ) -> Node:
        sizes, dilations = [weight.size(axis) for axis in last(count)], per_axis(dilation, count)
        if isinstance(padding, (str, String)):
            totals = [reach(*pair) - 1 if padding == "same" else 0 for pair in zip(sizes, dilations, strict=True)]
            before, after = [total // 2 for total in totals], [(total + 1) // 2 for total in totals]
        else:
            before = after = per_axis(padding, count)
        strides = per_axis(stride, count)
        if suits_routine(sizes, strides, dilations):
            return convolved_by_planes(x, weight, bias, strides, [*before, *after], dilations, groups)
        filters = view("unflatten", view("flatten", weight, 1, -1), 0, [groups, -1])
        return convolved(with_margins(x, before, after, 0), filters, sizes, strides, dilations, bias)

    def conv_transpose(
        x: Node,
        weight: Node,
        bias: Node | None = None,
        stride: Value = 1,
        padding: Value = 0,
        output_padding: Value = 0,
        groups: Value = 1,
        dilation: Value = 1,
    ) -> Node:
        """A convolution of the input, spread out with zeros, with the reversed filters."""
        sizes, dilations = [weight.size(axis) for axis in last(count)], per_axis(dilation, count)
        edges = [reach(*pair) - 1 for pair in zip(sizes, dilations, strict=True)]
        extra, cropped = per_axis(output_padding, count), per_axis(padding, count)
        spread = padded(x, [(a, edges[a], edges[a] + extra[a]) for a in last(count)], 0, per_axis(stride, count))
        for axis in last(count):
            if not is_just(cropped[axis], 0):
                spread = cut(spread, axis, cropped[axis], spread.size(axis) - cropped[axis])
        by_output = view("transpose", view("unflatten", view("flatten", weight, 2, -1), 0, [groups, -1]), 1, 2)
        filters, ones = copied(flip(by_output, -1)), [1] * count
        if suits_routine(sizes, ones, dilations):
            filters = view("unflatten", view("flatten", filters, 0, 1), -1, sizes)
            return convolved_by_planes(spread, filters, bias, ones, [0] * 2 * count, dilations, groups)
        return convolved(spread, view("flatten", filters, 2, 3), sizes, ones, dilations, bias)

    for function in (max_pool, avg_pool, conv, conv_transpose):
        operator(f"{function.__name__}{count}d", f"F.{function.__name__}{count}d")(function)


for _count in (1, 2, 3):
    define(_count)
