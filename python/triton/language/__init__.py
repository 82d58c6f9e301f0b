"""`triton.language`. A name that is not here is not in Triton-Ascend either, so using it is the kernel's mistake."""

from typing import NoReturn

from cairn.triton.library.loops import parallel

from .._missing import missing_attributes as _missing_attributes
from . import core, extra, math, random, standard
from .core import *

# Release 3.2 has these, `parallel` and `tanh` in the language itself.
from .extra.cann.extension import (
    compile_hint,
    extract_slice,
    get_element,
    insert_slice,
    multibuffer,
    sync_block_all,
    sync_block_set,
    sync_block_wait,
)
from .math import (
    abs,
    cdiv,
    ceil,
    cos,
    div_rn,
    erf,
    exp,
    exp2,
    fdiv,
    floor,
    fma,
    log,
    log2,
    rsqrt,
    sin,
    sqrt,
    sqrt_rn,
    tanh,
    umulhi,
)
from .random import *
from .standard import *

_LACKING = (
    "constexpr_type",
    "index_select",
    "semantic",
    "slice",
    "str_to_ty",
    "target_info",
    "tensor_descriptor_type",
    "tuple_type",
)


def __getattr__(name: str) -> NoReturn:
    if name in _LACKING:
        _missing_attributes(__name__)(name)
    hint = f": use libdevice.{name}" if name[0] != "_" and name in vars(extra.cann.libdevice) else ""
    raise AttributeError(f"triton.language has no {name}{hint}")
