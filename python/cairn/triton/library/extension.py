"""`triton.language.extra.cann.extension`: slices, indexed copies, hints, and the two sides of a mixed core."""

import enum
import math
from collections.abc import Iterator, Sequence
from typing import Any

from .. import device, operators
from ..builder import Builder, Region, Statement
from ..conversions import (
    along,
    as_axis,
    as_choice,
    as_index,
    as_integer,
    as_shape,
    as_tensor,
    as_tuple,
    broadcast,
    convert,
    reshape,
)
from ..errors import Mistake, NotSupported
from ..types import Shape, int32, int64
from ..values import Tensor
from . import memory, reductions, shapes
from .builtin import Builtin, builtin, method
from .windows import all_of, base_pointer, places_of, positions, scalars, within

PIPE = enum.Enum("PIPE", "PIPE_S PIPE_V PIPE_M PIPE_MTE1 PIPE_MTE2 PIPE_MTE3 PIPE_ALL PIPE_FIX")


def _part(b: Builder, whole: Tensor, offsets: Any, sizes: Shape, strides: Any) -> tuple[tuple[Tensor, ...], list[int]]:
    """The offsets and strides of a part of a tile."""
    rank = len(whole.shape)
    steps = [as_integer(stride, "each stride") for stride in as_tuple(strides)]
    if not 0 < rank == len(sizes) == len(steps) or min(steps) < 0:
        raise Mistake(f"a slice of {whole} needs a size and a stride of at least 0 for each of its dimensions")
    starts = scalars(b, offsets, int32, rank, "offsets")
    for axis, (start, size, step) in enumerate(zip(starts, sizes, steps, strict=True)):
        first = start.constant or 0
        if first < 0 or first + (size - 1) * step >= whole.shape[axis]:
            raise Mistake(f"along axis {axis}, this slice goes outside {whole}")
    return starts, steps


@method
@builtin
def extract_slice(b: Builder, ful: Any, offsets: Any, sizes: Any, strides: Any) -> Tensor:
    whole, shape = as_tensor(b, ful), as_shape(sizes)
    starts, steps = _part(b, whole, offsets, shape, strides)
    return b.pure("slice", [whole, *starts], whole.dtype, shape, strides=steps)


@method
@builtin
def insert_slice(b: Builder, ful: Any, sub: Any, offsets: Any, sizes: Any, strides: Any) -> Tensor:
    whole, part = as_tensor(b, ful), as_tensor(b, sub)
    if part.dtype != whole.dtype or part.shape != as_shape(sizes):
        raise Mistake(f"the part to insert must be {whole.dtype}{list(as_shape(sizes))}, not {part}")
    starts, steps = _part(b, whole, offsets, part.shape, strides)
    return b.pure("insert", [whole, part, *starts], whole.dtype, whole.shape, strides=steps)


@method
@builtin
def get_element(b: Builder, src: Any, indice: Any) -> Tensor:
    ones = (1,) * len(as_tensor(b, src).shape)
    return reshape(b, extract_slice.apply(b, src, indice, ones, ones), ())


@builtin
def sort(b: Builder, ptr: Any, dim: Any = -1, descending: Any = False) -> Tensor:
    return reductions.sort_rows(b, ptr, dim, descending)


@builtin
def flip(b: Builder, ptr: Any, dim: Any = -1) -> Any:
    return shapes.flip.apply(b, ptr, dim)


def _indices(b: Builder, value: Any) -> Tensor:
    index = as_tensor(b, value)
    if not index.dtype.is_int() or not index.shape:
        raise Mistake(f"the index must be a tile of integers, not {index}")
    return index


def _indexed_region(
    b: Builder, pointer: Any, shape: Shape, axis: int, index: Tensor, boundary: Any, strides: Any, start: Any, end: Any
) -> tuple[Tensor, Tensor]:
    """Pointers and mask for the block from `start` to `end`, whose place along `axis` comes from `index`."""
    rank = len(shape)
    starts, ends = scalars(b, start, int64, rank, "start_offset"), scalars(b, end, int64, rank, "end_offset")
    with b.lowering():
        coordinates = [positions(b, first, each, shape) for each, first in enumerate(starts)]
        limits = [operators.compare(b, "lt", each, last) for each, last in zip(coordinates, ends, strict=True)]
        coordinates[axis] = convert(b, index, int64)
        mask = all_of(b, [*limits, within(b, index, as_index(b, boundary, int64, "index_boundary"))], shape)[0]
        steps = scalars(b, strides, int64, rank, "the strides")
        return places_of(b, base_pointer(b, pointer), coordinates, steps, shape), mask


@method
@builtin
def gather_out_to_ub(
    b: Builder,
    src: Any,
    index: Any,
    index_boundary: Any,
    dim: Any,
    src_stride: Any,
    end_offset: Any,
    start_offset: Any,
    other: Any = None,
) -> Any:
    index = _indices(b, index)
    axis = as_axis(dim, len(index.shape))
    where = _indexed_region(b, src, index.shape, axis, index, index_boundary, src_stride, start_offset, end_offset)
    return memory.load.apply(b, *where, other)


@method
@builtin
def scatter_ub_to_out(
    b: Builder,
    ptr: Any,
    value: Any,
    index: Any,
    index_boundary: Any,
    dim: Any,
    dst_stride: Any,
    end_offset: Any,
    start_offset: Any,
) -> None:
    index = _indices(b, index)
    axis = as_axis(dim, len(index.shape))
    places, mask = _indexed_region(
        b, ptr, index.shape, axis, index, index_boundary, dst_stride, start_offset, end_offset
    )
    memory.store.apply(b, places, value, mask)


def _row_index(b: Builder, index: Any, dim: Any, rank: int) -> tuple[int, Tensor]:
    """An axis other than the last, and a list of indices laid along it."""
    axis, index = as_axis(dim, rank), _indices(b, index)
    if axis == rank - 1:
        raise Mistake("the indexed axis cannot be the last one")
    return axis, along(b, reshape(b, index, (math.prod(index.shape),)), axis, rank)


@method
@builtin
def index_put(
    b: Builder,
    ptr: Any,
    index: Any,
    value: Any,
    dim: Any,
    index_boundary: Any,
    end_offset: Any,
    start_offset: Any,
    dst_stride: Any,
) -> None:
    shape = as_tensor(b, value).shape
    axis, rows = _row_index(b, index, dim, len(shape))
    if rows.shape[axis] != shape[axis]:
        raise Mistake(
            f"index_put needs {shape[axis]} indices, one for each row along axis {axis}, not {rows.shape[axis]}"
        )
    places, mask = _indexed_region(b, ptr, shape, axis, rows, index_boundary, dst_stride, start_offset, end_offset)
    memory.store.apply(b, places, value, mask)


@method
@builtin
def index_select_simd(
    b: Builder, src: Any, dim: Any, index: Any, src_shape: Any, src_offset: Any, read_shape: Any
) -> Any:
    rank = len(as_tuple(read_shape))
    axis, rows = _row_index(b, index, dim, rank)
    shape = as_shape((*read_shape[:axis], rows.shape[axis], *read_shape[axis + 1 :]))
    sizes, starts = scalars(b, src_shape, int64, rank, "src_shape"), scalars(b, src_offset, int64, rank, "src_offset")
    with b.lowering():
        strides = [b.constant(1, int64)]
        for size in reversed(sizes[1:]):
            strides.insert(0, operators.multiply(b, size, strides[0]))
        coordinates = [positions(b, first, each, shape) for each, first in enumerate(starts)]
        limits = (operators.compare(b, "lt", coordinates[each], sizes[each]) for each in range(rank) if each != axis)
        mask = all_of(b, limits, shape)[0]
        coordinates[axis] = convert(b, rows, int64)
        places = places_of(b, base_pointer(b, src), coordinates, strides, shape)
    return memory.load.apply(b, places, broadcast(b, mask, shape))


@builtin
def compile_hint(b: Builder, ptr: Any, hint_name: Any, hint_val: Any = None) -> None:
    """Hints steer the chip's compiler, and only these two change a result."""
    as_tensor(b, ptr)
    if hint_name == "bitwise_mask" or (hint_name, hint_val) == ("overflow_mode", "saturate"):
        raise NotSupported(f"compile_hint {hint_name!r}")


@builtin
def multibuffer(b: Builder, src: Any, size: Any) -> None:
    as_tensor(b, src)
    if as_integer(size, "size") != 2:
        raise Mistake(f"multibuffer takes only a size of 2, not {size}")


@builtin
def debug_barrier(b: Builder, sync_mode: Any) -> None:
    b.emit("barrier")


def _signal(name: str) -> Builtin:
    def signal(
        b: Builder, sender: Any, receiver: Any, event_id: Any, sender_pipe: Any = None, receiver_pipe: Any = None
    ) -> None:
        """The cube's and the vector's statements run in the order written, which serves if a wait follows its set."""
        if {sender, receiver} != {"cube", "vector"}:
            raise Mistake(f"{name} goes from 'cube' to 'vector' or back, not from {sender!r} to {receiver!r}")
        if isinstance(event_id, int) and not 0 <= event_id < 16:
            raise Mistake(f"an event_id is from 0 to 15, not {event_id}")
        if name == "sync_block_set":
            b.signals.add((sender, None if isinstance(event_id, Tensor) else event_id))
        elif not any(
            side == sender and (event is None or event == event_id or isinstance(event_id, Tensor))
            for side, event in b.signals
        ):
            raise NotSupported("a sync_block_wait that is written before its sync_block_set")
        else:
            b.emit("barrier")

    return Builtin(signal, name)


sync_block_set, sync_block_wait = map(_signal, ("sync_block_set", "sync_block_wait"))


@builtin
def sync_block_all(b: Builder, mode: Any, event_id: Any) -> None:
    as_choice(mode, "mode", ("all_cube", "all_vector", "all", "all_sub_vector"))
    raise NotSupported("sync_block_all")


@builtin
def sub_vec_num(b: Builder) -> int:
    cube, vector = device.core_counts()
    return vector // cube


@builtin
def sub_vec_id(b: Builder) -> Tensor:
    b.sub_vector = b.sub_vector or (len(b.body.statements), b.new_value(int64))
    return b.sub_vector[1]


def _operations(statements: Sequence[Statement]) -> Iterator[str]:
    for statement in statements:
        yield statement.name
        for region in statement.regions:
            yield from _operations(region.statements)


def repeat_for_sub_vectors(b: Builder) -> None:
    """Ends a kernel. What follows its first sub_vec_id() runs once for each vector core that serves a cube core."""
    if b.sub_vector is None:
        return
    start, counter = b.sub_vector
    rest = Region([counter], b.body.statements[start:])
    del b.body.statements[start:]
    if {"dot", "return"} & set(_operations(rest.statements)):
        raise NotSupported("a tl.dot or a return after sub_vec_id()")
    count = sub_vec_num.apply(b) if "dot" in _operations(b.body.statements) else 1
    b.body.pure_results.clear()  # Some have moved into the loop.
    b.emit("for", [b.constant(bound, int64) for bound in (0, count, 1)], [], [rest])


def _only_on_950(name: str) -> Builtin:
    def refuse(*arguments: Any, **keywords: Any) -> None:
        raise Mistake(f"{name} exists only on the Ascend 950")

    return Builtin(refuse, name)


copy, copy_from_ub_to_l1, fixpipe = map(_only_on_950, ("copy", "copy_from_ub_to_l1", "fixpipe"))
