"""Loads, stores and atomics through pointers."""

from typing import Any

from ..builder import Builder
from ..conversions import as_choice, as_mask, as_tensor, broadcast, common_shape, convert, fit
from ..errors import Mistake
from ..types import dtype, int1, int8, pointer_type
from ..values import BlockPointer, Tensor, describe
from . import windows
from .builtin import Builtin, builtin, method


def _pointer(b: Builder, value: Any, writes: bool) -> tuple[Tensor, dtype]:
    """The pointer and what it points to. In memory, Triton treats a bool as an int8."""
    if not isinstance(value, Tensor) or not isinstance(value.dtype, pointer_type):
        raise Mistake(f"a pointer is needed here, not {describe(value)}")
    if writes and value.dtype.const:
        raise Mistake("a tl.const pointer cannot be written through")
    if value.dtype.element_ty == int1:
        return convert(b, value, pointer_type(int8)), int8
    return value, value.dtype.element_ty


def _check_cache_hints(b: Builder, modifier: Any, modifiers: tuple[str, ...], policy: Any) -> None:
    hints = [
        as_choice(modifier, "cache_modifier", modifiers),
        as_choice(policy, "eviction_policy", ("evict_first", "evict_last")),
    ]
    if hint := hints[0] or hints[1]:
        b.warn("gpu-leftover", f"the cache hint {hint!r} is for GPUs, and does nothing on Ascend", "Remove it.")


def _fit_to_pointer(b: Builder, x: Tensor, pointer: Tensor, what: str) -> Tensor:
    if x.shape and len(x.shape) != len(pointer.shape):
        raise Mistake(f"the {what}, {x}, must be a scalar or have the rank of the pointer, {pointer}")
    return fit(b, x, pointer.shape)


@builtin
def load(
    b: Builder,
    pointer: Any,
    mask: Any = None,
    other: Any = None,
    boundary_check: Any = (),
    padding_option: Any = "",
    cache_modifier: Any = "",
    eviction_policy: Any = "",
    volatile: Any = False,
    care_padding: Any = True,
) -> Tensor:
    _check_cache_hints(b, cache_modifier, (".ca", ".cg", ".cv"), eviction_policy)
    if isinstance(pointer, BlockPointer):
        if mask is not None or other is not None:
            raise Mistake("a load through a block pointer takes boundary_check, not mask or other")
        return windows.read(b, pointer, windows.checked_axes(pointer, boundary_check), padding_option)
    places, element = _pointer(b, pointer, writes=False)
    if boundary_check or padding_option:
        raise Mistake("boundary_check and padding_option are for block pointers: use mask and other")
    if mask is None and other is not None:
        raise Mistake("tl.load takes `other` only with a mask")

    extras = [] if mask is None else [as_mask(b, mask)]
    if other is not None:
        extras.append(convert(b, as_tensor(b, other), element))
    shape = common_shape(places, *extras)
    if shape and not places.shape:
        raise Mistake("a load through a scalar pointer takes only a scalar mask and a scalar `other`")
    result = b.new_value(element, shape)
    result.was_bool = pointer.dtype.element_ty == int1
    padding = "undefined" if len(extras) == 1 and not care_padding else None
    b.emit("load", [broadcast(b, places, shape), *(fit(b, x, shape) for x in extras)], [result], padding=padding)
    return result


def _written(b: Builder, pointer: Any, value: Any, mask: Any) -> list[Tensor]:
    """The operands of a store or an atomic."""
    places, element = _pointer(b, pointer, writes=True)
    operands = [places, _fit_to_pointer(b, convert(b, as_tensor(b, value), element), places, "value")]
    return operands if mask is None else [*operands, _fit_to_pointer(b, as_mask(b, mask), places, "mask")]


@method
@builtin
def store(
    b: Builder,
    pointer: Any,
    value: Any,
    mask: Any = None,
    boundary_check: Any = (),
    cache_modifier: Any = "",
    eviction_policy: Any = "",
) -> None:
    _check_cache_hints(b, cache_modifier, (".wb", ".cg", ".cs", ".wt"), eviction_policy)
    if not isinstance(pointer, BlockPointer):
        if boundary_check:
            raise Mistake("boundary_check is for block pointers: use a mask")
        b.emit("store", _written(b, pointer, value, mask))
        return
    value = as_tensor(b, value)
    if mask is not None:
        raise Mistake("a store through a block pointer takes boundary_check, not a mask")
    if value.dtype != pointer.element:
        raise Mistake(f"a store through a block pointer does not convert {value.dtype} to {pointer.element}: cast it")
    windows.write(b, pointer, windows.checked_axes(pointer, boundary_check), value)


def _check_ordering(b: Builder, sem: Any, scope: Any) -> None:
    sem = as_choice(sem, "sem", ("acquire", "release", "acq_rel", "relaxed"))
    scope = as_choice(scope, "scope", ("gpu", "cta", "sys"))
    if sem not in ("", "acq_rel") or scope not in ("", "gpu"):
        message = "Ascend has only the default ordering and scope of atomics, 'acq_rel' and 'gpu', and ignores others"
        b.warn("atomic-ordering", message, "Remove sem and scope.")


def _atomic(name: str, kind: str) -> Builtin:
    def atomic(b: Builder, pointer: Any, val: Any, mask: Any = None, sem: Any = None, scope: Any = None) -> Tensor:
        _check_ordering(b, sem, scope)
        operands = _written(b, pointer, val, mask)
        if kind in ("and", "or", "xor") and not operands[1].dtype.is_int():
            raise Mistake(f"tl.{name} takes integers, not {operands[1].dtype}")
        old = b.new_value(operands[1].dtype, operands[0].shape)
        b.emit("atomic", operands, [old], kind=kind)
        return old

    return method(Builtin(atomic, name))


atomic_add, atomic_max, atomic_min, atomic_and, atomic_or, atomic_xor = (
    _atomic(f"atomic_{kind}", kind) for kind in ("add", "max", "min", "and", "or", "xor")
)
atomic_xchg = _atomic("atomic_xchg", "exchange")


@method
@builtin
def atomic_cas(b: Builder, pointer: Any, cmp: Any, val: Any, sem: Any = None, scope: Any = None) -> Tensor:
    _check_ordering(b, sem, scope)
    places, expected = _written(b, pointer, cmp, None)
    old = b.new_value(expected.dtype, places.shape)
    b.emit("compare_exchange", [places, expected, _written(b, pointer, val, None)[1]], [old])
    return old
