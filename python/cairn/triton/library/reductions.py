"""Reductions, scans and sorting, with the library's combiners or the kernel's own."""

import math
from collections.abc import Sequence
from typing import Any

from .. import operators
from ..builder import Builder, Region
from ..conversions import (
    as_axis,
    as_integer,
    as_mask,
    as_tensor,
    as_tuple,
    as_type,
    broadcast,
    common_shape,
    convert,
    elementwise,
    reshape,
    widen_half,
)
from ..errors import Mistake, NotSupported
from ..source import Source
from ..statements import inline
from ..types import Shape, int1, int32, uint32
from ..values import Tensor, describe, have_one_type
from .arithmetic import fdiv, floating, widen_bfloat16
from .builtin import Builtin, builtin, method
from .shapes import part_of

_KINDS = ("add", "mul", "max", "min", "and", "or", "xor")
_ON_BOOLS = {"add": "or", "max": "or", "mul": "and", "min": "and"}


def _plan(b: Builder, inputs: Sequence[Tensor], axis: Any, keep_dims: Any) -> tuple[list[Tensor], int, Shape, Shape]:
    """The IR's operands and axis, the shape that it gives, and the shape that the kernel gets."""
    shape = inputs[0].shape
    if axis is None:
        return [reshape(b, x, (math.prod(shape),)) for x in inputs], 0, (), (1,) * len(shape) if keep_dims else ()
    axis = as_axis(axis, len(shape))
    dropped = shape[:axis] + shape[axis + 1 :]
    return list(inputs), axis, dropped, (*shape[:axis], 1, *shape[axis + 1 :]) if keep_dims else dropped


def _reduce(b: Builder, kind: str, x: Tensor, axis: Any, keep_dims: Any, **attributes: object) -> Tensor:
    if x.dtype.is_ptr() or (kind in ("and", "or", "xor") and not x.dtype.is_int()):
        raise Mistake(f"this reduction does not take {x.dtype}")
    if kind in ("add", "mul") and (wide := widen_half(b, x)) is not x:
        return convert(b, _reduce(b, kind, wide, axis, keep_dims), x.dtype)  # The order of a 16-bit sum is not known.
    if x.dtype == int1:
        kind, x = (_ON_BOOLS.get(kind, kind), x) if kind in _KINDS else (kind, convert(b, x, int32))
    operands, axis, dropped, final = _plan(b, [x], axis, keep_dims)
    result = b.pure(
        "reduce", operands, x.dtype if kind in _KINDS else int32, dropped, axis=axis, kind=kind, **attributes
    )
    return reshape(b, result, final)


@method
@builtin
def sum_(b: Builder, input: Any, axis: Any = None, keep_dims: Any = False, dtype: Any = None) -> Tensor:
    x = as_tensor(b, input)
    if (dtype is not None and as_type(dtype) != x.dtype) or (x.dtype.is_int() and x.dtype.int_bitwidth < 32):
        message = f"on Ascend, tl.sum of {x.dtype} gives {x.dtype}: it does not widen as on GPUs, and ignores dtype="
        b.warn("narrow-sum", message, "Cast before summing.")
    return _reduce(b, "add", x, axis, keep_dims)


@method
@builtin
def xor_sum(b: Builder, input: Any, axis: Any = None, keep_dims: Any = False) -> Tensor:
    return _reduce(b, "xor", as_tensor(b, input), axis, keep_dims)


@method
@builtin
def reduce_or(b: Builder, input: Any, axis: Any, keep_dims: Any = False) -> Tensor:
    return _reduce(b, "or", as_tensor(b, input), axis, keep_dims)


def _extremes(kind: str) -> tuple[Builtin, Builtin]:
    def index(b: Builder, input: Any, axis: Any, tie_break_left: Any = True, keep_dims: Any = False) -> Tensor:
        x = widen_bfloat16(b, input)
        ties = None if tie_break_left else "last"
        return _reduce(b, f"arg{kind}", x, as_axis(axis, len(x.shape)), keep_dims, ties=ties)

    def value(
        b: Builder,
        input: Any,
        axis: Any = None,
        return_indices: Any = False,
        return_indices_tie_break_left: Any = True,
        keep_dims: Any = False,
        propagate_nan: Any = False,
    ) -> Any:
        x = widen_bfloat16(b, input)
        if return_indices:
            return _reduce(b, kind, x, axis, keep_dims), index(b, x, axis, return_indices_tie_break_left, keep_dims)
        propagates = x.dtype.is_floating() and getattr(propagate_nan, "value", propagate_nan)
        return _reduce(b, kind, widen_half(b, x), axis, keep_dims, nan="propagate" if propagates else None)

    return method(Builtin(value, kind)), method(Builtin(index, f"arg{kind}"))


max_, argmax = _extremes("max")
min_, argmin = _extremes("min")


@method
@builtin
def softmax(b: Builder, x: Any, dim: Any = None, keep_dims: Any = False, ieee_rounding: Any = False) -> Any:
    """As in Triton, the default axis is 0, and another needs keep_dims to line up."""
    dim = None if isinstance(dim, bool) else dim  # In release 3.2, the second argument is ieee_rounding.
    x, axis = floating(b, x, "softmax"), 0 if dim is None else dim
    weights = elementwise(b, "exp", operators.subtract(b, x, max_.apply(b, x, axis, keep_dims=keep_dims)))
    return fdiv.apply(b, weights, _reduce(b, "add", weights, axis, keep_dims))


def _scan(b: Builder, kind: str, x: Tensor, axis: Any, reverse: Any, **attributes: object) -> Tensor:
    if x.dtype.is_ptr():
        raise Mistake(f"a scan does not take {x.dtype}")
    if x.dtype == int1:
        return convert(b, _scan(b, _ON_BOOLS.get(kind, kind), convert(b, x, int32), axis, reverse), int1)
    axis = as_axis(axis, len(x.shape))
    return b.pure("scan", [x], x.dtype, x.shape, axis=axis, kind=kind, reverse=1 if reverse else None, **attributes)


@method
@builtin
def cumsum(b: Builder, input: Any, axis: Any = 0, reverse: Any = False, dtype: Any = None) -> Tensor:
    x = widen_bfloat16(b, input)
    if dtype is not None:
        x = convert(b, x, as_type(dtype))
    elif x.dtype.is_int() and x.dtype.int_bitwidth < 32:
        x = convert(b, x, int32 if x.dtype.is_int_signed() else uint32)
    return _scan(b, "add", x, axis, reverse)


@method
@builtin
def cumprod(b: Builder, input: Any, axis: Any = 0, reverse: Any = False) -> Tensor:
    return _scan(b, "mul", widen_bfloat16(b, input), axis, reverse)


def _call_on_scalars(b: Builder, function: Any, arguments: Sequence[Tensor]) -> Any:
    if not isinstance(function, Source):
        raise Mistake(f"a @triton.jit function is needed here, not {describe(function)}")
    return inline(b, function, arguments, {})


def _combiner(b: Builder, input: Any, function: Any) -> tuple[list[Tensor], Region]:
    inputs = [as_tensor(b, x) for x in as_tuple(input)]
    if len({x.shape for x in inputs}) != 1:
        raise Mistake(f"the tensors must have one shape, not {describe(tuple(inputs))}")
    with b.inside(Region([b.new_value(x.dtype) for x in inputs * 2])) as region:
        results = as_tuple(_call_on_scalars(b, function, region.parameters))
        expected = tuple(region.parameters[: len(inputs)])
        if not have_one_type(results, expected):
            raise Mistake(f"{function.__name__} must return {describe(expected)}, not {describe(results)}")
        b.emit("yield", results)
    return inputs, region


def _as_kind(region: Region) -> tuple[str, dict[str, str]] | None:
    """The IR's own kind of reduction, if the combiner is just that operation."""
    if len(region.statements) != 2:
        return None
    step, end = region.statements
    if (
        step.name not in _KINDS
        or set(step.operands) != set(region.parameters)
        or end.operands[0] is not step.results[0]
    ):
        return None
    return step.name, {"nan": "propagate"} if "nan=propagate" in step.attributes else {}


@method
@builtin
def reduce(b: Builder, input: Any, axis: Any, combine_fn: Any, keep_dims: Any = False) -> Any:
    inputs, region = _combiner(b, input, combine_fn)
    if len(inputs) == 1 and (simple := _as_kind(region)):
        results = [_reduce(b, simple[0], inputs[0], axis, keep_dims, **simple[1])]
    else:
        operands, axis, dropped, final = _plan(b, inputs, axis, keep_dims)
        reduced = [b.new_value(x.dtype, dropped) for x in inputs]
        b.emit("reduce", operands, reduced, [region], axis=axis)
        results = [reshape(b, x, final) for x in reduced]
    return tuple(results) if isinstance(input, tuple) else results[0]


@method
@builtin
def associative_scan(b: Builder, input: Any, axis: Any, combine_fn: Any, reverse: Any = False) -> Any:
    inputs, region = _combiner(b, input, combine_fn)
    if len(inputs) == 1 and (simple := _as_kind(region)):
        results = [_scan(b, simple[0], inputs[0], axis, reverse, **simple[1])]
    else:
        results, axis = b.new_values_like(inputs), as_axis(axis, len(inputs[0].shape))
        b.emit("scan", inputs, results, [region], axis=axis, reverse=1 if reverse else None)
    return tuple(results) if isinstance(input, tuple) else results[0]


@builtin
def map_elementwise(b: Builder, scalar_fn: Any, *args: Any, pack: Any = 1) -> Any:
    """A reduction over a new axis of two, whose combiner so runs once for each element."""
    if pack != 1:
        raise NotSupported("tl.map_elementwise with pack")
    inputs = [as_tensor(b, x) for x in args]
    shape = common_shape(*inputs)
    with b.inside(Region([b.new_value(x.dtype) for x in inputs])) as region:
        returned = _call_on_scalars(b, scalar_fn, region.parameters)
        outputs = [as_tensor(b, x) for x in as_tuple(returned)]
        b.emit("yield", [*region.parameters, *outputs])
    region.parameters += b.new_values_like([*outputs, *region.parameters, *outputs])

    operands = [broadcast(b, x, (2, *shape)) for x in [*inputs, *(b.constant(0, x.dtype) for x in outputs)]]
    results = [b.new_value(x.dtype, shape) for x in operands]
    with b.lowering():
        b.emit("reduce", operands, results, [region], axis=0)
    return tuple(results[len(inputs) :]) if isinstance(returned, tuple) else results[-1]


@method
@builtin
def histogram(b: Builder, input: Any, num_bins: Any, mask: Any = None) -> Tensor:
    x = as_tensor(b, input)
    if len(x.shape) != 1 or not x.dtype.is_int() or as_integer(num_bins, "num_bins") <= 0:
        raise Mistake(f"tl.histogram takes integers in one dimension and at least one bin, not {x} and {num_bins}")
    operands = [x] if mask is None else [x, broadcast(b, as_mask(b, mask), x.shape)]
    return b.pure("histogram", operands, int32, (num_bins,))


def sort_rows(b: Builder, value: Any, dim: Any, descending: Any) -> Tensor:
    x = as_tensor(b, value)
    last = as_axis(-1, len(x.shape))
    if dim is not None and as_axis(dim, len(x.shape)) != last:
        raise Mistake(f"only the last axis can be sorted, not axis {dim} of {x}")
    return b.pure("sort", [x], x.dtype, x.shape, axis=last, descending=1 if descending else None)


@method
@builtin
def sort(b: Builder, x: Any, dim: Any = None, descending: Any = False) -> Tensor:
    """Triton's is a sorting network, so it takes any type, but only powers of two."""
    if math.prod(as_tensor(b, x).shape).bit_count() != 1:
        raise Mistake(f"tl.sort needs sizes that are powers of two, not {x}: extension.sort takes any")
    with b.lowering():
        return sort_rows(b, x, dim, descending)


bitonic_merge = Builtin(sort.implementation, "bitonic_merge")


@builtin
def topk(b: Builder, x: Any, k: Any, dim: Any = None) -> Tensor:
    ranked = sort.apply(b, x, dim, descending=True)
    if as_integer(k, "k").bit_count() != 1 or not 0 < k <= ranked.shape[-1]:
        raise Mistake(f"k must be a power of two up to {ranked.shape[-1]}, not {k}")
    return part_of(b, ranked, (0,) * len(ranked.shape), (*ranked.shape[:-1], k))
