"""Evaluates expressions. What concerns libraries is left to the methods that subclasses override."""

import ast
import builtins
from collections.abc import Callable

from . import operators
from .paths import Frame, Paths
from .values import (
    MOST_ITEMS,
    UNKNOWN,
    Constant,
    Dictionary,
    External,
    Function,
    Scope,
    Sequence,
    Slice,
    Unknown,
    Value,
    element_of,
    items_of,
    one_among,
    truth,
)

MORE = "*"  # As a keyword, it stands for any others.


class Spread:
    """Stands last among the arguments, for any number more."""

    def __init__(self, element: Value) -> None:
        self.element = element


class Expressions(Paths):
    def attribute(self, owner: Value, name: str) -> Value:
        raise NotImplementedError

    def call(self, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        raise NotImplementedError

    def assign(self, target: ast.expr, value: Value) -> None:
        raise NotImplementedError

    def operate(self, symbol: str, *operands: Value) -> Value:
        """No operand is an Either."""
        return operators.operate(symbol, list(operands), self.region)

    def subscript(self, container: Value, index: Value) -> Value:
        """Neither is an Either."""
        return operators.subscript(container, index)

    def apply(self, symbol: str, *operands: Value) -> Value:
        return self.each(lambda *each: self.operate(symbol, *each), *operands)

    def look_up(self, name: str) -> Value:
        holder = self.frame.scope.holder_of(name)
        if holder:
            return holder.names[name]
        if hasattr(builtins, name):
            return External(f"builtins.{name}")
        module = self.frame.scope
        while module.parent:
            module = module.parent
        return External(f"{module.star_imports[0]}.{name}") if len(module.star_imports) == 1 else UNKNOWN

    def evaluate(self, node: ast.expr) -> Value:
        outer_line = self.frame.line
        self.step(node)
        value = self.resolve(self.value_of(node))
        self.frame.line = outer_line
        return value

    def value_of(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value):
                return value if isinstance(value, Constant) else UNKNOWN
            case ast.Name(name):
                return self.look_up(name)
            case ast.Attribute(owner, name):
                return self.each(lambda each: self.attribute(each, name), self.evaluate(owner))
            case ast.Subscript(container, index):
                return self.each(self.subscript, self.evaluate(container), self.evaluate(index))
            case ast.Slice():
                return Slice(*(part and self.evaluate(part) for part in (node.lower, node.upper, node.step)))
            case ast.UnaryOp(op, operand):
                return self.apply(operators.SYMBOLS[type(op)], self.evaluate(operand))
            case ast.BinOp(left, op, right):
                return self.apply(operators.SYMBOLS[type(op)], self.evaluate(left), self.evaluate(right))
            case ast.Compare():
                return self.compare(node)
            case ast.BoolOp(op, operands):
                return self.short_circuit(isinstance(op, ast.And), operands)
            case ast.IfExp(test, then, otherwise):
                return self.choose(self.evaluate(test), lambda: self.evaluate(then), lambda: self.evaluate(otherwise))
            case ast.Call():
                callee = self.evaluate(node.func)
                arguments, keywords = self.evaluate_all(node.args), self.evaluate_keywords(node.keywords)
                if isinstance(node.func, ast.Attribute):  # In a chain over several lines, the method's own.
                    self.frame.line = node.func.end_lineno or node.lineno
                return self.call(callee, arguments, keywords)
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return self.sequence_of(self.evaluate_all(items), is_list=not isinstance(node, ast.Tuple))
            case ast.Dict(keys, values):
                result = Dictionary({}, region=self.region)
                for key, item in zip(keys, values, strict=True):
                    if key is None:
                        self.update(result, self.evaluate(item))
                    else:
                        operators.store_item(result, self.evaluate(key), self.evaluate(item), self.region)
                return result
            case ast.ListComp(item, clauses) | ast.SetComp(item, clauses) | ast.GeneratorExp(item, clauses):
                return self.comprehend(clauses, lambda: self.evaluate(item))
            case ast.DictComp(key, item, clauses):
                pairs = self.comprehend(clauses, lambda: Sequence([self.evaluate(key), self.evaluate(item)]))
                return self.update(Dictionary({}, region=self.region), pairs)
            case ast.Lambda():
                return self.make_function(node)
            case ast.NamedExpr(target, assigned):
                result = self.evaluate(assigned)
                self.assign(target, result)
                return result
            case ast.Yield(item) | ast.YieldFrom(item) if item:
                given = self.evaluate(item)
                self.frame.yielded.append(given if isinstance(node, ast.Yield) else element_of(given))
                return UNKNOWN
        for part in ast.iter_child_nodes(node):
            if isinstance(part, ast.expr):
                self.evaluate(part)
        return Unknown(str) if isinstance(node, ast.JoinedStr) else UNKNOWN

    def evaluate_all(self, nodes: list[ast.expr]) -> list[Value]:
        """From a starred part of unknown length onward, the values are one Spread."""
        values: list[Value] = []
        rest: list[Value] = []
        for node in nodes:
            value = self.evaluate(node.value if isinstance(node, ast.Starred) else node)
            items = items_of(value) if isinstance(node, ast.Starred) else [value]
            if items is None or len(values) + len(items) > 4 * MOST_ITEMS:
                rest.append(element_of(value) if isinstance(node, ast.Starred) else value)
            else:
                (rest or values).extend(items)
        return [*values, Spread(one_among(rest))] if rest else values

    def evaluate_keywords(self, nodes: list[ast.keyword]) -> dict[str, Value]:
        keywords: dict[str, Value] = {}
        for node in nodes:
            value = self.evaluate(node.value)
            if node.arg is not None:
                keywords[node.arg] = value
                continue
            if isinstance(value, Dictionary):
                keywords |= {key: item for key, item in value.entries.items() if isinstance(key, str)}
            if items_of(value) is None:
                keywords[MORE] = UNKNOWN
        return keywords

    def sequence_of(self, values: list[Value], is_list: bool = False) -> Sequence:
        if values and isinstance(values[-1], Spread):
            return Sequence(None, one_among([*values[:-1], values[-1].element]), self.region, is_list)
        return Sequence(list(values), region=self.region, is_list=is_list)

    def update(self, dictionary: Dictionary, source: Value) -> Dictionary:
        """From another dictionary, or from pairs."""
        if isinstance(source, Dictionary):
            pairs = [*source.entries.items(), *((UNKNOWN, other) for other in source.others)]
        elif (items := items_of(source)) is not None:
            pairs = [(operators.subscript(pair, 0), operators.subscript(pair, 1)) for pair in items]
        else:
            pairs = [(UNKNOWN, operators.subscript(element_of(source), 1))]
        for key, value in pairs:
            operators.store_item(dictionary, key, value, self.region)
        return dictionary

    def compare(self, node: ast.Compare) -> Value:
        operands = [self.evaluate(part) for part in (node.left, *node.comparators)]
        results = [self.apply(operators.SYMBOLS[type(op)], *operands[i : i + 2]) for i, op in enumerate(node.ops)]
        if len(results) == 1:
            return results[0]
        truths = set(map(truth, results))
        return False if False in truths else True if truths == {True} else operators.SOME_BOOL

    def short_circuit(self, is_and: bool, operands: list[ast.expr]) -> Value:
        first = self.evaluate(operands[0])
        if len(operands) == 1:
            return first
        sides = [lambda: self.short_circuit(is_and, operands[1:]), lambda: first]
        return self.choose(first, *(sides if is_and else reversed(sides)))

    def comprehend(self, clauses: list[ast.comprehension], make_item: Callable[[], Value]) -> Sequence:
        items: list[Value] = []
        is_exact = True

        def visit(remaining: list[ast.comprehension]) -> None:
            nonlocal is_exact
            if not remaining:
                items.append(make_item())
                return
            source = self.evaluate(remaining[0].iter)
            known = items_of(source)
            if known is None or len(items) > MOST_ITEMS:
                known, is_exact = [element_of(source)], False
            for item in list(known):
                self.assign(remaining[0].target, item)
                tests = [truth(self.evaluate(test)) for test in remaining[0].ifs]
                is_exact = is_exact and None not in tests
                if False not in tests:
                    visit(remaining[1:])

        outer = self.frame
        with self.entering(Frame(Scope(outer.scope.source, outer.scope), outer.function, line=outer.line)):
            visit(clauses)
        return Sequence(items if is_exact else None, UNKNOWN if is_exact else one_among(items), self.region, True)

    def make_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Function:
        positional = [*node.args.posonlyargs, *node.args.args]
        pairs = [
            *zip(reversed(positional), reversed(node.args.defaults), strict=False),
            *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True),
        ]
        return Function(node, self.frame.scope, {name.arg: self.evaluate(given) for name, given in pairs if given})
