"""Functions that rearrange a tile's elements."""

import math
from typing import Any

from .. import conversions
from ..builder import Builder
from ..conversions import as_axis, as_integer, as_shape, as_tensor, as_tuple, common_shape
from ..errors import Mistake
from ..types import Shape, int32
from ..values import Tensor, describe
from .builtin import builtin, method


def _listed(values: tuple[Any, ...]) -> tuple[Any, ...]:
    """Sizes or axes, given one by one or as a tuple."""
    return as_tuple(values[0]) if len(values) == 1 else values


def subscript(b: Builder, x: Tensor, index: Any) -> Tensor:
    shape = list(x.shape)
    for axis, part in enumerate(as_tuple(index)):
        if part is None and axis <= len(shape):
            shape.insert(axis, 1)
        elif not isinstance(part, slice) or any(each is not None for each in (part.start, part.stop, part.step)):
            shown = "more indices than it has axes" if part is None else describe(part)
            raise Mistake(f"a tensor is indexed only by `:` and None, not {shown}: see extract_slice and get_element")
    return conversions.reshape(b, x, tuple(shape))


def part_of(b: Builder, x: Tensor, starts: Shape, sizes: Shape) -> Tensor:
    offsets = [b.constant(start, int32) for start in starts]
    return b.pure("slice", [x, *offsets], x.dtype, sizes, strides=[1] * len(sizes))


@builtin
def broadcast(b: Builder, input: Any, other: Any) -> tuple[Tensor, Tensor]:
    x, y = as_tensor(b, input), as_tensor(b, other)
    shape = common_shape(x, y)
    return conversions.broadcast(b, x, shape), conversions.broadcast(b, y, shape)


@method
@builtin
def broadcast_to(b: Builder, input: Any, *shape: Any) -> Tensor:
    x, sizes = as_tensor(b, input), as_shape(_listed(shape))
    if x.shape and len(x.shape) != len(sizes):
        raise Mistake(f"{x} cannot be broadcast to {list(sizes)}, which has another rank")
    return conversions.broadcast(b, x, sizes)


@method
@builtin
def reshape(b: Builder, input: Any, *shape: Any, can_reorder: Any = False) -> Tensor:
    return conversions.reshape(b, as_tensor(b, input), as_shape(_listed(shape)))


@method
@builtin
def view(b: Builder, input: Any, *shape: Any) -> Any:
    return reshape.apply(b, input, *shape)


@method
@builtin
def ravel(b: Builder, x: Any, can_reorder: Any = False) -> Tensor:
    x = as_tensor(b, x)
    return conversions.reshape(b, x, (math.prod(x.shape),))


@method
@builtin
def item(b: Builder, input: Any) -> Tensor:
    return conversions.reshape(b, as_tensor(b, input), ())


@method
@builtin
def expand_dims(b: Builder, input: Any, axis: Any) -> Tensor:
    x = as_tensor(b, input)
    rank = len(x.shape) + len(as_tuple(axis))
    new = {as_axis(each, rank) for each in as_tuple(axis)}
    if len(new) != len(as_tuple(axis)):
        raise Mistake(f"expand_dims names an axis twice in {axis}")
    sizes = iter(x.shape)
    return conversions.reshape(b, x, tuple(1 if each in new else next(sizes) for each in range(rank)))


@method
@builtin
def permute(b: Builder, input: Any, *dims: Any) -> Tensor:
    x = as_tensor(b, input)
    order = [as_integer(axis, "an axis") for axis in _listed(dims)]
    if sorted(order) != list(range(len(x.shape))):
        raise Mistake(f"{order} is not an order of the axes of {x}")
    if order == sorted(order):
        return x
    return b.pure("permute", [x], x.dtype, tuple(x.shape[axis] for axis in order), order=order)


@method
@builtin
def trans(b: Builder, input: Any, *dims: Any) -> Any:
    return permute.apply(b, input, _listed(dims) or (1, 0))


@method
@builtin
def flip(b: Builder, x: Any, dim: Any = None) -> Tensor:
    x = as_tensor(b, x)
    return b.pure("flip", [x], x.dtype, x.shape, axis=as_axis(-1 if dim is None else dim, len(x.shape)))


def _concatenate(b: Builder, x: Tensor, y: Tensor) -> Tensor:
    """Along the last axis."""
    if x.dtype != y.dtype:
        raise Mistake(f"{x} and {y} must have one type to be put together")
    shape = (*x.shape[:-1], x.shape[-1] + y.shape[-1])
    return b.pure("concat", [x, y], x.dtype, shape, axis=len(shape) - 1)


@builtin
def cat(b: Builder, input: Any, other: Any, can_reorder: Any = False) -> Tensor:
    x, y = as_tensor(b, input), as_tensor(b, other)
    if not can_reorder or len(x.shape) != 1 or len(y.shape) != 1:
        raise Mistake("tl.cat takes tensors of one dimension, with can_reorder=True")
    return _concatenate(b, x, y)


@builtin
def join(builder: Builder, a: Any, b: Any) -> Tensor:
    x, y = (conversions.reshape(builder, each, (*each.shape, 1)) for each in broadcast.apply(builder, a, b))
    return _concatenate(builder, x, y)


@builtin
def interleave(builder: Builder, a: Any, b: Any) -> Tensor:
    pairs = join.apply(builder, a, b)
    return conversions.reshape(builder, pairs, (*pairs.shape[:-2], math.prod(pairs.shape[-2:])))


@method
@builtin
def split(b: Builder, a: Any) -> tuple[Tensor, ...]:
    x = as_tensor(b, a)
    if x.shape[-1:] != (2,):
        raise Mistake(f"tl.split needs a last size of 2, not {x}")
    rest = x.shape[:-1]
    return tuple(conversions.reshape(b, part_of(b, x, (0,) * len(rest) + (i,), (*rest, 1)), rest) for i in (0, 1))


@method
@builtin
def gather(b: Builder, src: Any, index: Any, axis: Any) -> Tensor:
    x, index = as_tensor(b, src), as_tensor(b, index)
    axis = as_axis(axis, len(x.shape))
    if not index.dtype.is_int():
        raise Mistake(f"the index of tl.gather must hold integers, not {index.dtype}")
    others = [shape[:axis] + shape[axis + 1 :] for shape in (x.shape, index.shape)]
    if len(index.shape) != len(x.shape) or others[0] != others[1]:
        raise Mistake(f"the index {index} of tl.gather must have the sizes of {x}, except along axis {axis}")
    return b.pure("gather", [x, index], x.dtype, index.shape, axis=axis)
