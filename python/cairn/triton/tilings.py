"""Block sizes for Ascend's `autotune(configs=[])`. They are Cairn's own choice, and the device's may differ.

A parameter that changes the grid splits the work between programs. One that both sizes a `tl.arange` and steers a loop
tiles a program's work. All get powers of two, so that a tile divides its split.
"""

import ast
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from . import device
from .launcher import Heuristics, JITFunction, grid_sizes

MAX_PROGRAMS = 65535
SPLITS_TRIED = 3
TILES_TRIED = 2

Sizes = dict[str, int]


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _loop_inputs(tree: ast.FunctionDef) -> list[set[str]]:
    """For each loop, the names that its bounds come from."""
    assignments = [node for node in ast.walk(tree) if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value]
    loops = [_names(node.iter) for node in ast.walk(tree) if isinstance(node, ast.For)]
    for names, node in itertools.product(loops, sorted(assignments, key=lambda node: -node.lineno)):
        if names & _names(node.targets[0] if isinstance(node, ast.Assign) else node.target):
            names |= _names(node)
    return loops


def _tile_sizes(tree: ast.FunctionDef) -> set[str]:
    calls = (
        node for node in ast.walk(tree) if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("arange")
    )
    return {name for call in calls for name in _names(call)}


def _splits(names: Sequence[str], count_programs: Callable[[Sizes], int]) -> list[Sizes]:
    """From the first split that needs no more programs than there are cores, to ever finer ones."""
    ladder = [dict.fromkeys(names, 1)]
    while names and count_programs(ladder[-1]) > device.core_counts()[1] and len(ladder) < 64:
        doubled = [{**ladder[-1], name: 2 * ladder[-1][name]} for name in reversed(names)]
        ladder.append(min(doubled, key=lambda sizes: (count_programs(sizes), max(sizes.values()))))
    return [sizes for sizes in reversed(ladder) if count_programs(sizes) <= MAX_PROGRAMS] or ladder[-1:]


def _shrinking(tiles: Sizes) -> Iterator[Sizes]:
    yield tiles
    while max(tiles.values(), default=1) > 1:
        largest = max(tiles, key=tiles.__getitem__)
        tiles = {**tiles, largest: tiles[largest] // 2}
        yield tiles


def propose(
    kernel: Any, function: JITFunction, given: dict[str, Any], extents: Sequence[int], fits: Callable[[Sizes], bool]
) -> list[Sizes]:
    """A few sets of values for the parameters that `given` lacks. `extents` are the sizes of the work."""
    missing = [each.name for each in function.params if each.name not in given and not each.has_default]
    while kernel is not function:
        missing = [name for name in missing if not (isinstance(kernel, Heuristics) and name in kernel.values)]
        kernel = kernel.fn
    if not missing:
        return []

    def count_programs(sizes: Sizes) -> int:
        return math.prod(grid_sizes(given["grid"], {**given, **dict.fromkeys(missing, 1), **sizes}))

    loops, sized = _loop_inputs(function.tree), _tile_sizes(function.tree)
    read: set[str] = set()
    if callable(given["grid"]):
        given["grid"](_Watched({**given, **dict.fromkeys(missing, 1)}, read))
    splitting = [name for name in missing if name in read]
    tiling = [name for name in missing if name not in read and name in sized and any(name in loop for loop in loops)]
    if rest := [name for name in missing if name not in splitting + tiling]:
        raise ValueError(
            f"{function.__name__} is missing {', '.join(rest)}, which neither split the grid nor tile a loop"
        )

    widest = 1 << (max(extents, default=1 << 16) - 1).bit_length()
    found: list[list[Sizes]] = []
    splits = _splits(splitting, count_programs)
    for split in splits:
        largest = {
            name: min([widest, *(split[other] for other in split if any({name, other} <= loop for loop in loops))])
            for name in tiling
        }
        if fitting := list(
            itertools.islice(filter(fits, ({**split, **tiles} for tiles in _shrinking(largest))), TILES_TRIED)
        ):
            found.append(fitting)
        if len(found) == SPLITS_TRIED:
            break
    return [sizes for fitting in found for sizes in fitting] or [{**splits[-1], **dict.fromkeys(tiling, 1)}]


class _Watched(dict[str, Any]):
    """Notes which keys are read."""

    def __init__(self, values: dict[str, Any], read: set[str]) -> None:
        super().__init__(values)
        self._read = read

    def __getitem__(self, name: str) -> Any:
        self._read.add(name)
        return super().__getitem__(name)

    def get(self, name: str, default: Any = None) -> Any:
        self._read.add(name)
        return super().get(name, default)
