"""Executes statements. Each method that gives a bool says whether control may go on to the next statement."""

import ast
from collections.abc import Callable, Iterable

from ...model.source.scopes import bound_names, in_scope
from . import operators
from .expressions import Expressions
from .values import (
    UNKNOWN,
    Class,
    Instance,
    Scope,
    Sequence,
    Slice,
    Value,
    any_of,
    element_of,
    items_of,
    truth,
    widen,
)

MOST_TURNS = 32


def has_jump(body: Iterable[ast.stmt]) -> bool:
    return any(isinstance(node, ast.Break | ast.Continue) for node in in_scope(body))


class Statements(Expressions):
    def define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> Value:
        raise NotImplementedError

    def import_names(self, node: ast.Import | ast.ImportFrom) -> None:
        raise NotImplementedError

    def store_item(self, container: Value, index: Value, value: Value) -> None:
        operators.store_item(container, index, value, self.region)

    def execute_all(self, body: list[ast.stmt]) -> bool:
        return all(self.execute(node) for node in body)

    def execute(self, node: ast.stmt) -> bool:
        self.step(node)
        match node:
            case ast.Expr(value) | ast.Assert(value):
                self.evaluate(value)
            case ast.Assign(targets, value):
                result = self.evaluate(value)
                for target in targets:
                    self.assign(target, result)
            case ast.AnnAssign(target, value=given) if given:
                self.assign(target, self.evaluate(given))
            case ast.AugAssign(target, op, value):
                old, operand = self.evaluate(target), self.evaluate(value)
                if isinstance(old, Sequence) and old.is_list and isinstance(op, ast.Add):
                    operators.extend(old, operand, self.region)
                else:
                    self.assign(target, self.apply(operators.SYMBOLS[type(op)], old, operand))
            case ast.Return(given):
                self.frame.results.append(given and self.evaluate(given))
                return False
            case ast.Raise():
                return False
            case ast.If(test, body, otherwise):
                return self.branch(self.evaluate(test), self.block(body), self.block(otherwise))
            case ast.For() | ast.AsyncFor():
                return self.execute_for(node, self.evaluate(node.iter))
            case ast.While():
                return self.execute_while(node)
            case ast.With(items, body) | ast.AsyncWith(items, body):
                for item in items:
                    self.evaluate(item.context_expr)
                    if item.optional_vars:
                        self.assign(item.optional_vars, UNKNOWN)
                return self.execute_all(body)
            case ast.Try():
                return self.execute_try(node)
            case ast.Match(subject, cases):
                self.evaluate(subject)
                for name in bound_names(case.pattern for case in cases):
                    self.bind(name, UNKNOWN)
                return self.execute_any([*(case.body for case in cases), []])
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self.bind(node.name, self.define(node))
            case ast.Import() | ast.ImportFrom():
                self.import_names(node)
            case ast.Global(names) | ast.Nonlocal(names):
                self.frame.scope.outer_names.update(names)
        return True

    def block(self, body: list[ast.stmt]) -> Callable[[], bool]:
        return lambda: self.execute_all(body)

    def execute_any(self, bodies: list[list[ast.stmt]]) -> bool:
        if len(bodies) == 1:
            return self.execute_all(bodies[0])
        return self.branch(UNKNOWN, self.block(bodies[0]), lambda: self.execute_any(bodies[1:]))

    def execute_try(self, node: ast.Try) -> bool:
        for handler in node.handlers:
            if handler.name:
                self.bind(handler.name, UNKNOWN)
        body = [*node.body, *node.orelse]
        # An import that may fail is taken to succeed, as it must for any kernel to run.
        is_import = any(isinstance(statement, ast.Import | ast.ImportFrom) for statement in node.body)
        goes_on = self.execute_any([body, *([] if is_import else (handler.body for handler in node.handlers))])
        return self.execute_all(node.finalbody) and goes_on

    def execute_for(self, node: ast.For | ast.AsyncFor, source: Value) -> bool:
        items = items_of(source)
        if items is None or len(items) > MOST_TURNS or has_jump(node.body):
            self.repeat(node, lambda: self.assign(node.target, element_of(source)))
            return True
        for item in list(items):
            self.assign(node.target, item)
            if not self.execute_all(node.body):
                return False
        return self.execute_all(node.orelse)

    def execute_while(self, node: ast.While) -> bool:
        for _ in range(0 if has_jump(node.body) else MOST_TURNS):
            holds = truth(self.evaluate(node.test))
            if holds is None:
                break
            if not holds:
                return self.execute_all(node.orelse)
            if not self.execute_all(node.body):
                return False
        self.repeat(node, lambda: self.evaluate(node.test))
        return True

    def repeat(self, node: ast.For | ast.AsyncFor | ast.While, start_turn: Callable[[], object]) -> None:
        """Any number of turns. The second sees what the first made a tensor. `break` and `continue` are passed over."""
        scope, changed = self.frame.scope, bound_names([node])

        def forget() -> None:
            scope.names.update({name: widen(scope.names[name]) for name in changed & scope.names.keys()})

        def turn() -> bool:
            start_turn()
            self.execute_all(node.body)
            return True

        for _ in range(2):
            forget()
            self.branch(UNKNOWN, turn, lambda: True)
        forget()
        self.execute_any([node.orelse, []])

    def bind(self, name: str, value: Value) -> None:
        scope = self.frame.scope
        holder = scope.parent.holder_of(name) if name in scope.outer_names and scope.parent else None
        if holder:  # The function may be called any number of times.
            holder.names[name] = widen(any_of([holder.names[name], value]))
        else:
            scope.names[name] = value

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self.bind(name, value)
            case ast.Attribute(owner, name):
                self.each(lambda each: self.store_attribute(each, name, value), self.evaluate(owner))
            case ast.Subscript(container, index):
                self.each(lambda a, b: self.store_item(a, b, value), self.evaluate(container), self.evaluate(index))
            case ast.Tuple(parts) | ast.List(parts):
                star = next((i for i, part in enumerate(parts) if isinstance(part, ast.Starred)), len(parts))
                for i, part in enumerate(parts):
                    if isinstance(part, ast.Starred):
                        rest = Slice(i, i + 1 - len(parts) or None, None)
                        self.assign(part.value, self.each(operators.subscript, value, rest))
                    else:
                        self.assign(part, self.each(operators.subscript, value, i if i < star else i - len(parts)))

    def store_attribute(self, owner: Value, name: str, value: Value) -> None:
        if isinstance(owner, Instance | Class | Scope):
            is_sure = name not in owner.names or getattr(owner, "region", None) is self.region
            owner.names[name] = value if is_sure else any_of([owner.names[name], value])
