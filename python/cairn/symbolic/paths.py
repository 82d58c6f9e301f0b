"""Tidies the runs of a reference into the paths of a trace, whose guards form one tree."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from .graph import NODE_MARK, Shape
from .recording import Guard, Refusal

MOST_EXAMPLES = 32  # Whose shapes a path keeps.
MOST_AXES = 8  # A length that varies beyond this is no rank, but the count of a loop.
REFERENCE = re.compile(NODE_MARK + r"(\d+)")

Json = Any


@dataclass
class Path:
    nodes: list[Json]
    names: list[str]
    guards: list[Guard]
    outputs: list[int]
    raises: str | None = None
    examples: list[list[Shape]] = field(default_factory=list)  # For each, the shapes of all nodes.

    def add_examples(self, examples: list[list[Shape]]) -> None:
        self.examples += [one for one in examples if one not in self.examples]
        del self.examples[MOST_EXAMPLES:]


def hidden_dependence() -> Refusal:
    return Refusal("its steps differ between examples in a way that no argument's type or value explains")


def with_numbers(value: Json, number: Callable[[int], int], mark: str = NODE_MARK) -> Json:
    """Part of a node or a guard, with each node that it refers to renumbered. So is each integer but a `result`."""
    if isinstance(value, dict):
        return {key: one if key == "result" else with_numbers(one, number, mark) for key, one in value.items()}
    if isinstance(value, list):
        return [with_numbers(member, number, mark) for member in value]
    if isinstance(value, int):
        return number(value)
    return REFERENCE.sub(lambda match: f"{mark}{number(int(match[1]))}", value)


def needed_nodes(nodes: list[Json], roots: list[Json]) -> set[int]:
    needed: set[int] = set()

    def note(number: int) -> int:
        needed.add(number)
        return number

    with_numbers(roots, note)
    for number in reversed(range(len(nodes))):
        if number in needed:
            with_numbers(nodes[number], note)
    return needed


def only_nodes(path: Path, kept: list[int]) -> Path:
    number = {old: new for new, old in enumerate(kept)}.__getitem__
    return Path(
        [with_numbers(path.nodes[old], number) for old in kept],
        [path.names[old] for old in kept],
        [
            replace(guard, subject=with_numbers(guard.subject, number), after=sum(old < guard.after for old in kept))
            for guard in path.guards
        ],
        with_numbers(path.outputs, number),
        path.raises,
        [[shapes[old] for old in kept] for shapes in path.examples],
    )


def branches(paths: list[Path], depth: int) -> dict[bool | str, list[Path]]:
    """`paths` agree in their first `depth` guards."""
    if any(len(path.guards) <= depth for path in paths):
        if len(paths) > 1:
            raise hidden_dependence()
        return {}
    first = paths[0].guards[depth]
    by_outcome = defaultdict(list)
    for path in paths:
        guard = path.guards[depth]
        if guard.subject != first.subject or path.nodes[: guard.after] != paths[0].nodes[: first.after]:
            raise hidden_dependence()
        by_outcome[guard.outcome].append(path)
    return by_outcome


def make_binary(paths: list[Path], depth: int = 0) -> None:
    """Turns each pinned value into a chain of tests, and drops the shortcuts that no example takes."""
    by_outcome = branches(paths, depth)
    outcomes = sorted(by_outcome, key=str)
    if len(outcomes) > 1 and any(str(one).isdigit() and int(one) > MOST_AXES for one in outcomes):
        subject = REFERENCE.sub("...", paths[0].guards[depth].subject)
        raise Refusal(f"Python counts to `{subject}`, so the kernel would hold only for the values in the examples")
    for at, outcome in enumerate(outcomes):
        guard = by_outcome[outcome][0].guards[depth]
        chain = [] if guard.is_shortcut and outcomes == [False] else [guard]
        if isinstance(outcome, str):
            chain = [Guard(f"{guard.subject} == {one}", one == outcome, guard.after) for one in outcomes[: at + 1]]
        for path in by_outcome[outcome]:
            path.guards[depth : depth + 1] = chain
        make_binary(by_outcome[outcome], depth + len(chain))


def without_dead_nodes(paths: list[Path]) -> list[Path]:
    """A node stays if any path that shares it needs it, so that those paths go on agreeing on its number."""

    def identities(path: Path) -> Iterator[tuple[int, tuple[bool | str, ...]]]:
        for number in range(len(path.nodes)):
            yield number, tuple(guard.outcome for guard in path.guards if guard.after <= number)

    live = set()
    for path in paths:
        needed = needed_nodes(path.nodes, [path.outputs, [guard.subject for guard in path.guards]])
        live |= {identity for identity in identities(path) if identity[0] in needed}
    return [only_nodes(path, [one[0] for one in identities(path) if one in live]) for path in paths]


def merged(paths: list[Path], depth: int = 0) -> list[Path]:
    """Without the tests that make no difference."""
    sides = [merged(side, depth + 1) for _, side in sorted(branches(paths, depth).items(), reverse=True)]
    if not sides:
        return paths
    rests = [[(path.nodes, path.guards[depth + 1 :], path.outputs, path.raises) for path in side] for side in sides]
    if len(sides) == 1 or rests[0] != rests[1]:
        return list(itertools.chain(*sides))
    for kept, other in zip(*sides, strict=True):
        del kept.guards[depth]
        kept.add_examples(other.examples)
    return sides[0]


def written(path: Path) -> Json:
    def final(value: Json) -> Json:
        return with_numbers(value, int, "_")

    nodes = [
        final(node) | ({"name": name} if name else {}) | {"shapes": [list(shapes[at]) for shapes in path.examples]}
        for at, (node, name) in enumerate(zip(path.nodes, path.names, strict=True))
    ]
    guards = [{"test": final(guard.subject), "holds": guard.outcome, "after": guard.after} for guard in path.guards]
    ending: Json = {"outputs": path.outputs} if path.raises is None else {"raises": path.raises}
    return {"nodes": nodes, "guards": guards} | ending


def tidied(paths: list[Path]) -> list[Json]:
    make_binary(paths)
    return [written(path) for path in merged(without_dead_nodes(paths))]
