"""Concatenation and padding."""

from collections.abc import Sequence

from ..dtypes import promoted
from ..graph import Node, Part, Step, apply
from ..primitives import arange, assemble, select, view
from ..promotion import of_one_type
from ..registry import operator
from ..sequences import replaced
from ..symbols import Value, is_constant, is_just, larger
from .arithmetic import sub
from .indexing import picked
from .views import along, cut

Margins = Sequence[tuple[int, Value, Value]]  # An axis, with what comes before and after.


def joined_parts(tensors: Sequence[Node], shape: Value, places: Sequence[Step]) -> Node:
    dtype = promoted(*(x.dtype for x in tensors))
    values = of_one_type(tensors, dtype, all(x.dtype.is_same(dtype) for x in tensors))
    return assemble(shape, dtype, [Part(value, (place,)) for value, place in zip(values, places, strict=True)])


@operator("cat", "concat", "concatenate")
def cat(tensors: Sequence[Node], dim: Value = 0) -> Node:
    places, end = [], 0
    for x in tensors:
        start, end = end, end + x.size(dim)
        places.append(("slice", (dim, start, end, 1)))
    return joined_parts(tensors, replaced(tensors[0].shape, dim, end), places)


@operator("stack")
def stack(tensors: Sequence[Node], dim: Value = 0) -> Node:
    shape = replaced(view("unsqueeze", tensors[0], dim).shape, dim, len(tensors))
    return joined_parts(tensors, shape, [("take", (dim, at)) for at in range(len(tensors))])


@operator("hstack")
def hstack(tensors: Sequence[Node]) -> Node:
    parts = [x if x.rank > 0 else view("unsqueeze", x, 0) for x in tensors]
    return cat(parts, 0 if parts[0].rank == 1 else 1)


@operator("vstack")
def vstack(tensors: Sequence[Node]) -> Node:
    return cat([view("unsqueeze", x, 0) if x.rank == 1 else x for x in tensors])


def padded(x: Node, margins: Margins, value: Value, spacings: Sequence[Value] | None = None) -> Node:
    """No margin may be negative. With spacings, the elements go that far apart."""
    shape, steps = x.shape, []
    for (axis, before, after), spacing in zip(margins, spacings or [1] * len(margins), strict=True):
        if not is_just([before, after, spacing], [0, 0, 1]):
            end = before + (x.size(axis) - 1) * spacing + 1
            shape = replaced(shape, axis, end + after)
            steps.append(("slice", (axis, before, end, spacing)))
    if not steps:
        return x
    fill, inner = of_one_type([value, x], x.dtype, False)
    return assemble(shape, x.dtype, [Part(fill), Part(inner, tuple(steps))])


def edge_place(place: Node, size: Value, mode: Value) -> Node:
    """Where a place outside an axis takes its value from."""
    if mode == "replicate":
        return apply("min", apply("max", place, 0), size - 1)
    if mode == "reflect":
        return apply("sub", size - 1, apply("abs", size - 1 - apply("abs", place)))
    if mode == "circular":
        return select(place >= size, place - size, place)
    raise ValueError("mode must be constant, replicate, reflect or circular")


@operator("F.pad")
def pad(x: Node, pad: Value, mode: Value = "constant", value: Value = None) -> Node:
    sides = list(pad)
    margins = [(-1 - at // 2, sides[at], sides[at + 1]) for at in range(0, len(sides), 2)]
    if mode == "constant" or mode == "circular":  # Negative margins crop first.
        for axis, before, after in margins:
            if not (is_constant([before, after]) and min(before, after) >= 0):
                x = cut(x, axis, larger(-before, 0), x.size(axis) - larger(-after, 0))
        margins = [(axis, larger(before, 0), larger(after, 0)) for axis, before, after in margins]
    if mode == "constant":
        return padded(x, margins, 0 if value is None else value)
    for axis, before, after in margins:
        if not is_just([before, after], [0, 0]):
            places = along(arange(before + x.size(axis) + after), x, axis) - before
            x = picked(x, axis, edge_place(places, x.size(axis), mode))
    return x


@operator("diff")
def diff(x: Node, n: Value = 1, dim: Value = -1) -> Node:
    for _ in range(n):
        x = sub(cut(x, dim, 1, None), cut(x, dim, 0, -1))
    return x
