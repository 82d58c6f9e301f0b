"""Subscripts, gathers and scatters."""

import functools
from typing import Any

from ..dtypes import INT64
from ..graph import Node, Operand, Part, Step, apply
from ..primitives import arange, copied, gather, in_kind, position, select, stored_as, view, viewed
from ..promotion import as_index, computable, converted, is_filled, operand, written_into
from ..recording import Refusal
from ..registry import operator
from ..routines import RESULT_DTYPE, has_routines, routine
from ..sequences import is_list
from ..symbols import Value, is_just, larger, pinned, shortcut, smaller
from .arithmetic import masked_fill, scaled
from .creation import distance_from_diagonal, filled, tensor
from .views import along, cut, flatten, with_trailing_axes

COMBINE = {"sum": "add", "add": "add", "prod": "mul", "multiply": "mul", "amax": "max", "amin": "min"}
STRIP_ENTRIES, LINE_ENTRIES = 2048, 16384


def picked(x: Node, axis: Value, index: Node) -> Node:
    """`index` broadcasts with `x`, but for that axis."""
    return gather(view("table", x, axis), index)


def has_long_columns(x: Node, dim: Value, index: Node) -> bool:
    """True where one line of the table fits a core's UB, but hardly a strip of neighbours, and is worth transposing."""
    made = index
    while made.op == "cast":
        made = made.args[0]
    if is_just(dim, -1) or made.function == "expand":  # Whole rows are copied as they are.
        return False
    entries, later_axes = x.size(dim), x.rank - 1 - dim % x.rank
    margins = [entries - STRIP_ENTRIES, LINE_ENTRIES + 1 - entries, 8 * index.size(dim) - entries]
    return shortcut(functools.reduce(smaller, [*margins, later_axes, index.size(-1) - 7]) > 0)


@operator("gather")
def gather_along(x: Node, dim: Value, index: Node, sparse_grad: bool = False) -> Node:
    table, places = view("trim", x, index.shape, dim), as_index(index)
    if not (has_routines() and has_long_columns(x, dim, places)):
        return picked(table, dim, places)
    table, places = (copied(view("transpose", each, dim, -1)) for each in (table, places))
    return view("transpose", copied(picked(table, -1, places)), dim, -1)


@operator("take_along_dim")
def take_along_dim(x: Node, indices: Node, dim: Value = None) -> Node:
    return take(x, flatten(indices)) if dim is None else picked(x, dim, as_index(indices))


@operator("take")
def take(x: Node, index: Node) -> Node:
    return gather(flatten(x), as_index(index))


@operator("index_select")
def index_select(x: Node, dim: Value, index: Node) -> Node:
    return picked(x, dim, along(as_index(index), x, dim))


@operator("F.embedding")
def embedding(x: Node, weight: Node, padding_idx: Value = None, max_norm: Value = None, *_: Any, **__: Any) -> Node:
    if max_norm is not None:
        raise Refusal("with max_norm it changes its weight")
    return gather(view("transpose", weight, 0, 1), view("unsqueeze", as_index(x), -1))


@operator("F.one_hot")
def one_hot(x: Node, num_classes: Value = -1) -> Node:
    if num_classes == -1:
        raise Refusal("without num_classes, the shape of its result depends on the values")
    return stored_as(in_kind(apply("eq", view("unsqueeze", as_index(x), -1), arange(num_classes)), "i32"), INT64)


def listed_axes(*dims: Value) -> list[Value]:
    return [axis for dim in dims for axis in (dim if is_list(dim) else [dim])]


@operator("flip")
def flip(x: Node, *axes: Value, dims: Value = ()) -> Node:
    for axis in listed_axes(*axes, dims):
        x = picked(x, axis, x.size(axis) - 1 - position(x, axis))
    return x


operator("flipud")(lambda x: flip(x, 0))
operator("fliplr")(lambda x: flip(x, 1))


@operator("roll")
def roll(x: Node, shifts: Value, dims: Value = None) -> Node:
    if dims is None:
        return view("reshape", roll(flatten(x), shifts, 0), x.shape)
    for shift, axis in zip(listed_axes(shifts), listed_axes(dims), strict=True):
        x = picked(x, axis, position(x, axis) - shift % larger(x.size(axis), 1))  # Negative places count from the end.
    return x


@operator("triu")
def triu(x: Node, diagonal: Value = 0) -> Node:
    return masked_fill(x, distance_from_diagonal(x.size(-2), x.size(-1)) < diagonal, 0)


@operator("tril")
def tril(x: Node, diagonal: Value = 0) -> Node:
    return masked_fill(x, distance_from_diagonal(x.size(-2), x.size(-1)) > diagonal, 0)


@operator("diag_embed")
def diag_embed(x: Node) -> Node:
    is_on = apply("eq", distance_from_diagonal(x.size(-1), x.size(-1)), 0)
    return stored_as(select(is_on, view("unsqueeze", computable(x), -1), 0), x.dtype)


@operator("diag")
def diag(x: Node, diagonal: Value = 0) -> Node:
    if x.rank != 1:
        return view("diagonal", x, diagonal, 0, 1)
    zeros = filled([x.size(0) + abs(diagonal)] * 2, 0, x.dtype)
    return written_into(zeros, Part(x, (("diagonal", (diagonal, 0, 1)),)), True)


def by_routine(x: Node, dim: Value, index: Node, values: Node, combine: str) -> Node | None:
    """None where it must be a kernel of the sketch. `index` broadcasts to `values`."""
    if not has_routines():
        return None
    kind = "bits" if not combine and x.type == values.type == "bits" else x.dtype.kind()
    if kind == "bool" or (kind, combine) == ("i64", "mul"):
        return None
    table = None if is_filled(x) and x.args[0].is_constant(0) else operand(x, kind)
    shape = x.detail[0] if is_filled(x) else x.shape
    arguments = [table, shape, dim, index, operand(values, kind), combine or "set", x.dtype, RESULT_DTYPE]
    return routine("scatter_along", arguments, shape=shape, kind=kind, dtype=x.dtype)


def scattered(x: Node, dim: Value, index: Node, values: Operand, combine: str) -> Node:
    places = as_index(index)
    if isinstance(values, Node):
        values = cut(view("trim", values, index.shape, dim), dim, 0, index.size(dim))
        if (result := by_routine(x, dim, places, values, combine)) is not None:
            return result
    steps = (("trim", (index.shape, dim)), ("table", (dim,)))
    return written_into(x, Part(values, steps, places, combine, dim), True)


def combine_for(reduction: Value) -> str:
    found = next((combine for name, combine in COMBINE.items() if reduction == name), None)
    if found is None:
        raise Refusal(f"the reduction {reduction} is not supported")
    return found


@operator("scatter")
def scatter(x: Node, dim: Value, index: Node, src: Operand = None, reduce: Value = None, value: Value = None) -> Node:
    return scattered(x, dim, index, value if src is None else src, "" if reduce is None else combine_for(reduce))


@operator("scatter_add")
def scatter_add(x: Node, dim: Value, index: Node, src: Node) -> Node:
    return scattered(x, dim, index, src, "add")


@operator("scatter_reduce")
def scatter_reduce(x: Node, dim: Value, index: Node, src: Node, reduce: Value, include_self: Value = True) -> Node:
    combine = combine_for(reduce)
    if not include_self:  # For an extreme, any of the values will do as a start.
        x = scattered(x, dim, index, {"add": 0, "mul": 1}.get(combine, src), "")
    return scattered(x, dim, index, src, combine)


def at_slices(x: Node, dim: Value, index: Node, values: Operand, combine: str) -> Node:
    return written_into(x, Part(values, (("table", (dim,)),), along(as_index(index), x, dim), combine, dim), True)


def with_slices(x: Node, dim: Value, index: Node, source: Node, combine: str) -> Node:
    """`source` has a slice for each index."""
    result = by_routine(x, dim, along(as_index(index), x, dim), source, combine)
    return at_slices(x, dim, index, source, combine) if result is None else result


@operator("index_add")
def index_add(x: Node, dim: Value, index: Node, source: Node, alpha: Value = 1) -> Node:
    return with_slices(x, dim, index, scaled(source, alpha), "add")


operator("index_copy")(lambda x, dim, index, source: with_slices(x, dim, index, source, ""))
operator("index_fill")(lambda x, dim, index, value: at_slices(x, dim, index, value, ""))


def parsed(index: Any) -> tuple[list[Step], list[tuple[int, Node]]]:
    """A subscript's views, and its tensors with their axes in the last view. After `...`, axes count from the end."""
    entries = list(index) if isinstance(index, tuple) else [index]
    entries = [tensor(entry) if is_list(entry) else entry for entry in entries]
    dots = next((at for at, entry in enumerate(entries) if entry is Ellipsis), len(entries))
    steps: list[Step] = []
    tensors = []
    for side, axis, direction in ((entries[:dots], 0, 1), (entries[:dots:-1], -1, -1)):
        for entry in side:
            if entry is None:
                steps.append(("unsqueeze", (axis,)))
            elif isinstance(entry, Node):
                tensors.append((axis, entry))
            elif not isinstance(entry, slice):
                steps.append(("take", (axis, entry)))
                continue
            elif any(bound is not None for bound in (entry.start, entry.stop, entry.step)):
                steps.append(("slice", (axis, entry.start, entry.stop, 1 if entry.step is None else entry.step)))
            axis += direction
    return steps, tensors


def is_mask(index: Node) -> bool:
    return index.type in ("bits", "bool") and index.dtype.has_kind("bool")


def with_one_index(x: Node, tensors: list[tuple[int, Node]]) -> tuple[Node, int, Node]:
    """The indexed axes made into one, that axis, and its index."""
    if any(is_mask(index) for _, index in tensors):
        raise Refusal("with a tensor of bools, the shape of the result depends on the values")
    if len(tensors) == 1:
        return x, tensors[0][0], as_index(tensors[0][1])
    by_axis = {axis if axis >= 0 else axis + pinned(x.rank): as_index(index) for axis, index in tensors}
    first, last = min(by_axis), max(by_axis)
    if last - first >= len(by_axis):
        raise Refusal("the tensors of a subscript must be next to each other")
    flat: Operand = None
    for axis, index in sorted(by_axis.items()):
        place = select(index < 0, index + x.size(axis), index)
        flat = place if flat is None else flat * x.size(axis) + place
    return view("flatten", x, first, last), first, flat


@operator("Tensor.getitem", is_view=True)
def getitem(x: Node, index: Any) -> Node:
    steps, tensors = parsed(index)
    x = viewed(x, steps)
    if not tensors:
        return x
    x, axis, places = with_one_index(x, tensors)
    table = view("movedim", x, axis, -1)
    if axis != 0:
        for _ in range(pinned(places.rank)):
            table = view("unsqueeze", table, axis if axis > 0 else axis - 1)
    return gather(table, with_trailing_axes(places, -1 - axis if axis < 0 else x.rank - 1 - axis))


@operator("Tensor.setitem")
def setitem(x: Node, index: Any, value: Operand) -> Node:
    steps, tensors = parsed(index)
    value = converted(value, x.dtype) if isinstance(value, Node) else value
    if not tensors:
        return written_into(x, Part(value, tuple(steps)), True)
    axis, places = tensors[0]
    if len(tensors) == 1 and not steps and axis == 0 and is_mask(places):
        if isinstance(value, Node) and value.rank != 0:
            raise Refusal("with a tensor of bools, the value must be a number")
        return masked_fill(
            x, with_trailing_axes(places, 0 if places.extent == x.extent else x.rank - places.rank), value
        )
    if len(tensors) > 1 or is_mask(places) or places.rank != 1:
        raise Refusal("a subscript that is written to may hold one tensor, of integers and of rank 1")
    places = along(as_index(places), viewed(x, steps), axis)
    return written_into(x, Part(value, (*steps, ("table", (axis,))), places, "", axis), True)
