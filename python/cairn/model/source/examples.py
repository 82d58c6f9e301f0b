"""Example arguments for a task: from flags, or from a call in the user's source."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .module import Module, SourceError, is_main_block
from .scopes import Import, bound_names, changed_name, defaults_of, global_names, in_scope, parameters_of

FLOATS = ("float16", "bfloat16", "float32", "float64")
INTEGERS = ("int8", "uint8", "int16", "int32", "int64", "bool")
MODULE_METHODS = ("to", "cuda", "npu", "cpu", "half", "bfloat16", "float", "double", "eval", "train")


@dataclass
class Example:
    """The arguments of one call, as source text."""

    args: list[str] = field(default_factory=list)
    kwargs: dict[str, str] = field(default_factory=dict)
    constants: list[str] = field(default_factory=list)  # Statements for the top of the file, where sizes belong.
    setup: list[str] = field(default_factory=list)  # Statements that come before the call.
    methods: list[str] = field(default_factory=list)  # Called on a module once it is built, such as "half()".
    line: int = 0  # Where the source has the call.


def tensor_text(dtype: str, shape: str, bounds: tuple[float, float] | None) -> str:
    if dtype in INTEGERS:
        low, high = bounds or (0, 1 if dtype == "bool" else 100)
        return f"torch.randint({low}, {high + 1}, {shape}, dtype=torch.{dtype})"
    if bounds:
        return f"torch.empty({shape}, dtype=torch.{dtype}).uniform_({bounds[0]}, {bounds[1]})"
    return f"torch.randn({shape}, dtype=torch.{dtype})"


class FlagReader:
    """Reads values such as `float16[32, 1024]`, `int64[32] in [0, 999]`, `eps=1e-5` and lists of them."""

    def __init__(self, flag: str, names: list[str], taken: set[str]) -> None:
        self.flag = flag
        self.names = names
        self.taken = taken
        self.example = Example()
        self.float_dtypes: list[str] = []

    def read(self, values: list[str]) -> Example:
        for value in values:
            keyword, text = named.groups() if (named := re.fullmatch(r"\s*(\w+)\s*=(.*)", value)) else ("", value)
            at = len(self.example.args)
            name = keyword or (self.names[at] if at < len(self.names) else f"argument_{at}")
            try:
                if keyword in self.example.kwargs or (self.example.kwargs and not keyword):
                    raise ValueError("give those without a name first, and each name once")
                made = self.convert(ast.parse(re.sub(r"(\w)\[\s*\]", r"\1[()]", text.strip()), mode="eval").body, name)
            except (SyntaxError, ValueError, TypeError) as error:
                known = isinstance(error, ValueError) and "malformed" not in str(error)
                cause = error if known else "give a tensor such as float16[32,1024], or a Python literal such as 1e-5"
                raise SourceError(f"{self.flag} {value}: {cause}") from None
            if keyword:
                self.example.kwargs[keyword] = made
            else:
                self.example.args.append(made)
        return self.example

    def constant(self, name: str, value: object) -> str:
        while name in self.taken:
            name += "_"
        self.taken.add(name)
        self.example.constants.append(f"{name} = {value!r}")
        return name

    def convert(self, node: ast.expr, name: str, bounds: tuple[float, float] | None = None) -> str:
        match node:
            case ast.Compare(left=ast.Subscript() as tensor, ops=[ast.In()], comparators=[given]):
                pair = ast.literal_eval(given)
                if len(pair) != 2 or not all(type(bound) in (int, float) for bound in pair) or pair[0] > pair[1]:
                    raise ValueError("a range is [low, high]")
                return self.convert(tensor, name, pair)
            case ast.Subscript(value=kind, slice=sizes):
                dtype = ast.unparse(kind)
                if dtype not in FLOATS + INTEGERS:
                    raise ValueError(f"unknown dtype {dtype}. Choose from: {', '.join(FLOATS + INTEGERS)}.")
                shape = ast.literal_eval(sizes)
                shape = shape if isinstance(shape, tuple) else (shape,)
                if not all(type(size) is int and size >= 0 for size in shape):
                    raise ValueError("sizes are whole numbers, and none is negative")
                self.float_dtypes += [dtype] * (dtype in FLOATS)
                return tensor_text(dtype, self.constant(f"{name}_shape", shape), bounds)
            case ast.List(elts=members) if any(isinstance(below, ast.Subscript) for below in ast.walk(node)):
                return f"[{', '.join(self.convert(x, f'{name}_{at}') for at, x in enumerate(members))}]"
            case ast.Attribute(value=ast.Name(id="torch"), attr=dtype) if dtype in FLOATS + INTEGERS:
                return f"torch.{dtype}"
            case ast.Name(id=word):  # The shell has taken its quotes.
                return {"true": "True", "false": "False"}.get(word, repr(word))
        value = ast.literal_eval(node)
        return (
            self.constant(name, value) if isinstance(value, (int, tuple, list)) and value not in (0, 1) else repr(value)
        )


@dataclass
class Site:
    """A simple statement, with those that run before it in its function or module."""

    statement: ast.stmt
    before: list[ast.stmt]
    unknown: frozenset[str]  # Parameters of its function.


def assignment(target: ast.expr | str, value: str) -> ast.stmt:
    return ast.parse(f"{target if isinstance(target, str) else ast.unparse(target)} = {value}").body[0]


def sites_in(block: list[ast.stmt], before: list[ast.stmt], unknown: frozenset[str]) -> Iterator[Site]:
    for statement in block:
        if isinstance(statement, ast.FunctionDef):
            defaults = defaults_of(statement.args)
            given = [assignment(name, ast.unparse(value)) for name, value in defaults.items()]
            required = {parameter.arg for parameter in parameters_of(statement.args)} - set(defaults)
            yield from sites_in(statement.body, given, unknown | required)
        elif isinstance(statement, ast.ClassDef):
            yield from sites_in([s for s in statement.body if isinstance(s, ast.FunctionDef)], [], unknown)
        elif isinstance(statement, ast.For):
            first = assignment(statement.target, f"next(iter({ast.unparse(statement.iter)}))")
            yield from sites_in(statement.body, [*before, first], unknown)
        elif isinstance(statement, (ast.With, ast.If, ast.Try, ast.While)):
            yield from sites_in(statement.body, list(before), unknown)
        else:
            yield Site(statement, list(before), unknown)
        if not isinstance(statement, (ast.FunctionDef, ast.ClassDef)) and not is_main_block(statement):
            before.append(statement)


class CallFinder:
    def __init__(self, module: Module, name: str) -> None:
        self.module = module
        self.name = name
        others = [s for s in module.tree.body if getattr(s, "name", None) != name]
        self.calls = [
            (site, node)
            for site in sites_in(others, [], frozenset())
            for node in in_scope([site.statement])
            if isinstance(node, ast.Call)
        ]

    def example_of(self, call: ast.Call, site: Site) -> Example | None:
        """With the earlier statements that its arguments depend on. None if they depend on a parameter."""
        wanted = {name.id for value in [*call.args, *call.keywords] for name in global_names(value)}
        needed: list[ast.stmt] = []
        for statement in reversed(site.before):
            is_global_import = isinstance(statement, Import) and statement in self.module.tree.body
            is_change = changed_name(statement) in wanted - {"torch", "np", "numpy", "random"}
            if not is_global_import and (wanted & bound_names([statement]) or is_change):
                needed.insert(0, statement)
                wanted -= bound_names([statement]) if isinstance(statement, ast.Assign) else set()
                wanted |= {n.id for n in global_names(statement) if isinstance(n.ctx, ast.Load)}
        if wanted & site.unknown or any(keyword.arg is None for keyword in call.keywords):
            return None
        example = Example(line=call.lineno)
        example.args = [ast.unparse(value) for value in call.args]
        example.kwargs = {str(keyword.arg): ast.unparse(keyword.value) for keyword in call.keywords}
        local = bound_names(s for s in needed if not self.is_constant(s, needed))
        for statement in needed:
            if local & {name.id for name in global_names(statement)} or not self.is_constant(statement, needed):
                local |= bound_names([statement])
                example.setup.append(ast.unparse(statement))
            elif statement not in self.module.tree.body:
                example.constants.append(ast.unparse(statement))
        return example

    def is_constant(self, statement: ast.stmt, needed: list[ast.stmt]) -> bool:
        """True if it can stand at the top of the file."""
        if not isinstance(statement, ast.Assign) or any(isinstance(n, ast.Call) for n in ast.walk(statement)):
            return False
        names = bound_names([statement])
        others = [s for name in names for s in self.module.statements.get(name, [])] + needed
        return bool(names) and not any(s is not statement and names & bound_names([s]) for s in others)

    def construction(self, node: ast.expr, before: list[ast.stmt]) -> tuple[ast.Call, list[ast.stmt], list[str]] | None:
        """The call of the class that `node` comes from, what precedes that, and the methods called since."""
        match node:
            case ast.Call(func=ast.Name(id=self.name)):
                return node, before, []
            case ast.Call(func=ast.Attribute(value=inner, attr=method)) if method in MODULE_METHODS:
                found = self.construction(inner, before)
                return found and (*found[:2], found[2] + method_calls(node, method, before))
            case ast.Attribute(value=inner, attr="forward"):
                return self.construction(inner, before)
            case ast.Name(id=name):
                for at, statement in reversed(list(enumerate(before))):
                    if isinstance(statement, (ast.Assign, ast.Expr)) and (
                        name in bound_names([statement]) or changed_name(statement) == name
                    ):
                        found = self.construction(statement.value, before[:at])
                        if found or name in bound_names([statement]):
                            return found
        return None

    def find_function_call(self) -> Example | None:
        direct = (self.example_of(call, site) for site, call in self.calls if ast.unparse(call.func) == self.name)
        return next(filter(None, direct), None)

    def find_module_call(self) -> tuple[Example | None, Example | None]:
        """The arguments of the constructor and of forward. It may find only the first."""
        for is_called in (True, False):
            for site, call in self.calls:
                if is_called and isinstance(call.func, ast.Attribute) and call.func.attr != "forward":
                    continue
                if (found := self.construction(call.func if is_called else call, site.before)) is None:
                    continue
                init = self.example_of(found[0], Site(site.statement, found[1], site.unknown))
                inputs = self.example_of(call, site) if is_called else None
                if init and (inputs or not is_called):
                    init.methods = found[2]
                    return init, inputs
        return None, None


def method_calls(call: ast.Call, method: str, before: list[ast.stmt]) -> list[str]:
    """The call, if it changes a module's dtype or mode."""
    if method != "to":
        return [] if method in ("cuda", "npu", "cpu") else [f"{method}({', '.join(map(ast.unparse, call.args))})"]
    assigned = {ast.unparse(s.targets[0]): s.value for s in before if isinstance(s, ast.Assign)}
    values = [ast.unparse(assigned.get(ast.unparse(v), v)) for v in [*call.args, *(k.value for k in call.keywords)]]
    return [f"to({value})" for value in values if value.removeprefix("torch.") in (*FLOATS, "half", "float", "double")]
