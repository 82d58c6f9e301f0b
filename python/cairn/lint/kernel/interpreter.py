"""Follows a kernel as Triton's compiler does: constants are folded, and a loop's body is seen once."""

import ast
from collections.abc import Callable
from dataclasses import replace

from ...model.source.scopes import bound_names
from ..abstract.interpreter import Interpreter
from ..abstract.operators import COMPARISONS
from ..abstract.values import (
    UNKNOWN,
    Constant,
    External,
    Kernel,
    Method,
    Sequence,
    Slice,
    Unknown,
    Value,
    are_same,
    common,
    items_of,
    settle,
    truth,
    type_of,
)
from . import language
from .buffers import Buffer, Lifetimes
from .checks import Checks
from .tiles import (
    PointerType,
    Shape,
    Tile,
    bits_of,
    broadcast,
    describe,
    dtype_named,
    element_count,
    is_float,
    long_name,
    promote,
    scalar_type,
    shape_of,
)

OPERATIONS = {  # By the names of the rules' tables.
    **{"+": "add", "-": "sub", "*": "mul", "/": "divide", "//": "div", "%": "rem", "<<": "shl", ">>": "shr"},
    **{"&": "and", "|": "or", "^": "xor", "~": "not", "not": "not", "unary -": "neg", "unary +": "plus"},
    **{"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"},
}
PREDICATES = {OPERATIONS[symbol] for symbol in COMPARISONS}
UNDECIDED = "this is compiled only under a condition that lint cannot decide"
MOST_UNROLLED = 16


def scratch_tiles(operation: str, operands: list[Value]) -> int:
    """The least that the makers' compiler has been seen to take."""
    is_uniform = [not (isinstance(each, Tile) and each.buffer and each.shape) for each in operands]
    if operation in ("divide", "select"):
        return any(is_uniform[:1] if operation == "divide" else is_uniform[1:])
    return {"sigmoid": 1, "erf": 2, "sin": 3, "cos": 3, "min": 2, "max": 2}.get(operation, 0)


class KernelInterpreter(Interpreter):
    def __init__(self, host: Interpreter, checks: Checks) -> None:
        super().__init__(host.sources)
        self.modules, self.called = host.modules, host.called
        self.unplaced_checks = checks
        self.lifetimes = Lifetimes()
        self.loop_frames: list[object] = []  # The frame of each loop at run time that encloses this point.
        self.doubts = 0  # How many undecided constant conditions enclose it.
        self.has_doubtful_tiles = False
        self.has_unknown_sizes = False
        self.uses_cube = False
        self.pointer_parameters: set[str] = set()
        self.offsets: list[Buffer] = []  # Computed addresses.

    @property
    def checks(self) -> Checks:
        self.unplaced_checks.place, self.unplaced_checks.doubt = self.place, UNDECIDED if self.doubts else ""
        return self.unplaced_checks

    # Making tiles.

    def read(self, operands: list[Value]) -> list[Buffer]:
        """The operands' buffers. They are used as data, so an index among them is really computed."""
        tiles = [each for each in operands if isinstance(each, Tile)]
        for finding in (finding for tile in tiles for finding in tile.deferred):
            self.checks.findings.add(finding)
        return [tile.buffer for tile in tiles if tile.buffer]

    def compute(self, dtype: str | None, shape: Shape, operands: list[Value]) -> Tile:
        """A tile with a buffer of its own. A scalar's is empty, and only tells what it depends on."""
        self.checks.check_size(shape)
        self.has_doubtful_tiles |= self.doubts > 0 and shape != ()
        self.has_unknown_sizes |= element_count(shape) is None
        elements = (element_count(shape) or 0) if shape else 0
        buffer = Buffer(self.place, describe(dtype, shape), elements, bits_of(dtype) if dtype else None)
        return Tile(dtype, shape, buffer=self.lifetimes.make(buffer, self.read(operands)))

    def elementwise(self, operation: str, operands: list[Value], dtype: str | None = None) -> Tile:
        """`dtype` is the result's, if not the operands'."""
        tiles = [each for each in operands if isinstance(each, Tile)]
        shape = broadcast([shape_of(each) for each in operands])
        bases = frozenset().union(*(tile.bases for tile in tiles)) if operation in ("add", "sub") else frozenset()
        has_data = any(tile.buffer and tile.shape != () for tile in tiles)
        pointer = next((tile for tile in tiles if tile.is_pointer), None)
        if pointer and operation in ("add", "sub"):
            self.checks.check_size(shape)
            return replace(pointer, shape=shape, buffer=next((tile.buffer for tile in tiles if tile.buffer), None))
        operand_type = promote(operands[1:] if operation == "select" else operands)
        if operation != "cast":
            self.checks.check_type(operation, operand_type)
        if operation == "divide":
            dtype = "f32" if operand_type or any(is_float(tile.dtype) for tile in tiles) else None
        dtype = "i1" if operation in PREDICATES else dtype if dtype or operation == "cast" else operand_type
        is_index = not has_data and not is_float(dtype)
        slow = self.checks.slowness(operation, operand_type or ("i32" if is_index else None), shape)
        if not is_index or operation == "rem":  # No copy has a remainder in its addresses.
            result = self.compute(dtype, shape, [*operands, Tile(deferred=slow)])
            if shape and result.buffer:
                scratch = scratch_tiles(operation, operands) * result.buffer.elements
                self.lifetimes.add_scratch(result.buffer, scratch, result.buffer.bits)
            return replace(result, bases=bases)
        self.checks.check_size(shape)
        deferred = tuple(dict.fromkeys([*slow, *(finding for tile in tiles for finding in tile.deferred)]))
        depends = (
            self.compute(dtype, (), [replace(tile, deferred=()) for tile in tiles]).buffer if shape == () else None
        )
        return Tile(dtype, shape, buffer=depends, deferred=deferred, bases=bases)

    # Expressions.

    def operate(self, symbol: str, *operands: Value) -> Value:
        if any(isinstance(each, Tile) for each in operands):
            if symbol in OPERATIONS:
                return self.elementwise(OPERATIONS[symbol], list(operands))
            return symbol == "is not" if symbol.startswith("is") and None in operands else UNKNOWN
        types = [dtype_named(each) for each in operands]
        if symbol in ("==", "!=", "is", "is not") and None not in types:
            return (types[0] == types[1]) == (symbol in ("==", "is"))
        return super().operate(symbol, *operands)

    def short_circuit(self, is_and: bool, operands: list[ast.expr]) -> Value:
        first = self.evaluate(operands[0])
        if len(operands) == 1 or truth(first) == (not is_and):
            return first
        rest = self.short_circuit(is_and, operands[1:])
        if truth(first) is not None or truth(rest) == (not is_and):
            return rest
        return self.operate("&" if is_and else "|", first, rest)

    def subscript(self, container: Value, index: Value) -> Value:
        if not isinstance(container, Tile):
            return super().subscript(container, index)
        parts = items_of(index) or [index]
        if container.shape is None or not all(part in (None, Slice(None, None, None)) for part in parts):
            return replace(container, shape=None)
        sizes = list(container.shape)
        return replace(container, shape=(*(sizes.pop(0) if part and sizes else 1 for part in parts), *sizes))

    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Tile):
            element = External(f"triton.language.{long_name(owner.dtype)}") if owner.dtype else UNKNOWN
            match name:
                case "dtype" | "type":
                    return PointerType(element) if owner.is_pointer else element
                case "shape":
                    return UNKNOWN if owner.shape is None else Sequence([size or Unknown(int) for size in owner.shape])
                case "numel":
                    return element_count(owner.shape) or Unknown(int)
                case "T":
                    return language.call(self, "trans", [owner], {})
            return Method(owner, name)
        if isinstance(owner, PointerType):
            return owner.element if name == "element_ty" else UNKNOWN
        if dtype := dtype_named(owner):
            return {"element_ty": owner, "scalar": owner, "primitive_bitwidth": bits_of(dtype)}.get(name, UNKNOWN)
        return owner if name == "value" and isinstance(owner, Constant) else super().attribute(owner, name)

    def call_external(self, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        short_name = name.rpartition(".")[2]
        has_tile = any(isinstance(each, Tile) for each in arguments)
        if name.startswith(("triton.language.", "triton.extension.")) or name == "builtins.range":
            return language.call(self, short_name, arguments, keywords)
        if has_tile and name in ("builtins.min", "builtins.max"):
            return self.elementwise(short_name, arguments)
        return super().call_external(name, arguments, keywords)

    def call_method(self, receiver: Value, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        if isinstance(receiver, Tile):
            return language.call(self, "cast" if name == "to" else name, [receiver, *arguments], keywords)
        return super().call_method(receiver, name, arguments, keywords)

    def call_other(self, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        return self.call(callee.function, arguments, keywords) if isinstance(callee, Kernel) else UNKNOWN

    # Control flow.

    def join(self, origin: object, first: Value, second: Value) -> Value:
        if are_same(first, second):
            return first
        if isinstance(first, Tile) and isinstance(second, Tile):
            joined = replace(first, dtype=common(first.dtype, second.dtype), shape=common(first.shape, second.shape))
            if first.buffer is second.buffer or not (first.buffer and second.buffer):
                return replace(joined, buffer=first.buffer or second.buffer)
            # Both sides leave their result in one place.
            merged = self.compute(joined.dtype, joined.shape, [])
            assert merged.buffer
            merged.buffer.made_from += [first.buffer, second.buffer]
            return replace(joined, buffer=merged.buffer)
        a, b = items_of(first), items_of(second)
        if isinstance(first, Sequence) and a is not None and b is not None and len(a) == len(b):
            return Sequence([self.join(origin, *pair) for pair in zip(a, b, strict=True)])
        return Unknown(common(type_of(first), type_of(second)))

    def choose(self, test: Value, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        is_undecided = truth(test) is None and not isinstance(test, Tile)
        self.doubts += is_undecided
        result = super().choose(test, then, otherwise)
        self.doubts -= is_undecided
        return result

    def branch(self, test: Value, then: Callable[[], bool], otherwise: Callable[[], bool]) -> bool:
        if truth(test) is not None or isinstance(test, Tile):
            return super().branch(test, then, otherwise)
        returns = len(self.frame.results)
        self.doubts += 1
        goes_on = super().branch(test, then, otherwise)
        self.doubts -= len(self.frame.results) == returns  # After a return that may be taken, the doubt stays.
        return goes_on

    def run(self, function: Value, bound: dict[str, Value]) -> Value:
        doubts = self.doubts
        result = super().run(function, {name: settle(value) for name, value in bound.items()})
        self.doubts = doubts
        return result

    def execute(self, node: ast.stmt) -> bool:
        self.frame.line = node.lineno
        if isinstance(node, ast.Break | ast.Continue) or (
            isinstance(node, ast.Return) and self.frame in self.loop_frames
        ):
            message = f"Triton has no `{type(node).__name__.lower()}` inside a loop"
            self.checks.report("control-flow", True, message, "Shorten the loop's range, or use a mask.")
            return True
        return super().execute(node)

    def execute_for(self, node: ast.For | ast.AsyncFor, source: Value) -> bool:
        items = items_of(source)
        if items is not None and len(items) <= MOST_UNROLLED:
            for item in items:
                self.assign(node.target, item)
                if not self.execute_all(node.body):
                    return False
            return True
        counter = source.element if isinstance(source, Sequence) and items is None else Unknown(int)
        self.repeat(node, lambda: self.assign(node.target, counter))
        return True

    def execute_while(self, node: ast.While) -> bool:
        message = "`while` compiles, but the compiler pipelines only counted loops"
        self.checks.report("while-loop", False, message, "Use `for` over a range.")
        self.repeat(node, lambda: self.evaluate(node.test))
        return True

    def repeat(self, node: ast.For | ast.AsyncFor | ast.While, start_turn: Callable[[], object]) -> None:
        scope = self.frame.scope
        carried = sorted(bound_names(node.body) & scope.names.keys())
        for name in carried:
            scope.names[name] = self.carry(scope.names[name])
        entering = {
            name: tile.buffer for name in carried if isinstance(tile := scope.names[name], Tile) and tile.buffer
        }
        self.loop_frames.append(self.frame)
        with self.lifetimes.loop(list(entering.values())):
            start_turn()
            self.execute_all(node.body)
        self.loop_frames.pop()
        for name, buffer in entering.items():
            if isinstance(last := scope.names[name], Tile) and last.buffer:
                buffer.made_from.append(last.buffer)
                buffer.is_on_cube = last.buffer.is_on_cube
                last.buffer.dies = max(last.buffer.dies, self.lifetimes.now)
        scope.names |= {
            name: self.carry(scope.names[name]) for name in carried if not isinstance(scope.names[name], Tile)
        }

    def carry(self, value: Value) -> Value:
        """What a variable is in a loop that changes it. A constant tile then needs a buffer."""
        if isinstance(value, Tile):
            return (
                self.compute(value.dtype, value.shape, [])
                if is_float(value.dtype) and not (value.buffer or value.is_pointer)
                else value
            )
        return Unknown(type_of(value)) if scalar_type(value) else UNKNOWN
