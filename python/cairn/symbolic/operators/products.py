"""Matrix products, and what is made of them."""

import math
import string
from typing import Any

import torch

from ..dtypes import INT32
from ..graph import Node, Operand, apply
from ..primitives import in_kind, matmul, reduce, select, stored_as, view, without_axes
from ..promotion import float_dtype, real, truth
from ..recording import Refusal, current
from ..registry import operator
from ..routines import has_routines
from ..symbols import Value, pinned, shortcut
from .arithmetic import mul, scaled
from .attention import fused_attention, spelt_out_attention
from .creation import distance_from_diagonal
from .reductions import accumulated, finished, softmax_of
from .views import flatten, repeat_interleave


def widened_int8(x: Node) -> Node | None:
    """What `x` was made from, if that is int8 and the reference widened it in order to multiply exactly."""
    if x.op == "view":
        source = widened_int8(x.args[0])
        return source and view(x.function, source, *x.detail)
    if x.op != "cast" or not x.dtype.is_fixed_as(torch.float64, torch.int32, torch.int64):
        return None
    return x.args[0] if x.args[0].dtype == torch.int8 else None


def matrix_product(a: Node, b: Node) -> Node:
    """Of tensors of rank 2 or more, in the type that the dtype of `a` has."""
    if (left := widened_int8(a)) and (right := widened_int8(b)):
        return in_kind(matmul(in_kind(left, "i32"), in_kind(right, "i32")), a.type)
    if not a.dtype.has_kind("f32"):
        raise Refusal("of integers, only int8 tensors that were widened can be multiplied")
    return matmul(real(a), real(b))


@operator("matmul", "linalg.matmul")
def general_matmul(x: Node, other: Node) -> Node:
    if fused := spelt_out_attention(x, other):
        return fused
    is_row, is_column = not x.rank > 1, not other.rank > 1
    a = view("unsqueeze", x, 0) if is_row else x
    b = view("unsqueeze", other, 1) if is_column else other
    result = stored_as(matrix_product(a, b), x.dtype)
    result = without_axes(result, -2) if is_row else result
    return without_axes(result, -1) if is_column else result


@operator("mm", "bmm")
def mm(x: Node, mat2: Node) -> Node:
    return spelt_out_attention(x, mat2) or stored_as(matrix_product(x, mat2), x.dtype)


@operator("_int_mm")
def int_mm(x: Node, mat2: Node) -> Node:
    return stored_as(matmul(in_kind(x, "i32"), in_kind(mat2, "i32")), INT32)


@operator("dot", "vdot", "linalg.vecdot")
def dot(x: Node, other: Node, dim: Value = -1) -> Node:
    terms, _ = accumulated(mul(x, other), x.dtype)
    return finished(reduce("sum", terms, dim), x.dtype, dim, False)


operator("mv")(lambda x, vec: dot(x, vec))
operator("outer", "ger")(lambda x, vec2: mul(view("unsqueeze", x, 1), vec2))


@operator("addmm", "baddbmm")
def addmm(x: Node, mat1: Node, mat2: Node, beta: Value = 1, alpha: Value = 1) -> Node:
    dtype = float_dtype(mat1)
    result = scaled(matrix_product(mat1, mat2), alpha)
    return stored_as(result if beta == 0 else result + scaled(real(x), beta), dtype)


@operator("F.linear")
def linear(x: Node, weight: Node, bias: Node | None = None) -> Node:
    if not weight.rank > 1:
        raise Refusal("a weight with one axis is not supported. Use matmul")
    dtype, is_row = float_dtype(x), not x.rank > 1
    result = matrix_product(view("unsqueeze", x, 0) if is_row else x, view("transpose", weight, -2, -1))
    return finished(result if bias is None else result + real(bias), dtype, 0, not is_row)


def spelled_out(equation: str, operands: list[Node]) -> tuple[list[str], str]:
    """The letters of each operand and of the result, with none left implicit."""
    left, arrow, right = equation.replace(" ", "").partition("->")
    spare = "".join(letter for letter in string.ascii_letters if letter not in equation)
    terms, longest = [], ""
    for term, x in zip(left.split(","), operands, strict=True):
        dots = spare[: pinned(x.rank) - len(term) + 3][::-1] if "..." in term else ""
        longest = max(longest, dots, key=len)
        terms.append(term.replace("...", dots))
    once = "".join(sorted(letter for letter in left if letter.isalpha() and left.count(letter) == 1))
    return terms, right.replace("...", longest) if arrow else longest + once


def arranged(x: Node, letters: str, order: str) -> Node:
    return x if letters == order else view("permute", x, [letters.index(letter) for letter in order])


def summed_except(x: Node, letters: str, wanted: str) -> tuple[Node, str]:
    while twice := next((letter for letter in letters if letters.count(letter) > 1), ""):
        first = letters.index(twice)
        x = view("diagonal", x, 0, first, letters.index(twice, first + 1))
        letters = letters.replace(twice, "", 2) + twice
    if axes := [axis for axis, letter in enumerate(letters) if letter not in wanted]:
        x = without_axes(reduce("sum", real(x), axes), axes)
    return x, "".join(letter for letter in letters if letter in wanted)


def as_matrices(x: Node, letters: str, batch: str, rows: str, columns: str) -> Node:
    x = arranged(x, letters, batch + rows + columns)
    for axis, group in enumerate((rows, columns), len(batch)):
        if len(group) != 1:
            x = flatten(x, axis, axis + len(group) - 1) if group else view("unsqueeze", x, axis)
    return x


def contracted(a: Node, of_a: str, b: Node, of_b: str, wanted: str) -> tuple[Node, str]:
    (a, of_a), (b, of_b) = summed_except(a, of_a, of_b + wanted), summed_except(b, of_b, of_a + wanted)
    batch, inner = ("".join(x for x in of_a if x in of_b and (x in wanted) == kept) for kept in (True, False))
    rows, columns = ("".join(x for x in own if x not in other) for own, other in ((of_a, of_b), (of_b, of_a)))
    left, right = real(as_matrices(a, of_a, batch, rows, inner)), real(as_matrices(b, of_b, batch, inner, columns))
    result = matmul(left, right) if inner else left * right
    for axis, group, x, letters in ((len(batch) + 1, columns, b, of_b), (len(batch), rows, a, of_a)):
        if len(group) > 1:
            result = view("unflatten", result, axis, [x.size(letters.index(letter)) for letter in group])
        elif not group:
            result = without_axes(result, axis)
    return result, batch + rows + columns


@operator("einsum")
def einsum(equation: Value, *given: Any) -> Node:
    operands = list(given[0] if isinstance(given[0], (list, tuple)) else given)
    dtype = float_dtype(operands[0])
    terms, wanted = spelled_out(pinned(equation), operands)
    result, letters = operands[0], terms[0]
    for at in range(1, len(terms)):
        result, letters = contracted(result, letters, operands[at], terms[at], "".join(terms[at + 1 :]) + wanted)
    return stored_as(arranged(*summed_except(result, letters, wanted), wanted), dtype)


@operator("F.scaled_dot_product_attention")
def attention(
    query: Node,
    key: Node,
    value: Node,
    attn_mask: Node | None = None,
    dropout_p: Value = 0.0,
    is_causal: Value = False,
    scale: Operand = None,
    enable_gqa: Value = False,
) -> Node:
    if not current().is_model and not shortcut(dropout_p == 0):
        raise Refusal("with dropout it draws random numbers")
    dtype = float_dtype(query)
    scale = query.size(-1) ** -0.5 if scale is None else scale
    if has_routines() and attn_mask is None and not isinstance(scale, Node):
        fused = fused_attention(query, key, value, scale, 0 if is_causal else None, bool(enable_gqa))
        if fused is not None:
            return fused
    if enable_gqa:
        key, value = (repeat_interleave(x, query.size(-3) // x.size(-3), -3) for x in (key, value))
    scores = matmul(real(query), real(view("transpose", key, -2, -1)))
    scores = scores * scale
    if is_causal:
        scores = select(distance_from_diagonal(query.size(-2), key.size(-2)) > 0, -math.inf, scores)
    if attn_mask is not None:
        is_added = attn_mask.dtype.has_kind("f32")
        scores = scores + real(attn_mask) if is_added else select(truth(attn_mask), scores, -math.inf)
    weights = softmax_of(scores, -1)
    if attn_mask is not None:  # A query that sees no key gives zeros.
        weights = select(apply("eq", reduce("amax", scores, -1), -math.inf), 0.0, weights)
    return stored_as(matmul(weights, real(value)), dtype)
