"""The nodes of a trace, and their symbolic shapes. docs/designer.md says what each means."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

from .dtypes import BOOL, WIDEST, DType
from .recording import Refusal, current
from .sequences import Numbers, listed
from .symbols import Value, at_least, call, concrete, count, is_constant, is_just, settled, text

MOST_NODES = 2000
LONGEST_RANK = 80  # In characters.
NODE_MARK = "\N{SECTION SIGN}"  # Before a node's number in an expression, until the numbers are final.

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
NUMBERS = ("f32", "i32", "i64")
KINDS_TAKEN: dict[str, tuple[str, ...]] = {  # The other functions take f32.
    **dict.fromkeys(("add", "sub", "mul", "div", "rem", "min", "max", "abs", "neg", *COMPARISONS), NUMBERS),
    **dict.fromkeys(("and", "or", "xor", "not"), ("bool", "i32", "i64")),
    "gcd": ("i32", "i64"),
    "select": (*NUMBERS, "bool"),
}
PYTHON_TYPES: dict[str, Callable[[Any], Any]] = {"f32": float, "i32": int, "i64": int, "bool": bool}

Operand = Any  # A Node, or a number that may be symbolic.
Shape = tuple[int, ...]
Step = tuple[str, tuple[Value, ...]]  # A view, with its arguments.


@dataclass(frozen=True, eq=False)
class Part:
    """One write into an assembled tensor."""

    value: "Node"
    steps: tuple[Step, ...] = ()
    index: "Node | None" = None
    combine: str = ""
    axes: Value = None

    def written(self) -> dict[str, Any]:
        views = [{"function": function, "with": list(map(text, given))} for function, given in self.steps]
        fields = {"value": self.value.number, "views": views}
        if self.index is None:
            return fields
        return fields | {"index": self.index.number, "combine": self.combine, "axes": text(self.axes)}


@dataclass(eq=False)
class Node:
    """An immutable tensor."""

    op: str
    type: str
    dtype: DType
    example: Shape  # Its shape in this run.
    args: tuple["Node", ...] = ()
    function: str = ""
    detail: Value = None  # The parameter, value, axes, size, shape or view's arguments, as `op` has them.
    parts: tuple[Part, ...] = ()
    own_rank: Value = None  # Where that is simpler than asking the node.

    number: int = 0
    name: str = ""
    uses: int = 0
    fields: dict[str, Any] = field(default_factory=dict)  # As the trace has it.
    extent: frozenset["Node"] = frozenset()  # Its shape is the broadcast of theirs.

    def is_map(self, function: str) -> bool:
        return self.op == "map" and self.function == function

    def is_constant(self, value: float) -> bool:
        return self.op == "scalar" and is_just(self.detail, value)

    def like(self) -> "Node":
        """The first node that has this shape in every example."""
        first: Node = current().node_by_extent[self.extent]
        return first

    def reference(self) -> str:
        like = self.like()
        return str(like.detail) if like.op == "input" else f"{NODE_MARK}{like.number}"

    @property
    def rank(self) -> Value:
        if not self.extent:
            return 0
        if len(self.extent) == 1 and self.like().own_rank is not None:
            return settled(self.like().own_rank)
        if len(self.extent) > 1:
            rank = highest([node.rank for node in sorted(self.extent, key=lambda node: node.number)])
            if rank is not None:
                return rank
        return count(f"rank({self.reference()})", len(self.example), may_pin=True)

    @property
    def shape(self) -> Numbers:
        if is_just(self.rank, 0):
            return listed([])
        return Numbers(f"shape({self.reference()})", torch.Size(self.example), self.rank, self.size)

    def size(self, axis: Value) -> Value:
        value = self.example[concrete(axis)]
        like = self.like()
        known = simpler_size(like, concrete(axis)) if is_constant(axis) else None
        return count(f"size({self.reference()}, {text(axis)})", value) if known is None else known

    def elements_along(self, axes: Value) -> Value:
        if not self.example and self.rank == 0:  # A scalar accepts the axes 0 and -1.
            return 1
        if not isinstance(axes, (list, Numbers)):
            return self.size(axes)
        is_all = text(axes) == f"range(0, {text(self.rank)})"
        sizes = [self.example[axis] for axis in concrete(axes)]
        picked = self.shape if is_all else Numbers(f"pick({text(self.shape)}, {text(axes)})", sizes)
        return call("product", lambda members: torch.Size(members).numel(), picked)

    # Arithmetic within one type, for decompositions.
    def __add__(self, other: Operand) -> "Node":
        return apply("add", self, other)

    def __radd__(self, other: Operand) -> "Node":
        return apply("add", other, self)

    def __sub__(self, other: Operand) -> "Node":
        return apply("sub", self, other)

    def __rsub__(self, other: Operand) -> "Node":
        return apply("sub", other, self)

    def __mul__(self, other: Operand) -> "Node":
        return apply("mul", self, other)

    def __rmul__(self, other: Operand) -> "Node":
        return apply("mul", other, self)

    def __truediv__(self, other: Operand) -> "Node":
        return apply("div", self, other)

    def __rtruediv__(self, other: Operand) -> "Node":
        return apply("div", other, self)

    def __neg__(self) -> "Node":
        return apply("neg", self)

    def __lt__(self, other: Operand) -> "Node":
        return apply("lt", self, other)

    def __le__(self, other: Operand) -> "Node":
        return apply("le", self, other)

    def __gt__(self, other: Operand) -> "Node":
        return apply("gt", self, other)

    def __ge__(self, other: Operand) -> "Node":
        return apply("ge", self, other)

    def __and__(self, other: Operand) -> "Node":
        return apply("and", self, other)

    def __or__(self, other: Operand) -> "Node":
        return apply("or", self, other)


def highest(ranks: list[Value]) -> Value:
    """The greatest of them. None if that would be long to read."""
    unknown = list({text(rank): rank for rank in ranks if not is_constant(rank)}.values())
    known = max((concrete(rank) for rank in ranks if is_constant(rank)), default=0)
    terms = unknown if any(at_least(rank) >= known for rank in unknown) else [*unknown, known]
    if len(terms) == 1:
        return terms[0]
    written = f"max({', '.join(map(text, terms))})"
    if len(written) > LONGEST_RANK:
        return None
    rank = count(written, max(concrete(terms)), may_pin=True)
    if not is_constant(rank):
        rank.least = max(map(at_least, terms))
    return rank


def simpler_size(node: Node, axis: int) -> Value:
    """The size in terms of what the node was made from, or None."""
    if node.op == "arange":
        return node.detail
    if node.op == "matmul" and axis in (-1, -2):
        return node.args[axis + 2].size(axis)
    if node.op != "view" or not is_constant(node.detail[:1]):
        return None
    source, given = node.args[0], node.detail
    if node.function == "unflatten" and is_just(given[0], -1) and isinstance(given[1], list) and axis < 0:
        size = given[1][axis] if -axis <= len(given[1]) else None
        return size if is_constant(size) and not is_just(size, -1) else None
    if node.function == "transpose" and is_constant(given) and all((at < 0) == (axis < 0) for at in given):
        return source.size({given[0]: given[1], given[1]: given[0]}.get(axis, axis))
    if node.function == "slice" and (given[0] < 0) == (axis < 0) and given[0] != axis:
        return source.size(axis)
    return None


DETAIL_KEYS = {"scalar": "value", "arange": "size", "assemble": "shape", "reduce": "axes", "scan": "axes"}
DETAIL_KEYS |= {"position": "axes"}


def written(node: Node) -> dict[str, Any]:
    fields: dict[str, Any] = {"op": node.op, "type": node.type, "dtype": node.dtype.text}
    if node.function:
        fields["function"] = node.function
    if node.args:
        fields["args"] = [arg.number for arg in node.args]
    if node.op in DETAIL_KEYS:
        fields[DETAIL_KEYS[node.op]] = text(node.detail)
    if node.op == "input":
        fields["parameter"] = node.detail
    if node.op == "view":
        fields["with"] = list(map(text, node.detail))
    if node.op == "routine":
        fields |= node.detail
    if node.op == "assemble":
        fields["parts"] = [part.written() for part in node.parts]
    return fields


def extent_of(node: Node) -> frozenset[Node]:
    if node.op == "scalar":
        return frozenset()
    if node.op not in ("map", "cast", "scan", "position"):
        return frozenset([node])
    every = frozenset().union(*(arg.extent for arg in node.args))
    return frozenset(one for one in every if not (one.op == "reduce" and one.args[0].extent <= every - {one}))


def add(node: Node) -> Node:
    """The node as part of the recording, or an equal one that is there already."""
    recording = current()
    node.fields = written(node)
    key = (repr(node.fields), node.dtype.fixed)
    if key in recording.node_by_key:
        earlier: Node = recording.node_by_key[key]
        return earlier
    if len(recording.nodes) == MOST_NODES:
        raise Refusal(f"the reference has more than {MOST_NODES} steps")
    node.number, node.extent = len(recording.nodes), extent_of(node)
    for used in (*node.args, *(part.value for part in node.parts)):
        used.uses += 1
    recording.nodes.append(node)
    recording.node_by_key[key] = node
    recording.node_by_extent.setdefault(node.extent, node)
    return node


def broadcast(*shapes: Sequence[int]) -> Shape:
    result = [1] * max(map(len, shapes))
    for shape in shapes:
        for axis in range(-len(shape), 0):
            if result[axis] != 1 and shape[axis] not in (1, result[axis]):
                raise ValueError(f"the shapes {[list(each) for each in shapes]} do not broadcast")
            result[axis] = shape[axis] if result[axis] == 1 else result[axis]
    return tuple(result)


def scalar(value: Value, kind: str, dtype: DType | None = None) -> Node:
    value = settled(value)
    if is_constant(value):
        value = PYTHON_TYPES[kind](value)
    elif kind == "bool":
        value = value != 0
    elif kind != "f32" and isinstance(value.value, float):
        value = value.__trunc__()
    return add(Node("scalar", kind, WIDEST[kind] if dtype is None else dtype, (), detail=value))


def apply(function: str, *operands: Operand) -> Node:
    """An elementwise function. The tensors must have its type already."""
    values = operands[1:] if function == "select" else operands
    kind = next((x.type for x in values if isinstance(x, Node)), "f32")
    args = tuple(x if isinstance(x, Node) else scalar(x, kind) for x in operands)
    assert kind != "bits" and all(arg.type == kind for arg in args[-len(values) :]), f"mixed types in {function}"
    if kind not in KINDS_TAKEN.get(function, ("f32",)):
        raise TypeError(f"{function} takes no {kind}")
    example = broadcast(*(arg.example for arg in args))
    if function in COMPARISONS:
        return add(Node("map", "bool", BOOL, example, args, function))
    return add(Node("map", kind, WIDEST[kind], example, args, function))
