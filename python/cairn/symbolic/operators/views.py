"""Operators that move no element, and conversions."""

from typing import Any

import torch

from ..dtypes import DType, as_dtype, promoted, shown
from ..graph import Node, Operand, broadcast, highest
from ..primitives import copied, view, without_axes
from ..promotion import converted, result_dtype
from ..recording import Refusal
from ..registry import Pieces, operator
from ..sequences import Numbers, is_list, joined, repeated, replaced, shape_argument, span
from ..symbols import Value, choose, concrete, is_constant, is_just, pinned, text


def plain(axes: Value) -> Value:
    return list(axes) if isinstance(axes, (tuple, range)) else axes


def cut(x: Node, axis: Value, start: Value, stop: Value, step: Value = 1) -> Node:
    if (start is None or is_just(start, 0)) and stop is None and is_just(step, 1):
        return x
    return view("slice", x, axis, start, stop, step)


def with_trailing_axes(x: Node, count: Value) -> Node:
    if not is_constant(count):
        return view("reshape", x, joined(x.shape, repeated([1], count)), rank=x.rank + count)
    for _ in range(concrete(count)):
        x = view("unsqueeze", x, -1)
    return x


def along(vector: Node, x: Node, axis: Value) -> Node:
    """A tensor of rank 1, shaped to broadcast along that axis of `x`."""
    if is_constant(axis) and (axis < 0 or is_constant(x.rank)):
        return with_trailing_axes(vector, -1 - axis if axis < 0 else x.rank - 1 - axis)
    return view("reshape", vector, replaced(repeated([1], x.rank), axis, -1), rank=x.rank)


def along_channels(vector: Node, x: Node) -> Node:
    return along(vector, x, 1)


@operator("reshape", "Tensor.view", is_view=True)
def reshape(x: Node, *sizes: Value, **named: Value) -> Node:
    sizes += tuple(named.values())
    if isinstance(sizes[0], (torch.dtype, DType)):
        raise Refusal("a kernel cannot read one dtype's bits as another's")
    return view("reshape", x, shape_argument(sizes))


@operator("Tensor.view_as", "Tensor.reshape_as", is_view=True)
def reshape_as(x: Node, other: Node) -> Node:
    return view("reshape", x, other.shape)


@operator("broadcast_to", "Tensor.expand", is_view=True)
def expand(x: Node, *sizes: Value, **named: Value) -> Node:
    return view("expand", x, shape_argument((*sizes, *named.values())))


@operator("Tensor.expand_as", is_view=True)
def expand_as(x: Node, other: Node) -> Node:
    return view("expand", x, other.shape)


@operator("broadcast_tensors")
def broadcast_tensors(*tensors: Node) -> tuple[Node, ...]:
    written = f"broadcast({', '.join(text(x.shape) for x in tensors)})"
    shape = Numbers(written, broadcast(*(x.example for x in tensors)))
    return tuple(view("expand", x, shape) for x in tensors)


@operator("flatten", "ravel", is_view=True)
def flatten(x: Node, start_dim: Value = 0, end_dim: Value = -1) -> Node:
    return view("flatten", x, start_dim, end_dim)


@operator("unflatten", is_view=True)
def unflatten(x: Node, dim: Value, sizes: Value) -> Node:
    return view("unflatten", x, dim, shape_argument((sizes,)))


@operator("squeeze", is_view=True)
def squeeze(x: Node, dim: Value = None) -> Node:
    if x.op == "reduce" and dim is not None and text(plain(dim)) == text(x.detail):
        return without_axes(x, x.detail)
    return view("squeeze", x, span(0, x.rank) if dim is None else plain(dim))


@operator("unsqueeze", is_view=True)
def unsqueeze(x: Node, dim: Value) -> Node:
    return view("unsqueeze", x, dim)


@operator("permute", is_view=True)
def permute(x: Node, *axes: Value, **named: Value) -> Node:
    return view("permute", x, shape_argument((*axes, *named.values())))


@operator("transpose", "swapaxes", "swapdims", is_view=True)
def transpose(x: Node, dim0: Value, dim1: Value) -> Node:
    return view("transpose", x, dim0, dim1)


@operator("t", is_view=True)
def transpose_matrix(x: Node) -> Node:
    return view("transpose", x, 0, -1)


@operator("Tensor.T", is_view=True)
def reverse_axes(x: Node) -> Node:
    return view("transpose", x, -2, -1) if x.rank == 2 else view("permute", x, list(range(pinned(x.rank)))[::-1])


@operator("Tensor.mT", is_view=True)
def transpose_last(x: Node) -> Node:
    return view("transpose", x, -2, -1)


@operator("movedim", "moveaxis", is_view=True)
def movedim(x: Node, source: Value, destination: Value) -> Node:
    return view("movedim", x, plain(source), plain(destination))


@operator("Tensor.unfold", is_view=True)
def unfold(x: Node, dimension: Value, size: Value, step: Value) -> Node:
    return view("unfold", x, dimension, size, step)


@operator("diagonal", is_view=True)
def diagonal(x: Node, offset: Value = 0, dim1: Value = 0, dim2: Value = 1) -> Node:
    return view("diagonal", x, offset, dim1, dim2)


@operator("narrow", is_view=True)
def narrow(x: Node, dim: Value, start: Value, length: Value) -> Node:
    start = start if is_constant(start) and start >= 0 else choose(start < 0, start + x.size(dim), start)
    return cut(x, dim, start, start + length)


@operator("select", is_view=True)
def select(x: Node, dim: Value, index: Value) -> Node:
    return view("take", x, dim, index)


@operator("chunk", is_view=True)
def chunk(x: Node, chunks: Value, dim: Value = 0) -> Pieces:
    made, wanted, elements = chunks, concrete(chunks), x.example[concrete(dim)]
    # The elements can run out early, as 5 do after 3 of 4 chunks.
    if 0 < elements <= (elements + wanted - 1) // wanted * (wanted - 1):
        length = (x.size(dim) + chunks - 1) // chunks
        made = (x.size(dim) + length - 1) // length
    return Pieces(made, lambda at: view("chunk", x, chunks, dim, at))


@operator("split", "split_with_sizes", is_view=True)
def split(x: Node, split_size_or_sections: Value = None, dim: Value = 0, split_size: Value = None) -> Any:
    size = split_size if split_size_or_sections is None else split_size_or_sections
    if not is_list(size):
        return Pieces((x.size(dim) + size - 1) // size, lambda at: cut(x, dim, at * size, (at + 1) * size))
    sizes = list(size)
    return tuple(cut(x, dim, sum(sizes[:at]), sum(sizes[: at + 1])) for at in range(len(sizes)))


@operator("unbind", is_view=True)
def unbind(x: Node, dim: Value = 0) -> Pieces:
    return Pieces(x.size(dim), lambda at: view("take", x, dim, at))


@operator("detach", "positive", "Tensor.cpu", "Tensor.cuda", is_view=True)
def same(x: Node, *_: object) -> Node:
    return x


@operator("clone", "Tensor.contiguous")
def clone(x: Node) -> Node:
    return x


@operator("Tensor.to", "Tensor.type")
def to(x: Node, *targets: Any, dtype: Any = None, copy: bool = False) -> Node:
    for target in targets:
        if isinstance(target, (Node, DType, torch.dtype, type)):
            dtype = target.dtype if isinstance(target, Node) else target
    return x if dtype is None else converted(x, as_dtype(dtype))


operator("Tensor.type_as")(lambda x, other: converted(x, other.dtype))


def define_conversion(method: str, dtype: torch.dtype) -> None:
    operator(f"Tensor.{method}")(lambda x: converted(x, as_dtype(dtype)))


for _method in ("float", "double", "half", "bfloat16", "int", "long", "short", "bool"):
    define_conversion(_method, getattr(torch, _method))
define_conversion("char", torch.int8)
define_conversion("byte", torch.uint8)

operator("promote_types")(lambda type1, type2: shown(promoted(as_dtype(type1), as_dtype(type2))))
operator("is_floating_point")(lambda x: x.dtype.has_kind("f32"))
operator("is_complex")(lambda x: False)
operator("is_tensor")(lambda x: isinstance(x, Node))
operator("numel")(lambda x: x.shape.numel())
operator("Tensor.element_size")(lambda x: x.dtype.pinned().itemsize)


@operator("result_type")
def result_type(x: Operand, other: Operand) -> Any:
    return shown(result_dtype(x, other))


def define_limits(name: str) -> None:
    limits = getattr(torch, name)
    operator(name)(lambda dtype=torch.float32: limits(as_dtype(dtype).pinned()))


define_limits("finfo")
define_limits("iinfo")


@operator("Tensor.repeat", "tile")
def repeat(x: Node, *counts: Value, **named: Value) -> Node:
    times = list(shape_argument((*counts, *named.values())))
    if not is_constant(x.rank) or x.rank < len(times):
        x = view("reshape", x, joined(repeated([1], len(times) - x.rank), x.shape), rank=highest([x.rank, len(times)]))
    for back, count in enumerate(reversed(times), 1):
        if not is_just(count, 1):
            spaced = view("unsqueeze", x, -back - 1)
            x = view(
                "flatten", copied(view("expand", spaced, replaced(spaced.shape, -back - 1, count))), -back - 1, -back
            )
    return x


@operator("repeat_interleave")
def repeat_interleave(x: Node, repeats: Operand, dim: Value = None, output_size: Value = None) -> Node:
    if isinstance(repeats, Node):
        raise Refusal("the shape of its result depends on the values")
    x, dim = (flatten(x), 0) if dim is None else (x, dim if is_constant(dim) and dim >= 0 else dim % x.rank)
    spaced = view("unsqueeze", x, dim + 1)
    return view("flatten", copied(view("expand", spaced, replaced(spaced.shape, dim + 1, repeats))), dim, dim + 1)


@operator("pixel_shuffle", "F.pixel_shuffle")
def pixel_shuffle(x: Node, upscale_factor: Value) -> Node:
    blocks = view("unflatten", x, -3, [-1, upscale_factor, upscale_factor])
    mixed = copied(view("movedim", blocks, [-4, -3], [-3, -1]))
    return view("flatten", view("flatten", mixed, -2, -1), -3, -2)


@operator("pixel_unshuffle", "F.pixel_unshuffle")
def pixel_unshuffle(x: Node, downscale_factor: Value) -> Node:
    blocks = view("unflatten", view("unflatten", x, -1, [-1, downscale_factor]), -3, [-1, downscale_factor])
    return view("flatten", copied(view("movedim", blocks, [-3, -1], [-4, -3])), -5, -3)


@operator("meshgrid")
def meshgrid(*tensors: Any, indexing: Value = "ij") -> tuple[Node, ...]:
    vectors = tensors[0] if isinstance(tensors[0], (list, tuple)) else tensors
    grids = broadcast_tensors(*(with_trailing_axes(x, len(vectors) - 1 - at) for at, x in enumerate(vectors)))
    return tuple(transpose(grid, 0, 1) for grid in grids) if indexing == "xy" and len(grids) > 1 else grids
