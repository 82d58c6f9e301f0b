from cairn.triton.library.arithmetic import PropagateNan, add, clamp, maximum, minimum, mul, sub, where
from cairn.triton.library.builtin import unsupported as _unsupported
from cairn.triton.library.creation import arange, cast, full, num_programs, program_id, to_tensor
from cairn.triton.library.debugging import (
    assume,
    debug_barrier,
    device_assert,
    device_print,
    max_constancy,
    max_contiguous,
    multiple_of,
    static_assert,
    static_print,
)
from cairn.triton.library.loops import condition, static_range
from cairn.triton.library.loops import range_ as range
from cairn.triton.library.memory import (
    atomic_add,
    atomic_and,
    atomic_cas,
    atomic_max,
    atomic_min,
    atomic_or,
    atomic_xchg,
    atomic_xor,
    load,
    store,
)
from cairn.triton.library.products import dot, dot_scaled
from cairn.triton.library.reductions import associative_scan, histogram, map_elementwise, reduce
from cairn.triton.library.shapes import (
    broadcast,
    broadcast_to,
    cat,
    expand_dims,
    gather,
    item,
    join,
    permute,
    reshape,
    split,
    trans,
    view,
)
from cairn.triton.library.windows import (
    advance,
    load_tensor_descriptor,
    make_block_ptr,
    make_tensor_descriptor,
    store_tensor_descriptor,
)
from cairn.triton.types import (
    bfloat16,
    block_type,
    dtype,
    float8e4b8,
    float8e4b15,
    float8e4nv,
    float8e5,
    float8e5b16,
    float16,
    float32,
    float64,
    get_int_dtype,
    int1,
    int8,
    int16,
    int32,
    int64,
    pointer_type,
    uint8,
    uint16,
    uint32,
    uint64,
    void,
)
from cairn.triton.values import Descriptor as tensor_descriptor
from cairn.triton.values import Tensor as tensor
from cairn.triton.values import const, constexpr

from .._missing import missing_attributes as _missing_attributes

__getattr__ = _missing_attributes(__name__)

TRITON_MAX_TENSOR_NUMEL = 1 << 20
pi32_t = pointer_type(int32)
tuple = tuple
inline_asm_elementwise = _unsupported("tl.inline_asm_elementwise")
extern_elementwise = _unsupported("tl.extern_elementwise")
