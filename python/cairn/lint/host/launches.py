"""Triton's host side: its decorators, and what a launch hands to a kernel."""

import math
import os
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..abstract.expressions import MORE
from ..abstract.interpreter import bind_arguments
from ..abstract.values import (
    UNKNOWN,
    Dictionary,
    Either,
    External,
    Function,
    Kernel,
    Partial,
    Sequence,
    Unknown,
    Value,
    alternatives,
    element_of,
    grows,
    items_of,
    settle,
)
from ..findings import Finding, Findings
from ..kernel.specialisation import Analysis, Specialisation, constant_parameters

if TYPE_CHECKING:
    from .interpreter import HostInterpreter as Walk

Variant = tuple[Analysis, Findings]  # One way in which a launch may go. Its findings include those on the grid.
MOST_VARIANTS = 32
ANY_GRID = "TRITON_ALL_BLOCKS_PARALLEL"
LOOP_INSIDE = "Launch at most one program for each core, and loop over the blocks inside the kernel."


@dataclass(eq=False)
class Launcher:
    """kernel[grid]"""

    kernel: Kernel
    grid: Value


def call(walk: "Walk", name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    """Of a function of Triton's. A Config is the dictionary of all that it adds to a launch."""
    operands = [*arguments, *keywords.values()]
    first, last = (settle(operands[0]), arguments[-1] if arguments else None) if operands else (None, None)
    match name.rpartition(".")[2]:
        case "jit":
            return walk.add_kernel(Kernel(first)) if isinstance(first, Function) else External(name)
        case "autotune" if isinstance(last, Kernel):
            return replace(last, configs=first)
        case "autotune":
            return Partial(External(name), [keywords.get("configs", first if arguments else UNKNOWN)])
        case "heuristics" if isinstance(last, Kernel):
            return replace(last, heuristics=last.heuristics | getattr(first, "entries", {}))
        case "heuristics":
            return Partial(External(name), [first])
        case "Config":
            check_options(walk, keywords)
            options = {key: value for key, value in keywords.items() if key not in ("kwargs", MORE)}
            return walk.update(Dictionary(options, region=walk.region), keywords.get("kwargs", first))
        case "constexpr":
            return first
        case "get_device_properties":
            return Dictionary({"num_vectorcore": walk.rules.vector_cores, "num_aicore": walk.rules.cube_cores})
    return UNKNOWN


def check_options(walk: "Walk", options: dict[str, Value]) -> None:
    leftovers = [name for name in walk.rules.tables["gpu_options"] if name in options]
    if leftovers:
        walk.report("gpu-leftover", False, f"Ascend makes no use of {' or '.join(leftovers)}", "Remove it.")


def launch(walk: "Walk", launcher: Launcher, arguments: list[Value], keywords: dict[str, Value]) -> None:
    kernel = launcher.kernel
    walk.note_launch(kernel)
    parameters = bind_arguments(kernel.function, [], {})
    check_options(walk, {name: value for name, value in keywords.items() if name not in parameters})
    configs = [Dictionary({})] if kernel.configs is None else items_of(kernel.configs) or [element_of(kernel.configs)]
    variants: list[Variant] = []
    for config in configs:
        known = settle(config)
        added = known.entries if isinstance(known, Dictionary) else {}
        options = {str(key): value for key, value in added.items()} | keywords
        if items_of(known) is None:
            options[MORE] = UNKNOWN
        bound = bind_arguments(kernel.function, arguments, options)
        for name, heuristic in kernel.heuristics.items():
            if name in bound:
                bound[name] = walk.call(heuristic, [Dictionary(dict(bound))], {})
        variants += check_variants(walk, launcher, bound, options)
    walk.add_alternatives(variants)


def check_variants(
    walk: "Walk", launcher: Launcher, bound: dict[str, Value], options: dict[str, Value]
) -> list[Variant]:
    """One for each combination of the values that the constant parameters may have."""
    function = launcher.kernel.function
    names = constant_parameters(function)
    constants = [Either(object(), True, False) if bound[name] == Unknown(bool) else bound[name] for name in names]
    if math.prod(len(alternatives(value)) for value in constants) > MOST_VARIANTS:
        constants = [settle(bound[name]) for name in names]
    variants: list[Variant] = []

    def check(*values: Value) -> None:
        given = {name: walk.resolve(value) for name, value in bound.items()} | dict(zip(names, values, strict=True))
        is_multibuffered = options.get("multibuffer", True) is True
        analysis = walk.analysis_of(Specialisation.of(function, given, is_multibuffered, walk.place))
        for name in analysis.pointer_parameters:
            walk.learn_tensor(given[name])
        grid = walk.each(
            lambda each: each if isinstance(each, Sequence) else walk.call(each, [Dictionary(given)], {}), launcher.grid
        )
        for sizes in alternatives(grid):
            variants.append((analysis, Findings()))
            for finding in [*analysis.findings.sorted(), *check_grid(walk, function, sizes, analysis.uses_cube)]:
                variants[-1][1].add(finding)

    walk.each(check, *constants)
    return variants


def check_grid(walk: "Walk", function: Function, grid: Value, uses_cube: bool) -> list[Finding]:
    sizes = [settle(walk.resolve(size)) for size in items_of(grid) or []]
    least = math.prod(size for size in sizes if type(size) is int)
    most, cores = walk.rules.tables["max_programs"], walk.rules.cube_cores if uses_cube else walk.rules.vector_cores
    count = f"{least}" if all(type(size) is int for size in sizes) else f"a multiple of {least}"
    is_limited = os.environ.get(ANY_GRID) != "1" and not any(ANY_GRID in source.text for source in walk.modules)
    of_cores = f"the {cores} {'cube' if uses_cube else 'vector'} cores"
    if least > most and is_limited:
        kind, message = "grid-too-large", f"the grid has {count} programs, and the most is {most}"
    elif least > cores:
        kind, message = "oversubscribed-grid", f"the grid has {count} programs, more than {of_cores}"
    elif any(map(grows, sizes)):
        kind, message = "oversubscribed-grid", f"the grid grows with the input, past {of_cores}"
        message += f", and the launch fails above {most} programs" if is_limited else ""
    else:
        return []
    return [Finding(kind, kind == "grid-too-large", walk.place, message, LOOP_INSIDE, kernel=function.name)]
