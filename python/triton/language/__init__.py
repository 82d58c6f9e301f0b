"""`triton.language`. A name that is not here is not in Triton-Ascend either, so using it is the kernel's mistake."""

from typing import NoReturn

from cairn.triton.library.loops import parallel

from .._missing import missing_attributes as _missing_attributes
from . import core, extra, math, random, standard
from .core import *

# Early releases have these, and `parallel`, in the language itself.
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
from .math import *
from .random import *
from .standard import *

del globals()["tanh"]  # Only `math` and libdevice have it.

_LACKING = ("constexpr_type", "semantic", "slice", "str_to_ty", "target_info", "tensor_descriptor_type", "tuple_type")


def __getattr__(name: str) -> NoReturn:
    if name in _LACKING:
        _missing_attributes(__name__)(name)
    hint = f": use libdevice.{name}" if name[0] != "_" and name in vars(extra.cann.libdevice) else ""
    raise AttributeError(f"triton.language has no {name}{hint}")
