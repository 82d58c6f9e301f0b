"""The integers of a task that may be sizes: those in its source, and those in an entry of its manifest."""

import ast
import copy
import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .source.scopes import global_names

INPUT_FUNCTIONS = ("get_inputs", "get_init_inputs", "get_input_groups")
ARITHMETIC: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
}
MOST_EXPONENT = 64


class Size(NamedTuple):
    name: str
    value: int
    is_local: bool = False  # Written inside one of INPUT_FUNCTIONS.
    is_bound: bool = False  # One past the highest value of an integer input. It follows the axis that it indexes.


def constant_integer(node: ast.AST) -> int | None:
    """The value of 4096, 2048 * 2, 1 << 20 or int(1e6)."""
    match node:
        case ast.Constant(value=int(value)) if not isinstance(value, bool):
            return value
        case ast.Call(func=ast.Name(id="int"), args=[ast.Constant(value=float(number))]) if abs(number) < 1e30:
            return int(number)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in ARITHMETIC:
            a, b = constant_integer(left), constant_integer(right)
            if (
                a is not None
                and b is not None
                and b > 0
                and (b <= MOST_EXPONENT or type(op) not in (ast.Pow, ast.LShift))
            ):
                return ARITHMETIC[type(op)](a, b)
    return None


def integers_in(node: ast.AST, name: str) -> Iterator[tuple[ast.AST, str, int]]:
    """Each whole constant expression, named after what it is assigned to."""
    if (value := constant_integer(node)) is not None:
        yield node, name or f"a size at line {getattr(node, 'lineno', 0)}", value
        return
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)) if len(targets) == len(values):
            for target, member in zip(targets, values, strict=True):
                yield from integers_in(member, ast.unparse(target))
        case ast.Assign(targets=[target, *_], value=member) | ast.AnnAssign(target=target, value=ast.expr() as member):
            yield from integers_in(member, ast.unparse(target))
        case ast.Tuple(elts=members) | ast.List(elts=members):
            for at, member in enumerate(members):
                yield from integers_in(member, name and f"{name}[{at}]")
        case ast.UnaryOp() | ast.Lambda() | ast.Assert() | ast.Compare():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from integers_in(child, name)


def source_sizes(tree: ast.Module) -> list[tuple[ast.AST, Size]]:
    found = []
    for statement in tree.body:
        is_local = isinstance(statement, ast.FunctionDef) and statement.name in INPUT_FUNCTIONS
        if is_local or isinstance(statement, (ast.Assign, ast.AnnAssign)):
            found += [(node, Size(name, value, is_local)) for node, name, value in integers_in(statement, "")]
    return found


def globals_of_the_model(tree: ast.Module) -> set[str]:
    """The module's names that code other than INPUT_FUNCTIONS reads."""
    definitions = [s for s in tree.body if isinstance(s, ast.ClassDef | ast.FunctionDef)]
    return {name.id for s in definitions if s.name not in INPUT_FUNCTIONS for name in global_names(s)}


def parse_with_sizes(source: bytes, file: str, values: dict[int, int]) -> ast.Module:
    """`values` has the new ones by their place in `source_sizes`. Line numbers stay as they are."""
    tree = ast.parse(source, file)
    if not values:
        return tree
    replaced = {node: values[at] for at, (node, _) in enumerate(source_sizes(tree)) if at in values}

    class Resize(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            return ast.copy_location(ast.Constant(replaced[node]), node) if node in replaced else super().visit(node)

    Resize().visit(tree)
    return tree


def entry_sizes(entry: Any) -> list[tuple[Any, Any, Size]]:
    """Each with the list or dict that holds it, and its key there."""
    found: list[tuple[Any, Any, Size]] = []

    def collect(holder: Any, key: Any, name: str) -> None:
        value = holder[key]
        if isinstance(value, list):
            for at in range(len(value)):
                collect(value, at, f"{name}[{at}]")
        elif type(value) is int:
            found.append((holder, key, Size(name, value)))

    inputs = entry.get("inputs") if isinstance(entry, dict) else None
    for given in inputs if isinstance(inputs, list) else []:
        if not isinstance(given, dict):
            continue
        name = str(given.get("name"))
        for key in ("shape", "shapes", "value"):
            if key in given:
                collect(given, key, name if key == "value" else f"{name}.{key}")
        match given.get("range"):
            case [int(), int(high)] as bounds if "int" in str(given.get("dtype")):
                found.append((bounds, 1, Size(f"{name}.range", high + 1, is_bound=True)))
    return found


def entry_with_sizes(entry: Any, values: dict[int, int]) -> Any:
    resized = copy.deepcopy(entry)
    for at, (holder, key, size) in enumerate(entry_sizes(resized)):
        if at in values:
            holder[key] = values[at] - size.is_bound
    return resized
