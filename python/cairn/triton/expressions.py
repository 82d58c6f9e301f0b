"""Compiles the expressions of one call of a `@triton.jit` function."""

import ast
import enum
import functools
import operator
import os
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NamedTuple

from . import operators
from .builder import Builder, Region
from .conversions import as_tensor, reshape
from .errors import Mistake, NotSupported, Place
from .library import arithmetic, debugging, loops, shapes
from .library.builtin import METHODS, Builtin
from .source import ConstexprFunction, Source
from .types import dtype
from .values import Tensor, Window, constexpr, describe, have_one_type, plain, tensors_in

_PYTHON_NAMES: dict[str, Any] = {
    **{each.__name__: each for each in (len, list, float, int, isinstance, getattr, hasattr)},
    "range": loops.range_,
    "print": debugging.device_print,
    "min": arithmetic.minimum,
    "max": arithmetic.maximum,
}

OnTensors = Callable[[Builder, Any, Any], Tensor]


def _named(function: Callable[[Builder, str, Any, Any], Tensor], name: str) -> OnTensors:
    return lambda b, left, right: function(b, name, left, right)


# What an operator does at compile time, and at run time.
_OPERATORS: dict[type, tuple[Callable[[Any, Any], Any], OnTensors | None]] = {
    ast.Add: (operator.add, operators.add),
    ast.Sub: (operator.sub, operators.subtract),
    ast.Mult: (operator.mul, operators.multiply),
    ast.Div: (operator.truediv, operators.divide),
    ast.FloorDiv: (operator.floordiv, operators.divide_integers),
    ast.Mod: (operator.mod, operators.remainder),
    ast.Pow: (operator.pow, None),
    ast.LShift: (operator.lshift, _named(operators.bitwise, "shl")),
    ast.RShift: (operator.rshift, _named(operators.bitwise, "shr")),
    ast.BitAnd: (operator.and_, _named(operators.bitwise, "and")),
    ast.BitOr: (operator.or_, _named(operators.bitwise, "or")),
    ast.BitXor: (operator.xor, _named(operators.bitwise, "xor")),
    ast.Eq: (operator.eq, _named(operators.compare, "eq")),
    ast.NotEq: (operator.ne, _named(operators.compare, "ne")),
    ast.Lt: (operator.lt, _named(operators.compare, "lt")),
    ast.LtE: (operator.le, _named(operators.compare, "le")),
    ast.Gt: (operator.gt, _named(operators.compare, "gt")),
    ast.GtE: (operator.ge, _named(operators.compare, "ge")),
}
_UNARY: dict[type, tuple[Callable[[Any], Any], Callable[[Builder, Tensor], Tensor]]] = {
    ast.USub: (operator.neg, operators.negate),
    ast.UAdd: (operator.pos, lambda b, x: x),
    ast.Invert: (operator.invert, operators.invert),
    ast.Not: (operator.not_, operators.invert),
}


class BoundMethod(NamedTuple):
    function: Builtin
    owner: Any


def at_compile_time(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """Evaluates constants. Whatever Python objects to there is the kernel's mistake."""
    try:
        return plain(function(*arguments, **keywords))
    except (Mistake, NotSupported):
        raise
    except Exception as error:
        if name := str(error).partition("not supported by Cairn: ")[2]:
            raise NotSupported(name) from None
        raise Mistake(f"{type(error).__name__}: {error}") from None


def _may_be_global(value: Any) -> bool:
    """Triton refuses any other global, since it would not see it change."""
    kinds = (ModuleType, Source, ConstexprFunction, Builtin, dtype, constexpr, type(None))
    is_named_tuple = isinstance(value, type) and hasattr(value, "_fields")
    is_tritons = isinstance(value, (type, enum.Enum)) or callable(value)
    is_tritons = is_tritons and str(getattr(value, "__module__", "")).startswith((f"{__package__}.", "triton."))
    return isinstance(value, kinds) or is_named_tuple or is_tritons


class Expressions:
    def __init__(self, b: Builder, source: Source, names: dict[str, Any]) -> None:
        self.b = b
        self.source = source
        self.names = names
        self._enclosing = source.enclosing_names()

    def call_function(self, function: Source, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        raise NotImplementedError

    def move_to(self, node: ast.expr | ast.stmt) -> None:
        self.b.place = Place(self.source.file, node.lineno)

    def evaluate(self, node: ast.expr) -> Any:
        """Leaves the builder's place as it was, so that the parent's own statements have the parent's line."""
        outer = self.b.place
        if node.lineno != outer.line:
            self.move_to(node)
        handler = getattr(self, f"_evaluate_{type(node).__name__}", None)
        if handler is None:
            raise Mistake(f"Triton has no such expression: {ast.unparse(node)}")
        value = handler(node)
        self.b.place = outer
        return value

    def condition(self, node: ast.expr) -> Tensor | bool:
        value = self.evaluate(node)
        if isinstance(value, Tensor):
            if any(size != 1 for size in value.shape):
                raise Mistake(f"a condition must be a scalar, not {value}: use tl.where, or reduce it")
            return operators.truth(self.b, reshape(self.b, value, ()))
        if value is not None and not isinstance(value, int):
            raise Mistake(f"a compile-time condition must be a bool, an int or None, not {describe(value)}")
        return bool(value)

    def apply_operator(self, kind: ast.AST, left: Any, right: Any) -> Any:
        if isinstance(kind, (ast.Is, ast.IsNot)):
            return (left is right) == isinstance(kind, ast.Is)
        if type(kind) not in _OPERATORS:
            raise Mistake(f"Triton has no operator {'@' if isinstance(kind, ast.MatMult) else '`in`'}")
        on_constants, on_tensors = _OPERATORS[type(kind)]
        if not isinstance(left, Tensor) and not isinstance(right, Tensor):
            return at_compile_time(on_constants, left, right)
        if on_tensors is None:
            raise Mistake("** takes only compile-time constants: multiply, or use libdevice.pow")
        return on_tensors(self.b, left, right)

    def _evaluate_Constant(self, node: ast.Constant) -> Any:
        return node.value

    def _evaluate_Name(self, node: ast.Name) -> Any:
        name = node.id
        if name in self.names:
            return self.names[name]
        scope = self._enclosing if name in self._enclosing else self.source.__globals__
        if name not in scope:
            if name in _PYTHON_NAMES:
                return _PYTHON_NAMES[name]
            if any(
                isinstance(each, ast.Name) and each.id == name and isinstance(each.ctx, ast.Store)
                for each in ast.walk(self.source.tree)
            ):
                raise Mistake(f"{name} is not defined here: what a loop or only one branch defines ends with it")
            raise Mistake(f"{name} is not defined")
        value = scope[name]
        is_allowed = _may_be_global(value) or self.source.declares_constant(name)
        if not is_allowed and os.environ.get("TRITON_ALLOW_NON_CONSTEXPR_GLOBALS") != "1":
            fix = "mark it @triton.jit" if callable(value) else f"pass it, or write {name} = tl.constexpr(...)"
            raise Mistake(f"a kernel cannot use the global {name}: {fix}")
        if not isinstance(value, (ModuleType, Source, Builtin)):
            self.b.globals_read[id(scope), name] = scope, value
        return plain(value)

    def _evaluate_Attribute(self, node: ast.Attribute) -> Any:
        return self._attribute(self.evaluate(node.value), node.attr)

    def _attribute(self, owner: Any, name: str) -> Any:
        if (type(owner), name) in METHODS:
            return BoundMethod(METHODS[type(owner), name], owner)
        if isinstance(owner, Tensor):
            if name == "T":
                return shapes.trans.apply(self.b, owner)
            if name == "numel":
                return functools.reduce(operator.mul, owner.shape, 1)
            if name not in ("dtype", "shape", "type"):
                raise Mistake(f"a tensor has no attribute {name}")
        elif name == "value" and not hasattr(owner, name):
            return owner  # Triton has a constexpr here.
        elif isinstance(owner, (int, float)) and not hasattr(owner, name):
            hint = " (an integer argument that equals 1 becomes a constant)" if owner == 1 else ""
            raise Mistake(f"the constant {owner} has no attribute {name}{hint}: use tl.cast, or do_not_specialize")
        return at_compile_time(getattr, owner, name)

    def _evaluate_Subscript(self, node: ast.Subscript) -> Any:
        owner, index = self.evaluate(node.value), self.evaluate(node.slice)
        if isinstance(owner, Tensor):
            return shapes.subscript(self.b, owner, index)
        if isinstance(index, Tensor):
            raise Mistake(f"the index of a tuple must be known at compile time, not {index}: use tl.static_range")
        return at_compile_time(operator.getitem, owner, index)

    def _evaluate_Slice(self, node: ast.Slice) -> slice:
        return slice(*(part and self.evaluate(part) for part in (node.lower, node.upper, node.step)))

    def _evaluate_all(self, nodes: Sequence[ast.expr]) -> tuple[Any, ...]:
        values: list[Any] = []
        for node in nodes:
            values += self._items(node.value) if isinstance(node, ast.Starred) else [self.evaluate(node)]
        return tuple(values)

    def _items(self, node: ast.expr) -> tuple[Any, ...]:
        value = self.evaluate(node)
        if not isinstance(value, tuple) or isinstance(value, loops.Loop):
            raise Mistake(f"a tuple is needed here, not {ast.unparse(node)}")
        return value

    def _evaluate_Tuple(self, node: ast.Tuple | ast.List) -> tuple[Any, ...]:
        return self._evaluate_all(node.elts)

    _evaluate_List = _evaluate_Tuple

    def _evaluate_ListComp(self, node: ast.ListComp) -> tuple[Any, ...]:
        loop = node.generators[0]
        if len(node.generators) > 1 or loop.ifs or not isinstance(loop.target, ast.Name):
            raise Mistake("a comprehension in a kernel has one name, one tuple and no condition")
        outer, values = self.names, []
        for item in self._items(loop.iter):
            self.names = {**outer, loop.target.id: item}
            values.append(self.evaluate(node.elt))
        self.names = outer
        return tuple(values)

    def _evaluate_JoinedStr(self, node: ast.JoinedStr) -> str:
        return "".join(map(self.evaluate, node.values))

    def _evaluate_FormattedValue(self, node: ast.FormattedValue) -> str:
        value = self.evaluate(node.value)
        if isinstance(value, (Tensor, Window)):
            raise Mistake(f"an f-string in a kernel takes only compile-time values, not {value}")
        return repr(value) if node.conversion == ord("r") else str(value)

    def _evaluate_BinOp(self, node: ast.BinOp) -> Any:
        return self.apply_operator(node.op, self.evaluate(node.left), self.evaluate(node.right))

    def _evaluate_Compare(self, node: ast.Compare) -> Any:
        if len(node.ops) > 1:
            raise Mistake("Triton has no chained comparisons: write (a < b) & (b < c)")
        return self.apply_operator(node.ops[0], self.evaluate(node.left), self.evaluate(node.comparators[0]))

    def _evaluate_UnaryOp(self, node: ast.UnaryOp) -> Any:
        value = self.evaluate(node.operand)
        on_constant, on_tensor = _UNARY[type(node.op)]
        return on_tensor(self.b, value) if isinstance(value, Tensor) else at_compile_time(on_constant, value)

    def _evaluate_BoolOp(self, node: ast.BoolOp) -> Any:
        """Only a constant cuts it short."""
        is_or = isinstance(node.op, ast.Or)
        tensors = []
        for part in node.values:
            value = self.evaluate(part)
            if isinstance(value, Tensor):
                tensors.append(value)
            elif at_compile_time(bool, value) == is_or:
                return value
        join = functools.partial(operators.logical, self.b, "or" if is_or else "and")
        return functools.reduce(join, tensors) if tensors else value

    def _evaluate_IfExp(self, node: ast.IfExp) -> Any:
        condition = self.condition(node.test)
        if isinstance(condition, bool):
            return self.evaluate(node.body if condition else node.orelse)
        regions, values = [Region([]), Region([])], []
        for region, part in zip(regions, (node.body, node.orelse), strict=True):
            with self.b.inside(region):
                values.append(as_tensor(self.b, self.evaluate(part)))
                self.b.emit("yield", values[-1:])
        if not have_one_type(*values):
            raise Mistake(f"the two sides of this conditional have different types: {values[0]} and {values[1]}")
        results = self.b.new_values_like(values[:1])
        self.b.emit("if", [condition], results, regions)
        return results[0]

    def _evaluate_Call(self, node: ast.Call) -> Any:
        function = self.evaluate(node.func)
        arguments = self._evaluate_all(node.args)
        if any(keyword.arg is None for keyword in node.keywords):
            raise Mistake("Triton has no ** in calls")
        keywords = {str(keyword.arg): self.evaluate(keyword.value) for keyword in node.keywords}
        if isinstance(function, BoundMethod):
            return function.function.apply(self.b, function.owner, *arguments, **keywords)
        if isinstance(function, Builtin):
            return function.apply(self.b, *arguments, **keywords)
        if isinstance(function, Source):
            return self.call_function(function, arguments, keywords)
        if function in (getattr, hasattr) and len(arguments) >= 2:
            return self._look_up(function, *arguments)
        takes_tensors = function in (len, list, isinstance, constexpr) or hasattr(function, "_fields")
        if not takes_tensors and (tensors := tensors_in((*arguments, *keywords.values()))):
            raise Mistake(f"{ast.unparse(node.func)} is plain Python, and cannot take the run-time value {tensors[0]}")
        return at_compile_time(function, *arguments, **keywords)

    def _look_up(self, function: Any, owner: Any, name: str, *default: Any) -> Any:
        try:
            value = self._attribute(owner, name)
        except Mistake:
            if function is getattr and not default:
                raise
            return default[0] if function is getattr else False
        return value if function is getattr else True
