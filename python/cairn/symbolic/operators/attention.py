"""Attention as a call of its routine: from PyTorch's function, or from a reference that spells it out."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch

from ..dtypes import FLOAT32
from ..graph import Node
from ..primitives import view, without_axes, without_expansion
from ..routines import has_routines, routine
from ..sequences import replaced
from ..symbols import Value, concrete, is_constant, is_just, shortcut, text

# The routine's limits.
MOST_KEY_CHANNELS = 576
MOST_VALUE_CHANNELS = 512
MOST_KEYS = 65536

LOGIC: dict[str, Callable[..., bool]] = {
    "select": lambda condition, yes, no: yes if condition else no,
    "not": lambda x: not x,
    "eq": lambda a, b: a == b,
    "ne": lambda a, b: a != b,
}


class Triangle(NamedTuple):
    """A matrix of zeros and ones, which is `lower` up to a diagonal and `upper` beyond it."""

    lower: bool
    upper: bool
    split: Node | None = None  # The comparison of the distance from the main diagonal. None for a constant.


def fused_attention(
    query: Node, key: Node, value: Node, scale: Value, diagonal: Value, shares_heads: bool = False
) -> Node | None:
    """Query i sees the keys up to i + diagonal, or all. None where the routine does not serve."""
    if not (shortcut(query.dtype == torch.float16) or shortcut(query.dtype == torch.bfloat16)):
        return None
    if not (shortcut(query.rank == 4) or shortcut(query.rank == 3)):
        return None
    if not all(shortcut(x.dtype == query.dtype) and shortcut(x.rank == query.rank) for x in (key, value)):
        return None
    has_batch = shortcut(query.rank == 4)
    conditions = [
        *(x.size(0) == query.size(0) for x in (key, value) if has_batch),
        key.size(-3) == value.size(-3),
        shares_heads or key.size(-3) == query.size(-3),
        query.size(-1) <= MOST_KEY_CHANNELS,
        value.size(-1) <= MOST_VALUE_CHANNELS,
        value.size(-2) <= MOST_KEYS,
    ]
    if not all(map(shortcut, conditions)):
        return None
    tensors = [x if has_batch else view("unsqueeze", x, 0) for x in (query, key, value)]
    shape = replaced(tensors[0].shape, -1, value.size(-1))
    result = routine("attention", [*tensors, scale, diagonal, "BNSD"], shape=shape, kind="f32", dtype=query.dtype)
    return result if has_batch else without_axes(result, 0)


def spelt_out_attention(weights: Node, value: Node) -> Node | None:
    """`weights @ value`, if the weights are the softmax of a product that may be scaled, and then causally masked."""
    scores = softmax_argument(weights) if has_routines() else None
    if scores is None:
        return None
    scores, split = before_causal_mask(scores)
    product, scale = before_scaling(scores)
    if product.op != "matmul":
        return None
    query, transposed_key = map(before_widening, product.args)
    diagonal = None
    if split is not None:
        distance, limit = split.args
        diagonal = limit.detail - 1 if split.function == "lt" else limit.detail
        columns, rows = distance.args[0].detail, distance.args[1].args[0].detail
        # Below the main diagonal a query could see no key, and its softmax would be NaN.
        if not all(map(shortcut, [rows == product.size(-2), columns == product.size(-1), diagonal >= 0])):
            return None
    return fused_attention(query, view("transpose", transposed_key, -2, -1), value, scale, diagonal)


def before_rounding(x: Node) -> Node:
    return before_rounding(x.args[0]) if x.op == "cast" and x.type == x.args[0].type else x


def before_widening(x: Node) -> Node:
    return x.args[0] if x.op == "cast" and x.dtype.is_same(FLOAT32) else x


def softmax_argument(weights: Node) -> Node | None:
    """What they are the softmax of, along the last axis."""

    def reduces(node: Node, function: str, x: Node) -> bool:
        is_reduction = node.op == "reduce" and node.function == function and node.args[0] is x
        return is_reduction and (is_just(node.detail, -1) or is_just(node.detail, len(x.example) - 1))

    weights = before_rounding(weights)
    if not (weights.is_map("div") and weights.args[0].is_map("exp") and weights.args[0].args[0].is_map("sub")):
        return None
    powers, total = weights.args
    scores, largest = powers.args[0].args
    if not (reduces(total, "sum", powers) and reduces(largest, "amax", scores)):
        return None
    is_last = all(is_just(x.detail, -1) or shortcut(scores.rank == x.detail + 1) for x in (total, largest))
    return before_rounding(scores) if is_last else None


def before_scaling(scores: Node) -> tuple[Node, Value]:
    if scores.is_map("mul") or scores.is_map("div"):
        left, right = scores.args
        if right.op == "scalar" and concrete(right.detail) != 0:
            return before_rounding(left), right.detail if scores.function == "mul" else 1 / right.detail
        if left.op == "scalar" and scores.function == "mul":
            return before_rounding(right), left.detail
    return scores, 1.0


def before_causal_mask(scores: Node) -> tuple[Node, Node | None]:
    """With the mask's split, if it makes just the upper triangle -inf."""
    if scores.is_map("select") and is_just(scores.args[0].rank, 2) and (mask := triangle_of(scores.args[0])):
        lower, upper = (scores.args[1 if side else 2] for side in (mask.lower, mask.upper))
        if mask.lower != mask.upper and upper.is_constant(-math.inf):
            return before_rounding(lower), mask.split
    return scores, None


def triangle_of(x: Node) -> Triangle | None:
    x = without_expansion(x)
    if x.op == "scalar":
        is_bit = is_constant(x.detail) and concrete(x.detail) in (0, 1)
        return Triangle(bool(x.detail), bool(x.detail)) if is_bit else None
    if x.op == "cast":
        return triangle_of(x.args[0])
    if (x.is_map("lt") or x.is_map("gt")) and is_distance(x.args[0]) and x.args[1].op == "scalar":
        return Triangle(x.function == "lt", x.function == "gt", x)
    if x.op != "map" or x.function not in LOGIC:
        return None
    operands = [triangle for argument in x.args if (triangle := triangle_of(argument))]
    splits = {triangle.split for triangle in operands} - {None}
    if len(operands) < len(x.args) or len(splits) != 1:
        return None
    logic = LOGIC[x.function]
    return Triangle(logic(*(one.lower for one in operands)), logic(*(one.upper for one in operands)), splits.pop())


def is_distance(x: Node) -> bool:
    """Whether it is each column's number less its row's."""
    if not (x.is_map("sub") and x.args[0].op == "arange" and x.args[1].function == "unsqueeze"):
        return False
    return x.args[1].args[0].op == "arange" and text(x.args[1].detail) == "[-1]"
