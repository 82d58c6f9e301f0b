"""What the functions of triton.language give, and which rules they are held to. Any other gives an unknown tile."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from ..abstract import library
from ..abstract.expressions import MORE, Spread
from ..abstract.values import UNKNOWN, External, Sequence, Unknown, Value, integers_of, items_of, truth
from .tiles import (
    PointerType,
    Shape,
    Tile,
    bits_of,
    broadcast,
    dtype_named,
    is_float,
    promote,
    shape_given,
    shape_of,
)

if TYPE_CHECKING:
    from .interpreter import KernelInterpreter as Walk

Handler = Callable[..., Value]
HANDLERS: dict[str, Handler] = {}
ELEMENTWISE = {
    **{"maximum": "max", "minimum": "min", "umulhi": "mulhi", "fdiv": "divide", "div_rn": "divide", "sqrt_rn": "sqrt"},
    **{name: name for name in ("abs", "add", "sub", "mul", "fma", "clamp", "floor", "ceil", "pow", "relu", "softmax")},
}
REDUCTIONS = {
    "sum": "add",
    "xor_sum": "xor",
    "reduce": "custom",
    **{name: name for name in ("max", "min", "argmax", "argmin")},
}
ATOMICS = {f"atomic_{kind}": kind for kind in ("add", "max", "min", "and", "or", "xor", "xchg")}
UNCHANGED = {"multiple_of", "max_contiguous", "max_constancy", "constexpr", "advance"}
WITHOUT_EFFECT = {"static_assert", "static_print", "compile_hint", "multibuffer", "assume", "debug_barrier"}


def handles(*names: str) -> Callable[[Handler], Handler]:
    """The handler takes the walk, the function's name, and then the function's own parameters."""

    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(names, handler))
        return handler

    return register


def call(walk: "Walk", name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    operands = [*arguments, *keywords.values()]
    if name in WITHOUT_EFFECT:
        return None
    if not operands or MORE in keywords or any(isinstance(each, Spread) for each in arguments):
        return UNKNOWN
    if name in UNCHANGED:
        return operands[0]
    if name in ELEMENTWISE or name in walk.checks.rules.tables["floating_only"]:
        numbers = [each for each in operands if shape_of(each) is not None or isinstance(each, Tile | Unknown)]
        keeps_nan = any(isinstance(each, External) and each.name.endswith(".ALL") for each in operands)
        return walk.elementwise(
            ELEMENTWISE.get(name, name) + ".nan" * keeps_nan, numbers[: 1 if name == "softmax" else None]
        )
    if name not in HANDLERS:
        return walk.compute(None, None, operands) if any(isinstance(each, Tile) for each in operands) else UNKNOWN
    try:
        bound = inspect.signature(HANDLERS[name]).bind(walk, name, *arguments, **keywords)
    except TypeError:
        return UNKNOWN
    walk.checks.check_keywords("atomic" if name in ATOMICS else name, bound.arguments | keywords)
    return HANDLERS[name](*bound.args, **bound.kwargs)


def as_tile(value: Value) -> Tile:
    return value if isinstance(value, Tile) else Tile(promote([value]), shape_of(value))


def constant_shape(walk: "Walk", name: str, sizes: Value) -> Shape:
    if any(isinstance(size, Tile) for size in items_of(sizes) or []):
        fix = "Declare the parameter as tl.constexpr, or use a constant size and a mask."
        kind = "arange-bounds" if name == "arange" else "run-time-shape"
        walk.checks.report(kind, True, f"the sizes in {name} must be compile-time constants", fix)
    walk.checks.check_size(shape_given(sizes))
    return shape_given(sizes)


def listed(values: tuple[Value, ...], keywords: dict[str, Value]) -> Value:
    """Sizes or axes, given one by one or as one sequence."""
    values = values or tuple(keywords[key] for key in ("shape", "dims") if key in keywords)
    is_one = len(values) == 1 and (isinstance(values[0], Sequence) or values[0] == UNKNOWN)
    return values[0] if is_one else Sequence(list(values))


# Scalars and ranges.


@handles("program_id", "num_programs")
def program_id(walk: "Walk", name: str, axis: Value) -> Value:
    return Tile("i32", ())


@handles("cdiv")
def cdiv(walk: "Walk", name: str, x: Value, div: Value) -> Value:
    if isinstance(x, Tile) or isinstance(div, Tile):
        return walk.elementwise("div", [x, div])
    return library.compute("triton.cdiv", x, div)


@handles("range", "parallel", "static_range")
def loop_range(walk: "Walk", name: str, *bounds: Value, **_: Value) -> Value:
    if name == "static_range":
        return library.make_range(list(bounds))
    return Sequence(None, Tile("i64" if any(as_tile(bound).dtype == "i64" for bound in bounds) else "i32", ()))


@handles("pointer_type")
def pointer_type(walk: "Walk", name: str, element_ty: Value, *_: Value, **__: Value) -> Value:
    return PointerType(element_ty)


# New tiles.


@handles("arange")
def arange(walk: "Walk", name: str, start: Value, end: Value) -> Value:
    if type(start) is int and type(end) is int and not 0 <= start < end:
        walk.checks.report(
            "arange-bounds", True, f"arange({start}, {end}) needs 0 <= start < end", "Add an offset after."
        )
    constant_shape(walk, name, Sequence([bound for bound in (start, end) if isinstance(bound, Tile)]))
    length = end - start if type(start) is int and type(end) is int else UNKNOWN
    return Tile("i32", constant_shape(walk, name, Sequence([length])))


@handles("zeros")
def zeros(walk: "Walk", name: str, shape: Value, dtype: Value) -> Value:
    walk.checks.check_type("const", dtype_named(dtype))
    return Tile(dtype_named(dtype), constant_shape(walk, name, shape))


@handles("full")
def full(walk: "Walk", name: str, shape: Value, value: Value, dtype: Value) -> Value:
    return zeros(walk, name, shape, dtype)


@handles("zeros_like")
def zeros_like(walk: "Walk", name: str, input: Value) -> Value:
    return Tile(as_tile(input).dtype, shape_of(input))


# Memory.


@handles("make_block_ptr")
def make_block_ptr(
    walk: "Walk", name: str, base: Value, shape: Value, strides: Value, offsets: Value, block_shape: Value, order: Value
) -> Value:
    return replace(as_tile(base), shape=constant_shape(walk, name, block_shape))


@handles("make_tensor_descriptor")
def make_descriptor(walk: "Walk", name: str, base: Value, shape: Value, strides: Value, block_shape: Value) -> Value:
    return make_block_ptr(walk, name, base, shape, strides, None, block_shape, None)


def access(walk: "Walk", operation: str, pointer: Value, mask: Value) -> Tile:
    """The place that is accessed. Its dtype is None unless it is known to be a pointer."""
    tile = as_tile(pointer)
    if len(tile.bases) == 1:
        walk.pointer_parameters |= tile.bases
    walk.offsets += [tile.buffer] if tile.buffer else []
    shape = broadcast([tile.shape, mask.shape]) if isinstance(mask, Tile) else tile.shape
    place = Tile(tile.dtype if tile.is_pointer else None, shape, buffer=tile.buffer)
    walk.checks.check_type(operation, place.dtype, place.shape)
    walk.checks.check_addresses(operation, place)
    return place


def mark_copied(walk: "Walk", tile: Tile) -> Tile:
    if tile.buffer and walk.loop_frames:
        tile.buffer.is_copied_in_loop = True
    return tile


@handles("load")
def load(
    walk: "Walk",
    name: str,
    pointer: Value,
    mask: Value = None,
    other: Value = None,
    boundary_check: Value = None,
    padding_option: Value = None,
    cache_modifier: Value = None,
    *_: Value,
    **__: Value,
) -> Value:
    place = access(walk, name, pointer, mask)
    loaded = walk.compute(place.dtype, place.shape, [place])
    if loaded.buffer:
        loaded.buffer.loaded_from = as_tile(pointer).bases
    return mark_copied(walk, loaded)


@handles("store")
def store(walk: "Walk", name: str, pointer: Value, value: Value, mask: Value = None, *_: Value, **__: Value) -> None:
    place = access(walk, name, pointer, mask)
    for buffer in walk.read([place, mark_copied(walk, as_tile(value))]):
        walk.lifetimes.store(buffer)


@handles(*ATOMICS)
def atomic(
    walk: "Walk", name: str, pointer: Value, val: Value, mask: Value = None, sem: Value = None, scope: Value = None
) -> Value:
    store(walk, f"atomic.{ATOMICS[name]}", pointer, val, mask)
    return walk.compute(None, shape_of(pointer), [])


# Arithmetic.


@handles("cast")
def cast(
    walk: "Walk", name: str, input: Value, dtype: Value, rounding: Value = None, bitcast: Value = False, **_: Value
) -> Value:
    tile, target = as_tile(input), dtype_named(dtype)
    if isinstance(dtype, PointerType):
        return replace(tile, dtype=dtype_named(dtype.element), is_pointer=True)
    if tile.is_pointer or truth(bitcast) is not False or (target and target == tile.dtype):
        return replace(tile, dtype=target, is_pointer=False)
    for each in (tile.dtype, target):
        walk.checks.check_type("cast.float" if is_float(tile.dtype) or is_float(target) else "cast", each, tile.shape)
    return replace(walk.elementwise("cast", [tile], target), bases=tile.bases)


@handles("where")
def where(walk: "Walk", name: str, condition: Value, x: Value, y: Value) -> Value:
    if as_tile(x).is_pointer or as_tile(y).is_pointer:
        return replace(as_tile(x), shape=broadcast([shape_of(each) for each in (condition, x, y)]))
    return walk.elementwise("select", [condition, x, y])


@handles("dot")
def dot(
    walk: "Walk",
    name: str,
    input: Value,
    other: Value,
    acc: Value = None,
    input_precision: Value = None,
    *more: Value,
    **keywords: Value,
) -> Value:
    a, b = as_tile(input), as_tile(other)
    walk.uses_cube = True
    for factor in (a, b):
        walk.checks.check_type("dot", factor.dtype)
    if isinstance(acc, Tile) and acc.dtype == "f16" and not more and "out_dtype" not in keywords:
        walk.checks.report("dot-accumulator", True, "dot does not accumulate in float16", "Accumulate in float32.")
    dtype = None if a.dtype is None else "f32" if is_float(a.dtype) else "i32"
    result = walk.compute(dtype, (*a.shape[:-1], b.shape[-1]) if a.shape and b.shape else None, [a, b, acc])
    walk.checks.check_cube([a, b], result)
    for tile in (a, b, result):
        if tile.buffer:
            tile.buffer.is_on_cube = True
    return result


@handles(*REDUCTIONS)
def reduce(walk: "Walk", name: str, input: Value, axis: Value = None, *more: Value, **keywords: Value) -> Value:
    if isinstance(input, Sequence):
        return Sequence([reduce(walk, name, each, axis, *more, **keywords) for each in input.items or []] or None)
    tile = as_tile(input)
    position = {"sum": 0, "xor_sum": 0, "max": 2, "min": 2}.get(name, 1)
    keeps = truth(keywords.get("keep_dims", more[position] if position < len(more) else False))
    wants_indices = name in ("max", "min") and truth(keywords.get("return_indices", more[0] if more else False))
    operation = f"reduce.arg{name}" if wants_indices else f"reduce.{REDUCTIONS[name]}"
    slow = walk.checks.slowness(operation, tile.dtype, tile.shape)
    shape: Shape = None
    if tile.shape and keeps is not None and (axis is None or type(axis) is int):
        kept = [axis is not None and i != axis % len(tile.shape) for i in range(len(tile.shape))]
        shape = tuple(
            size if is_kept else 1 for size, is_kept in zip(tile.shape, kept, strict=True) if is_kept or keeps
        )
    is_kept_type = tile.dtype is not None and bits_of(tile.dtype) >= 32 and "dtype" not in keywords
    dtype = "i32" if name.startswith("arg") else tile.dtype if is_kept_type else None
    result = walk.compute(dtype, shape, [tile, Tile(deferred=slow)])
    if tile.buffer and result.buffer:
        walk.lifetimes.add_scratch(result.buffer, tile.buffer.elements // 2, tile.buffer.bits)
    if wants_indices is None:
        return UNKNOWN
    return Sequence([result, walk.compute("i32", shape, [tile])]) if wants_indices else result


@handles("cumsum", "cumprod", "associative_scan")
def scan(walk: "Walk", name: str, input: Value, axis: Value = 0, *_: Value, **__: Value) -> Value:
    if isinstance(input, Sequence):
        return Sequence([scan(walk, name, each, axis) for each in input.items or []] or None)
    tile = as_tile(input)
    slow = walk.checks.slowness("scan", tile.dtype, tile.shape, axis)
    return walk.compute(tile.dtype, tile.shape, [tile, Tile(deferred=slow)])


# Rearranging.


@handles("sort", "flip")
def sort(walk: "Walk", name: str, x: Value, *_: Value, **__: Value) -> Value:
    tile = as_tile(x)
    walk.checks.check_type(name, tile.dtype)
    walk.checks.check_rank(name, tile.shape)
    return walk.compute(tile.dtype, tile.shape, [tile])


@handles("gather")
def gather(walk: "Walk", name: str, src: Value, index: Value, axis: Value) -> Value:
    walk.checks.check_type(name, as_tile(src).dtype)
    walk.checks.check_rank(name, shape_of(src))
    return walk.compute(as_tile(src).dtype, shape_of(index), [src, index])


@handles("reshape", "view", "broadcast_to")
def reshape(walk: "Walk", name: str, input: Value, *sizes: Value, **keywords: Value) -> Value:
    return replace(as_tile(input), shape=constant_shape(walk, name, listed(sizes, keywords)))


@handles("expand_dims")
def expand_dims(walk: "Walk", name: str, input: Value, axis: Value) -> Value:
    tile = as_tile(input)
    if tile.shape is None or type(axis) is not int:
        return replace(tile, shape=None)
    at = axis % (len(tile.shape) + 1)
    return replace(tile, shape=(*tile.shape[:at], 1, *tile.shape[at:]))


@handles("permute", "trans")
def permute(walk: "Walk", name: str, input: Value, *dims: Value, **keywords: Value) -> Value:
    tile, order = as_tile(input), integers_of(listed(dims, keywords))
    walk.checks.check_rank("permute", tile.shape)
    order = (1, 0) if order == () else order
    if tile.shape is None or order is None or sorted(order) != list(range(len(tile.shape))):
        return replace(tile, shape=None)
    return replace(tile, shape=tuple(tile.shape[axis] for axis in order))


@handles("extract_slice")
def extract_slice(walk: "Walk", name: str, ful: Value, offsets: Value, sizes: Value, strides: Value) -> Value:
    return replace(as_tile(ful), shape=shape_given(sizes))


@handles("insert_slice")
def insert_slice(walk: "Walk", name: str, ful: Value, sub: Value, *_: Value, **__: Value) -> Value:
    return walk.compute(as_tile(ful).dtype, shape_of(ful), [ful, sub])


@handles("get_element")
def get_element(walk: "Walk", name: str, src: Value, indice: Value) -> Value:
    return walk.compute(as_tile(src).dtype, (), [src])
