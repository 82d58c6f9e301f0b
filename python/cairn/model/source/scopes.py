"""Which names of a statement are its module's."""

import ast
from collections.abc import Iterable, Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Import = ast.Import | ast.ImportFrom


def parameters_of(arguments: ast.arguments) -> list[ast.arg]:
    every = [*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs, arguments.kwarg]
    return [parameter for parameter in every if parameter]


def defaults_of(arguments: ast.arguments) -> dict[str, ast.expr]:
    positional = [*arguments.posonlyargs, *arguments.args]
    pairs = [
        *zip(reversed(positional), reversed(arguments.defaults), strict=False),
        *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
    ]
    return {parameter.arg: default for parameter, default in pairs if default}


def imported_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes and all below them, but not the inside of a nested scope."""
    for node in nodes:
        yield node
        if not isinstance(node, Function | ast.ClassDef | Comprehension):
            yield from in_scope(ast.iter_child_nodes(node))


def bound_names(nodes: Iterable[ast.AST], with_imports: bool = True) -> set[str]:
    names: set[str] = set()
    shared: set[str] = set()
    for node in in_scope(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, Definition | ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and node.name:
            names.add(node.name)
        elif isinstance(node, Import) and with_imports:
            names.update(map(imported_name, node.names))
        elif isinstance(node, ast.Global):
            shared.update(node.names)
    return names - shared


def changed_name(statement: ast.stmt) -> str | None:
    """TABLE, for `TABLE[key] = value` and `TABLE.append(value)`."""
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Attribute() as node)):
            target: ast.expr = node
        case ast.Assign(targets=[ast.Attribute() | ast.Subscript() as part]) | ast.AugAssign(target=part):
            target = part
        case _:
            return None
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return target.id if isinstance(target, ast.Name) else None


def global_names(
    node: ast.AST, local: frozenset[str] = frozenset(), in_class: frozenset[str] = frozenset()
) -> Iterator[ast.Name]:
    """A name that a nested import binds counts too, since the import may have to be resolved."""
    inner: list[ast.AST] = []
    if isinstance(node, ast.Name):
        if node.id not in local and node.id not in in_class:
            yield node
        return
    if isinstance(node, Function | ast.ClassDef):
        inner = list(node.body) if isinstance(node.body, list) else [node.body]
    elif isinstance(node, Comprehension):
        yield from global_names(node.generators[0].iter, local, in_class)
        own = local | bound_names(generator.target for generator in node.generators)
        outermost = set(ast.walk(node.generators[0].iter))
        for child in ast.iter_child_nodes(node):
            yield from (name for name in global_names(child, own) if name not in outermost)
        return
    for child in ast.iter_child_nodes(node):
        if child not in inner:
            yield from global_names(child, local, in_class)
    if isinstance(node, Function):
        own = local | bound_names(inner, with_imports=False) | {p.arg for p in parameters_of(node.args)}
        for child in inner:
            yield from global_names(child, own)
    elif isinstance(node, ast.ClassDef):
        for child in inner:  # `eps = eps` in a class reads the module's name.
            stored = bound_names([child], with_imports=False)
            yield from (
                n for n in global_names(child, local, in_class) if isinstance(n.ctx, ast.Load) or n.id not in stored
            )
            in_class |= stored
