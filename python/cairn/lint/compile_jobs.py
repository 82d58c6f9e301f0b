"""Cuts kernels out of the user's files for real_compiler.py, which so needs neither their imports nor PyTorch.

A value travels as {"constant": its repr}, {"external": a dotted name}, {"tuple": values}, {"module": values by name} or
{"function": an index into the job's functions}.
"""

import ast
import textwrap
from typing import Any

from ..model.source.scopes import bound_names, parameters_of
from .abstract.values import Constant, External, Function, Kernel, Scope, Sequence, Value
from .findings import Finding
from .kernel.specialisation import Analysis, definition_of
from .kernel.tiles import Tile

MOST_JOBS_FOR_A_KERNEL = 16
SIGNATURE_NAMES = {"f16": "fp16", "f32": "fp32", "f64": "fp64", "f8e4m3": "fp8e4nv", "f8e5m2": "fp8e5"}


class Unresolved(Exception):
    """Names something whose value lint does not know."""


class Cutter:
    def __init__(self) -> None:
        self.indices: dict[ast.AST, int] = {}
        self.functions: list[dict[str, Any]] = []

    def encode(self, name: str, value: Value, attributes: set[str]) -> dict[str, Any]:
        if isinstance(value, Constant):
            return {"constant": repr(value)}
        if isinstance(value, External) and value.name.partition(".")[0] in ("triton", "math", "builtins"):
            return {"external": value.name}
        if isinstance(value, Kernel):
            return {"function": self.add(value.function)}
        if isinstance(value, Sequence) and value.items is not None:
            return {"tuple": [self.encode(name, item, attributes) for item in value.items]}
        if isinstance(value, Scope):
            used = attributes & value.names.keys()
            return {"module": {each: self.encode(each, value.names[each], attributes - {each}) for each in used}}
        raise Unresolved(name)

    def add(self, function: Function) -> int:
        node = function.node
        if isinstance(node, ast.Lambda):
            raise Unresolved("lambda")
        if node not in self.indices:
            self.indices[node] = len(self.functions)
            source = "\n".join(function.scope.source.text.split("\n")[node.lineno - 1 : node.end_lineno])
            names: dict[str, Any] = {}
            place = definition_of(function)._asdict()
            self.functions.append({"name": node.name, "source": textwrap.dedent(source), "globals": names, **place})
            parts = [part for top in (node.args, node.returns, *node.body) if top for part in ast.walk(top)]
            own = bound_names(node.body) | {parameter.arg for parameter in parameters_of(node.args)}
            attributes = {part.attr for part in parts if isinstance(part, ast.Attribute)}
            for name in sorted({part.id for part in parts if isinstance(part, ast.Name)} - own):
                if holder := function.scope.holder_of(name):
                    names[name] = self.encode(name, holder.names[name], attributes)
        return self.indices[node]


def make_job(analysis: Analysis) -> dict[str, Any]:
    """An argument of unknown type is taken for float32 if it points to anything but indices, and else for int32."""
    specialisation, cutter = analysis.specialisation, Cutter()
    cutter.add(specialisation.function)
    signature, constants, guessed = {}, {}, []
    for name, value in specialisation.arguments.items():
        if not isinstance(value, Tile):
            constants[name] = cutter.encode(name, value, set())
            continue
        is_pointer = value.is_pointer or name in analysis.pointer_parameters
        dtype = value.dtype or ("f32" if is_pointer and name not in analysis.index_parameters else "i32")
        signature[name] = "*" * is_pointer + SIGNATURE_NAMES.get(dtype, dtype)
        if value.dtype is None:
            guessed.append(f"{name}: {signature[name]}")
    job = {"functions": cutter.functions, "signature": signature, "constants": constants, "guessed": guessed}
    return job | {"multibuffer": specialisation.is_multibuffered, "may_fail": analysis.may_fail}


def make_jobs(analyses: list[Analysis]) -> list[dict[str, Any]]:
    """Each has the `finding` to fill in, and either what to compile or why it is `skipped`."""
    jobs: list[dict[str, Any]] = []
    for analysis in analyses:
        each = analysis.specialisation
        finding = Finding(
            "compile-error", True, each.definition, "", kernel=each.function.name, notes=each.notes
        ).as_event()
        try:
            if sum(job["finding"]["kernel"] == each.function.name for job in jobs) >= MOST_JOBS_FOR_A_KERNEL:
                job = {"skipped": f"it has over {MOST_JOBS_FOR_A_KERNEL} specialisations"}
            else:
                job = make_job(analysis)
        except Unresolved as error:
            job = {"skipped": f"the value of {error} is not known"}
        jobs.append(job | {"finding": finding})
    return jobs
