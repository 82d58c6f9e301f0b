"""What `for`, `while` and `with` statements take."""

from typing import Any, NamedTuple

from ..builder import Builder
from ..conversions import as_choice, as_integer
from ..errors import Mistake
from .builtin import builtin


class Loop(NamedTuple):
    """Bounds that the kernel goes through at run time."""

    start: Any
    end: Any
    step: Any


class Scope:
    """Its statements run in order, whichever core they are meant for."""


def _bounds(first: Any, second: Any, step: Any) -> Loop:
    if isinstance(step, int) and step == 0:
        raise Mistake("a loop's step cannot be 0")
    start, end = (0, first) if second is None else (first, second)
    return Loop(start, end, 1 if step is None else step)


@builtin
def range_(
    b: Builder,
    arg1: Any,
    arg2: Any = None,
    step: Any = None,
    num_stages: Any = None,
    loop_unroll_factor: Any = None,
    disallow_acc_multi_buffer: Any = False,
    flatten: Any = False,
    warp_specialize: Any = False,
    disable_licm: Any = False,
) -> Loop:
    if num_stages is not None:
        b.warn("gpu-leftover", "num_stages is for GPUs, and does nothing on Ascend", "Remove it.")
    return _bounds(arg1, arg2, step)


@builtin
def parallel(
    b: Builder,
    arg1: Any,
    arg2: Any = None,
    step: Any = None,
    num_stages: Any = None,
    loop_unroll_factor: Any = None,
    bind_sub_block: Any = False,
) -> Loop:
    return _bounds(arg1, arg2, step)


@builtin
def static_range(b: Builder, arg1: Any, arg2: Any = None, step: Any = None) -> range:
    return range(*(as_integer(bound, "each bound of tl.static_range") for bound in _bounds(arg1, arg2, step)))


@builtin
def condition(b: Builder, arg1: Any, disable_licm: Any = False) -> Any:
    return arg1


@builtin
def scope(b: Builder, core_mode: Any = None, **hints: Any) -> Scope:
    as_choice(core_mode, "core_mode", ("cube", "vector"))
    return Scope()
