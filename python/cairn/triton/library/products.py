"""Matrix products."""

from typing import Any

from .. import operators
from ..builder import Builder
from ..conversions import as_choice, as_tensor, as_type, bitcast, broadcast, convert, elementwise, reshape
from ..errors import Mistake
from ..types import bfloat16, float16, float32, int8, int32
from ..values import Tensor
from .builtin import builtin
from .shapes import permute


def _is_hf32(input_precision: Any, allow_tf32: Any) -> bool:
    if input_precision is None:
        return bool(allow_tf32)
    if allow_tf32 is not None:
        raise Mistake("tl.dot takes input_precision or allow_tf32, not both")
    if input_precision != "tf32" and str(input_precision).lower() not in ("ieee", "hf32"):
        message = f"Ascend's tl.dot has no input_precision {input_precision!r}"
        raise Mistake(message, kind="dot-precision", fix="Use 'ieee' or 'hf32'.")
    return str(input_precision).lower() != "ieee"


@builtin
def dot(
    b: Builder,
    input: Any,
    other: Any,
    acc: Any = None,
    input_precision: Any = None,
    allow_tf32: Any = None,
    max_num_imprecise_acc: Any = None,
    out_dtype: Any = float32,
) -> Tensor:
    x, y, out_dtype = as_tensor(b, input), as_tensor(b, other), as_type(out_dtype)
    if x.dtype != y.dtype or not (x.dtype.is_floating() or x.dtype == int8):
        raise Mistake(f"tl.dot takes two tiles of one type, int8 or floating, not {x.dtype} and {y.dtype}")
    is_matrix = len(x.shape) == len(y.shape) and len(x.shape) in (2, 3)
    if not is_matrix or x.shape[:-2] != y.shape[:-2] or x.shape[-1] != y.shape[-2]:
        raise Mistake(f"tl.dot takes [M, K] and [K, N], or a batch of each, not {list(x.shape)} and {list(y.shape)}")
    precision = "hf32" if _is_hf32(input_precision, allow_tf32) and x.dtype == float32 else None

    wide = int32 if x.dtype == int8 else float32
    result = out_dtype if x.dtype == float16 else wide
    shape = (*x.shape[:-1], y.shape[-1])
    fix = f"Accumulate in {wide!r}, and cast the result.".replace("triton.language", "tl")
    if result not in (wide, float16) or (out_dtype == bfloat16 and wide == float32):
        raise Mistake(f"tl.dot cannot give {out_dtype}", kind="dot-accumulator", fix=fix)
    if result == float16:
        b.warn("dot-accumulator", "Ascend documents no float16 accumulator or result for tl.dot", fix)

    operands = [x, y]
    if acc is not None:
        acc = as_tensor(b, acc)
        if acc.shape != shape:
            raise Mistake(f"the accumulator of this tl.dot must have the shape {list(shape)}, not {list(acc.shape)}")
        if acc.dtype != result:
            raise Mistake(
                f"this tl.dot gives {result}, but its accumulator is {acc.dtype}", kind="dot-accumulator", fix=fix
            )
        operands.append(convert(b, acc, wide))
    return convert(b, b.pure("dot", operands, wide, shape, precision=precision), result)


def _transposed(b: Builder, x: Tensor) -> Any:
    rank = len(x.shape)
    return permute.apply(b, x, *range(rank - 2), rank - 1, rank - 2)


def _scales(b: Builder, value: Any, like: Tensor, depth: int) -> Tensor:
    """2 to the power of each scale, repeated along the last axis to `depth` elements."""
    scale = as_tensor(b, value)
    if not scale.dtype.is_int() or scale.dtype.int_bitwidth != 8 or not scale.shape or depth % scale.shape[-1]:
        raise Mistake(
            f"a scale of tl.dot_scaled must be int8 or uint8 with a last size that divides {depth}, not {scale}"
        )
    exponent = operators.add(b, convert(b, bitcast(b, scale, int8), int32), 127)
    factors = convert(b, bitcast(b, operators.bitwise(b, "shl", exponent, 23), float32), like.dtype)
    repeated = broadcast(b, reshape(b, factors, (*scale.shape, 1)), (*scale.shape, depth // scale.shape[-1]))
    return reshape(b, repeated, (*scale.shape[:-1], depth))


@builtin
def dot_scaled(
    b: Builder,
    lhs: Any,
    lhs_scale: Any,
    lhs_format: Any,
    rhs: Any,
    rhs_scale: Any,
    rhs_format: Any,
    acc: Any = None,
    fast_math: Any = False,
    lhs_k_pack: Any = True,
    rhs_k_pack: Any = True,
    out_dtype: Any = float32,
) -> Any:
    x, y = as_tensor(b, lhs), as_tensor(b, rhs)
    for tile, format in ((x, lhs_format), (y, rhs_format)):
        if as_choice(format, "on this chip, a format", ("fp16", "bf16")) != tile.dtype.name or len(tile.shape) < 2:
            raise Mistake(f"{tile} is not a matrix in the format {format!r}")
    if not lhs_k_pack or not rhs_k_pack or out_dtype != float32:
        raise Mistake("on this chip, tl.dot_scaled packs only along K and gives only float32")
    with b.lowering():
        x = elementwise(b, "mul", x, _scales(b, lhs_scale, x, x.shape[-1]))
        if rhs_scale is not None:
            y = elementwise(b, "mul", y, _transposed(b, _scales(b, rhs_scale, y, y.shape[-2])))
    return dot.apply(b, x, y, acc)
