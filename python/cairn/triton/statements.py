"""Compiles the statements of `@triton.jit` functions: assignments, control flow, and calls, which are inlined."""

import ast
import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .builder import MAX_STATEMENTS, Builder, Region
from .conversions import as_index, as_tensor, is_number
from .errors import Mistake, NotSupported
from .expressions import Expressions
from .library import debugging
from .library.loops import Loop, Scope
from .source import Source
from .types import promote_integers
from .values import (
    BlockPointer,
    Tensor,
    constexpr,
    describe,
    have_one_type,
    map_tensors,
    plain,
    tensors_in,
    tuple_like,
    with_tensors,
)

MAX_CALL_DEPTH = 32


class Binding(NamedTuple):
    """Starts one turn of an unrolled loop."""

    name: str
    value: int


class Returned(NamedTuple):
    value: Any


# What is left to compile of a block, last first. What is decided at compile time is spliced into it, so that at a
# run-time branch it holds all that follows.
Pending = list[ast.stmt | Binding]


@functools.lru_cache(maxsize=4096)
def _assigned_names(node: ast.stmt) -> tuple[str, ...]:
    stored = (each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store))
    return tuple(dict.fromkeys(stored))


def _may_return(node: ast.stmt) -> bool:
    return any(isinstance(each, ast.Return) for each in ast.walk(node))


def _leaves_loop(word: str) -> Mistake:
    fix = "Put the rest of the loop's body under an `if`, or mask its work."
    return Mistake(f"Triton has no `{word}` inside a loop", kind="control-flow", fix=fix)


def inline(b: Builder, function: Source, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """Compiles a call in place, and gives what it returns."""
    try:
        bound = function.signature.bind(*arguments, **keywords)
    except TypeError as error:
        raise Mistake(f"{function.__name__}(): {error}") from None
    bound.apply_defaults()
    if len(b.callers) >= MAX_CALL_DEPTH:
        raise Mistake(f"calls nest more than {MAX_CALL_DEPTH} deep: a kernel cannot recurse on run-time values")
    b.callers.append(b.place)
    names = {name: plain(value) for name, value in bound.arguments.items()}
    returned = Statements(b, function, names, is_kernel=False).run(function.tree.body)
    b.place = b.callers.pop()
    return returned.value if returned else None


class Statements(Expressions):
    def __init__(self, b: Builder, source: Source, names: dict[str, Any], is_kernel: bool) -> None:
        super().__init__(b, source, names)
        self._is_kernel = is_kernel
        self._loop_depth = 0
        self._unrolled_turns = 0

    def call_function(self, function: Source, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        return inline(self.b, function, arguments, keywords)

    def run(self, block: Sequence[ast.stmt], then: Sequence[ast.stmt | Binding] = ()) -> Returned | None:
        """Gives None if control can reach the end."""
        pending: Pending = [*then, *reversed(block)]
        while pending:
            node = pending.pop()
            if isinstance(node, Binding):
                self.names[node.name] = node.value
                continue
            self.move_to(node)
            handler = getattr(self, f"_run_{type(node).__name__}", None)
            if handler is None:
                raise Mistake(f"Triton has no such statement: {ast.unparse(node).splitlines()[0]}")
            returned: Returned | None = handler(node, pending)
            if returned:
                return returned
        return None

    def _at_run_time(self, value: Any) -> Any:
        """Assigning or returning a number makes it a tensor."""
        if isinstance(value, tuple):
            return tuple_like(value, [self._at_run_time(item) for item in value])
        return as_tensor(self.b, value) if is_number(value) else value

    def _assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif not isinstance(target, (ast.Tuple, ast.List)):
            raise Mistake(f"a kernel can assign only to names, not to {ast.unparse(target)}: see tl.where and tl.store")
        elif not isinstance(value, tuple) or len(value) < len(target.elts):  # Triton drops any values left over.
            raise Mistake(f"{describe(value)} cannot be unpacked into {len(target.elts)} names")
        else:
            for part, item in zip(target.elts, value, strict=False):
                self._assign(part, item)

    def _run_Assign(self, node: ast.Assign, pending: Pending) -> None:
        if len(node.targets) > 1:
            raise Mistake("Triton has no chained assignment: assign each name by itself")
        self._assign(node.targets[0], self._at_run_time(self.evaluate(node.value)))

    def _run_AnnAssign(self, node: ast.AnnAssign, pending: Pending) -> None:
        is_constant = self.evaluate(node.annotation) is constexpr
        if is_constant and isinstance(node.target, ast.Name) and node.target.id in self.names:
            raise Mistake(f"{node.target.id} is already defined, and a tl.constexpr cannot be assigned again")
        value = node.value and self.evaluate(node.value)
        self._assign(node.target, value if is_constant else self._at_run_time(value))

    def _run_AugAssign(self, node: ast.AugAssign, pending: Pending) -> None:
        value = self.apply_operator(node.op, self.evaluate(node.target), self.evaluate(node.value))
        self._assign(node.target, self._at_run_time(value))

    def _run_Expr(self, node: ast.Expr, pending: Pending) -> None:
        if isinstance(self.evaluate(node.value), BlockPointer) and "advance" in ast.unparse(node):
            raise Mistake("tl.advance gives a new block pointer and leaves the old one: assign its result")

    def _run_Pass(self, node: ast.Pass, pending: Pending) -> None:
        pass

    def _run_Assert(self, node: ast.Assert, pending: Pending) -> None:
        debugging.device_assert.apply(self.b, self.evaluate(node.test), self.evaluate(node.msg) if node.msg else "")

    def _run_Break(self, node: ast.Break, pending: Pending) -> None:
        raise _leaves_loop("break")

    def _run_Continue(self, node: ast.Continue, pending: Pending) -> None:
        raise _leaves_loop("continue")

    def _run_Return(self, node: ast.Return, pending: Pending) -> Returned:
        if self._loop_depth:
            raise _leaves_loop("return")
        return Returned(node.value and self._at_run_time(self.evaluate(node.value)))

    def _run_With(self, node: ast.With, pending: Pending) -> None:
        if not all(isinstance(self.evaluate(item.context_expr), Scope) for item in node.items):
            raise Mistake("in a kernel, `with` takes only extension.scope(...)")
        pending += reversed(node.body)

    def _run_If(self, node: ast.If, pending: Pending) -> Returned | None:
        condition = self.condition(node.test)
        if isinstance(condition, bool):
            pending += reversed(node.body if condition else node.orelse)
            return None
        # The IR can leave a kernel but not a call, so in a call the rest of the function moves into both branches.
        takes_rest = not self._is_kernel and not self._loop_depth and _may_return(node)
        before, regions, scopes, returns = self.names, [Region([]), Region([])], [], []
        for region, block in zip(regions, (node.body, node.orelse), strict=True):
            self.names = dict(before)
            with self.b.inside(region):
                returns.append(self.run(block, pending if takes_rest else ()))
            scopes.append(self.names)
        self.move_to(node)
        if takes_rest:
            values = self._returned_values(regions, [each.value if each else None for each in returns])
            return Returned(self._join(condition, regions, values))

        going_on = [scope for scope, returned in zip(scopes, returns, strict=True) if not returned]
        self.names = dict(before)
        merged = self._merged_names(before, going_on[0], going_on[-1]) if going_on else []
        values = [
            None if returned else tuple(scope[name] for name in merged)
            for scope, returned in zip(scopes, returns, strict=True)
        ]
        for region, returned in zip(regions, returns, strict=True):
            if returned:
                with self.b.inside(region):
                    self.b.emit("return")
        self.names.update(zip(merged, self._join(condition, regions, values) or (), strict=True))
        return None if going_on else Returned(None)

    def _returned_values(self, regions: list[Region], values: list[Any]) -> list[Any]:
        """Triton leaves the result of a path without `return` undefined. Here it is zero."""
        for index, region in enumerate(regions):
            if values[index] is None:
                with self.b.inside(region):
                    values[index] = map_tensors(values[1 - index], lambda x: self.b.constant(0, x.dtype, x.shape))
        if not have_one_type(*values):
            raise Mistake(f"one branch returns {describe(values[0])}, and the other {describe(values[1])}")
        return values

    def _merged_names(self, before: dict[str, Any], first: dict[str, Any], second: dict[str, Any]) -> list[str]:
        """The names that a run-time branch changes, and that live on."""
        merged = []
        for name in first:
            if name not in second or (name in before and first[name] is before[name] is second[name]):
                continue
            was_set = before.get(name) is not None
            for value in (first[name], second[name]) if was_set else ():
                if tensors_in((before[name], value)) and not have_one_type(before[name], value):
                    raise Mistake(f"{name} is {describe(before[name])} before this `if`, but {describe(value)} in it")
            if have_one_type(first[name], second[name]):
                merged.append(name)
            elif tensors_in(first[name]) and tensors_in(second[name]):
                raise Mistake(
                    f"{name} is {describe(first[name])} in one branch, but {describe(second[name])} in the other"
                )
        return merged

    def _join(self, condition: Tensor, regions: list[Region], values: list[Any]) -> Any:
        """Emits an `if` whose regions give `values`, where None is nothing, and gives the chosen one."""
        given = [(region, value) for region, value in zip(regions, values, strict=True) if value is not None]
        model = given[0][1] if given else None
        rows = [tensors_in(value) for _, value in given]
        tensors = tensors_in(model)
        varying = [i for i in range(len(tensors)) if len(rows) == 1 or rows[0][i] is not rows[1][i]]
        results = self.b.new_values_like([tensors[i] for i in varying])
        for (region, _), row in zip(given, rows, strict=True):
            with self.b.inside(region):
                self.b.emit("yield", [row[i] for i in varying])
        self.b.emit("if", [condition], results, regions)
        for i, result in zip(varying, results, strict=True):
            tensors[i] = result
        return with_tensors(model, iter(tensors))

    def _run_For(self, node: ast.For, pending: Pending) -> None:
        turns = self.evaluate(node.iter)
        if not isinstance(turns, (Loop, range)) or not isinstance(node.target, ast.Name) or node.orelse:
            raise Mistake(
                "a `for` in a kernel has one name, goes over range, tl.range or tl.static_range, and has no `else`"
            )
        name = node.target.id
        if isinstance(turns, range):
            self._unrolled_turns += len(turns)
            if self._unrolled_turns > MAX_STATEMENTS:
                raise NotSupported(f"kernels that unroll to more than {MAX_STATEMENTS:,} operations")
            for value in reversed(turns):
                pending += [*reversed(node.body), Binding(name, value)]
            return

        types = [as_tensor(self.b, bound).dtype for bound in turns]
        if not all(each.is_int() for each in types):
            raise Mistake(f"the bounds and step of a loop must be integers, not {', '.join(map(str, types))}")
        counter = self.b.new_value(functools.reduce(promote_integers, types))
        bounds = [as_index(self.b, bound, counter.dtype, "each bound of a loop") for bound in turns]
        self._loop(node, "for", bounds, {name: counter}, None)

    def _run_While(self, node: ast.While, pending: Pending) -> None:
        if node.orelse:
            raise Mistake("a `while` in a kernel has no `else`")
        message = "Triton-Ascend accepts `while`, but the guides to writing kernels for it ban it"
        self.b.warn("while-loop", message, "Use `for` over a range, where the number of turns is known.")
        self._loop(node, "while", [], {}, lambda: as_tensor(self.b, self.condition(node.test)))

    def _loop(
        self,
        node: ast.For | ast.While,
        operation: str,
        bounds: list[Tensor],
        counter: dict[str, Tensor],
        test: Callable[[], Tensor] | None,
    ) -> None:
        b, before = self.b, self.names
        inner_counters = {
            each.target.id for each in ast.walk(node) if isinstance(each, ast.For) and isinstance(each.target, ast.Name)
        }
        carried = [name for name in _assigned_names(node) if name in before and name not in counter]
        start = tuple(before[name] for name in carried)
        first = tensors_in(start)

        def region_with(leading: dict[str, Tensor]) -> Region:
            parameters = b.new_values_like(first)
            for parameter, value in zip(parameters, first, strict=True):
                parameter.was_bool = value.was_bool
            self.names = {**before, **dict(zip(carried, with_tensors(start, iter(parameters)), strict=True)), **leading}
            return Region(parameters)

        regions = []
        if test:
            with b.inside(region_with({})) as head:
                b.emit("yield", [test()])
            regions.append(head)
        with b.inside(region_with(counter)) as body:
            entered = dict(self.names)
            self._loop_depth += 1
            self.run(node.body)
            self._loop_depth -= 1
            self.move_to(node)
            for name in carried:
                if not have_one_type(before[name], self.names[name]):
                    if name not in inner_counters:
                        old, new = describe(before[name]), describe(self.names[name])
                        raise Mistake(f"{name} is {old} before this loop, but {new} after a turn of it")
                    self.names[name] = entered[name]
            last = tensors_in(tuple(self.names[name] for name in carried))
            varying = [i for i, value in enumerate(last) if value is not body.parameters[i]]
            b.emit("yield", [last[i] for i in varying])
        regions.append(body)

        for region in regions:
            for i in set(range(len(first))) - set(varying):
                region.parameters[i].become(first[i])
            region.parameters = [*counter.values(), *(region.parameters[i] for i in varying)]
        results = b.new_values_like([first[i] for i in varying])
        b.emit(operation, [*bounds, *(first[i] for i in varying)], results, regions)
        for i, result in zip(varying, results, strict=True):
            first[i] = result
        self.names = {**before, **dict(zip(carried, with_tensors(start, iter(first)), strict=True))}
