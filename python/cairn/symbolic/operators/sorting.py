"""Sorting, which only a routine can do."""

from ..dtypes import INT64
from ..graph import Node
from ..recording import Refusal
from ..registry import operator
from ..routines import has_routines, routine
from ..sequences import replaced
from ..symbols import Value, concrete, is_just
from .reductions import WithIndices


def best(name: str, x: Node, k: Value | None, dim: Value, largest: Value) -> WithIndices:
    """Without k, all of each line. The routine is always stable."""
    if not has_routines():
        raise Refusal(f"{name}: no decomposition into the primitives of a sketch, and only Ascend C has a routine")
    is_scalar = is_just(x.rank, 0)
    length = 1 if is_scalar else x.size(dim)
    if k is not None and not 0 <= concrete(k) <= concrete(length):
        raise ValueError(f"k is {concrete(k)}, but a line has {concrete(length)} elements")
    shape = x.shape if k is None or is_scalar else replaced(x.shape, dim, k)
    arguments = [x, length if k is None else k, dim, largest]
    return WithIndices(
        routine("take_best", arguments, shape=shape, kind=x.type, dtype=x.dtype, result=0),
        routine("take_best", arguments, shape=shape, kind="i64", dtype=INT64, result=1),
    )


@operator("topk")
def topk(x: Node, k: Value, dim: Value = -1, largest: Value = True, sorted: Value = True) -> WithIndices:
    return best("topk", x, k, -1 if dim is None else dim, largest)


@operator("sort")
def sort(x: Node, dim: Value = -1, descending: Value = False, stable: Value = False) -> WithIndices:
    return best("sort", x, None, dim, descending)


@operator("argsort")
def argsort(x: Node, dim: Value = -1, descending: Value = False, stable: Value = False) -> Node:
    indices: Node = best("argsort", x, None, dim, descending).indices
    return indices


@operator("msort")
def msort(x: Node) -> Node:
    values: Node = best("msort", x, None, 0, False).values
    return values
