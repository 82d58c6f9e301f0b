"""Functions, classes, modules and calls. A module of the user's is its Scope."""

import ast

from ...model.source.scopes import in_scope, parameters_of
from ..sources import Source, Sources
from . import library
from .expressions import MORE, Spread
from .paths import Frame
from .statements import Statements
from .values import (
    UNKNOWN,
    Class,
    Dictionary,
    External,
    Function,
    Instance,
    Method,
    Partial,
    Scope,
    Sequence,
    Super,
    Value,
    one_among,
)

MOST_CALL_DEPTH = 60
BINDINGS = {
    "builtins.staticmethod": "staticmethod",
    "builtins.classmethod": "classmethod",
    "builtins.property": "property",
    "functools.cached_property": "property",
}


def bind_arguments(function: Function, arguments: list[Value], keywords: dict[str, Value]) -> dict[str, Value]:
    """A value for each parameter. A call that would raise is not lint's concern."""
    signature = function.node.args
    positional = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)]
    spread = arguments[-1] if arguments and isinstance(arguments[-1], Spread) else None
    given = arguments[:-1] if spread else arguments
    bound = dict(zip(positional, given, strict=False))
    for name in [*positional[len(given) :], *(parameter.arg for parameter in signature.kwonlyargs)]:
        if name in keywords:
            bound[name] = keywords[name]
        elif MORE in keywords or (spread and name in function.defaults):
            bound[name] = UNKNOWN
        else:
            bound[name] = function.defaults.get(name, spread.element if spread else UNKNOWN)
    others = {name: value for name, value in keywords.items() if name not in bound and name != MORE}
    if signature.vararg:
        rest = given[len(positional) :]
        bound[signature.vararg.arg] = Sequence(None, one_among([*rest, spread.element])) if spread else Sequence(rest)
    if signature.kwarg:
        bound[signature.kwarg.arg] = Dictionary(others, [UNKNOWN] if MORE in keywords else [])
    return bound


class Interpreter(Statements):
    def __init__(self, sources: Sources) -> None:
        super().__init__()
        self.sources = sources
        self.modules: dict[Source, Scope] = {}
        self.called: set[ast.AST] = set()

    def call_external(self, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        return library.call(self, name, arguments, keywords)

    def call_method(self, receiver: Value, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        return library.call_method(self, receiver, name, arguments, keywords)

    def call_other(self, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        return UNKNOWN

    def inherited(self, owner: Value, base: External, name: str) -> Value:
        """An attribute that a class of the user's may have from a library's."""
        return UNKNOWN

    def call(self, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        return self.each(lambda each: self.call_one(each, list(map(self.resolve, arguments)), keywords), callee)

    def call_one(self, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        match callee:
            case Function():
                return self.run(callee, bind_arguments(callee, arguments, keywords))
            case Partial():
                return self.call(callee.function, [*callee.arguments, *arguments], callee.keywords | keywords)
            case Class():
                return self.construct(callee, arguments, keywords)
            case Instance() if len(self.frames) < MOST_CALL_DEPTH:
                with self.entering(Frame(self.frame.scope, line=self.frame.line)):
                    return self.call(self.attribute(callee, "__call__"), arguments, keywords)
            case External(name):
                return self.call_external(name, arguments, keywords)
            case Method():
                return self.call_method(callee.receiver, callee.name, arguments, keywords)
        return self.call_other(callee, arguments, keywords)

    def run(self, function: Function, bound: dict[str, Value]) -> Value:
        node = function.node
        is_recursive = sum(frame.function is function for frame in self.frames if frame.call) > 2
        if is_recursive or len(self.frames) > MOST_CALL_DEPTH:
            return self.call_other(UNKNOWN, list(bound.values()), {})
        self.called.add(node)
        scope = Scope(function.scope.source, function.scope, bound)
        with self.entering(Frame(scope, function, self.place, line=node.lineno)) as frame:
            if isinstance(node, ast.Lambda):
                return self.evaluate(node.body)
            if self.execute_all(node.body):
                frame.results.append(None)
        if frame.yielded:
            return Sequence(None, one_among(frame.yielded))
        result = frame.results.pop() if frame.results else UNKNOWN
        for earlier in reversed(frame.results):
            result = self.join(object(), earlier, result)
        return result

    def define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> Value:
        defined: Value = self.make_class(node) if isinstance(node, ast.ClassDef) else self.make_function(node)
        for decorator in reversed(node.decorator_list):
            self.frame.line = decorator.lineno
            defined = self.decorate(self.evaluate(decorator), defined)
        return defined

    def decorate(self, decorator: Value, defined: Value) -> Value:
        """A decorator that cannot be followed is taken to keep the function's behaviour."""
        if isinstance(decorator, External) and decorator.name in BINDINGS and isinstance(defined, Function):
            defined.binding = BINDINGS[decorator.name]
            return defined
        decorated = self.call(decorator, [defined], {})
        if isinstance(decorated, Function) and isinstance(defined, Function) and decorated is not defined:
            decorated.wraps = defined.wraps or defined
        return defined if decorated == UNKNOWN else decorated

    def make_class(self, node: ast.ClassDef) -> Class:
        outer = self.frame.scope
        made = Class(node, outer.source, [self.evaluate(base) for base in node.bases], {})
        with self.entering(Frame(Scope(outer.source, outer), line=node.lineno)) as frame:
            self.execute_all(node.body)
        made.names, frame.scope.names = frame.scope.names, {}  # Methods do not see the class's names.
        for member in made.names.values():
            if isinstance(member, Function) and member.owner is None:
                member.owner = (member.wraps or member).owner = made
        return made

    def construct(self, of: Class, arguments: list[Value], keywords: dict[str, Value]) -> Instance:
        instance = Instance(of, self.region)
        initialiser = self.member(instance, list(of.ancestors()), "__init__")
        if isinstance(initialiser, Partial) or not (fields := annotated_fields(of)):
            self.call(initialiser, arguments, keywords)
            return instance
        # A dataclass or a NamedTuple.
        is_exact = MORE not in keywords and not any(isinstance(each, Spread) for each in arguments)
        given = dict(zip(fields, arguments, strict=False)) | keywords
        for name in fields:
            instance.names[name] = given.get(name, of.names.get(name, UNKNOWN)) if is_exact else UNKNOWN
        if "__post_init__" in of.names:
            self.call(self.attribute(instance, "__post_init__"), [], {})
        return instance

    def attribute(self, owner: Value, name: str) -> Value:
        match owner:
            case External():
                return library.CONSTANTS.get(f"{owner.name}.{name}", External(f"{owner.name}.{name}"))
            case Scope():
                if name in owner.names:
                    return owner.names[name]
                inner = self.sources.at(owner.source.folder / name) if owner.source.is_package else None
                return self.module_of(inner) if inner else UNKNOWN
            case Instance():
                return owner.names[name] if name in owner.names else self.member(owner, [*owner.of.ancestors()], name)
            case Class():
                return self.member(owner, list(owner.ancestors()), name)
            case Super(instance, after):
                order = list(getattr(instance, "of", after).ancestors())
                return self.member(instance, order[order.index(after) + 1 :] if after in order else [], name)
            case Sequence() | Dictionary() | str() | int() | float():
                return Method(owner, name)
        return UNKNOWN

    def member(self, owner: Value, classes: list[Value], name: str) -> Value:
        holder = next((each for each in classes if isinstance(each, Class) and name in each.names), None)
        if holder is None:
            base = next((each for each in classes if isinstance(each, External)), None)
            return self.inherited(owner, base, name) if base else UNKNOWN
        found = holder.names[name]
        if not isinstance(found, Function) or found.binding == "staticmethod":
            return found
        if found.binding == "classmethod":
            return Partial(found, [getattr(owner, "of", owner)])
        if isinstance(owner, Class):
            return found
        return self.call(found, [owner], {}) if found.binding == "property" else Partial(found, [owner])

    def current_super(self) -> Value:
        function = self.frame.function
        if function is None or function.owner is None or not (parameters := parameters_of(function.node.args)):
            return UNKNOWN
        return Super(self.look_up(parameters[0].arg), function.owner)

    def module_of(self, source: Source) -> Scope:
        if source not in self.modules:
            self.modules[source] = Scope(source, names={"__name__": UNKNOWN})
            with self.entering(Frame(self.modules[source])):
                self.execute_module(source)
        return self.modules[source]

    def execute_module(self, source: Source) -> None:
        self.execute_all(source.tree.body)

    def import_module(self, name: str, level: int = 0) -> Value:
        source = self.sources.find(name, level, self.frame.scope.source)
        return self.module_of(source) if source else UNKNOWN if level else External(name)

    def import_names(self, node: ast.Import | ast.ImportFrom) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                module, top = self.import_module(alias.name), alias.name.partition(".")[0]
                self.bind(alias.asname or top, module if alias.asname else self.import_module(top))
            return
        module = self.import_module(node.module or "", node.level)
        for alias in node.names:
            if alias.name != "*":
                self.bind(alias.asname or alias.name, self.attribute(module, alias.name))
            elif isinstance(module, Scope):
                self.frame.scope.names |= {name: value for name, value in module.names.items() if name[0] != "_"}
            elif isinstance(module, External):
                self.frame.scope.star_imports.append(module.name)


def annotated_fields(of: Class) -> list[str]:
    bodies = [each.node.body for each in of.ancestors() if isinstance(each, Class)]
    targets = [node.target for body in reversed(bodies) for node in in_scope(body) if isinstance(node, ast.AnnAssign)]
    return list(dict.fromkeys(target.id for target in targets if isinstance(target, ast.Name)))
