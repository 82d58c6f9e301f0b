"""A task file's cases, with their types and their small forms."""

import contextlib
import inspect
import signal
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any, NoReturn

from .measure import SEED, Measure, TooLarge, measure, unsupported_reason
from .shapes import ShapesOnly, needs_values
from .shrink import Shrinker
from .task_file import BadTask, Recipe, TaskFile, has_init_per_group, weight_seed_for

MOST_LOAD_SECONDS = 120  # Of processor time.
MOST_CASES = 2000

Json = Any


class StillRunning(BaseException):
    """Not an Exception, which the task's own code might catch."""


@contextlib.contextmanager
def processor_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> NoReturn:
        raise StillRunning(f"still loading after {seconds:g} s")

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


class Survey:
    def __init__(self, file: TaskFile, manifest: Json, memory_bytes: int) -> None:
        """`manifest` is null, or has its `file`, and `entries` with the `text` and `line` of each."""
        self.file = file
        self.manifest = manifest
        self.entries = manifest["entries"] if manifest else []
        self.memory_bytes = memory_bytes
        self.place = ""  # In the manifest, while one entry is being made.
        self.signature = ""
        self.description = ""

    def measured(self, recipe: Recipe) -> tuple[Recipe, list[Measure]]:
        return recipe, measure(self.file, recipe, self.memory_bytes)

    def find_cases(self) -> list[tuple[Recipe, list[Measure]]]:
        """Cases that can only be made together share a recipe."""
        has_groups, init_per_group = self.read_module()
        if has_groups:
            together = self.measured(Recipe(group=None, init_per_group=init_per_group))
            if len(together[1]) > MOST_CASES:
                raise BadTask(f"get_input_groups gives more than {MOST_CASES} cases")
            return self.line_by_line(*together) or [together]
        cases = []
        for entry in self.entries:
            self.place = f"{self.manifest['file']}:{entry['line']}"
            cases.append(self.measured(Recipe(entry=entry["text"])))
        self.place = ""
        return cases or [self.measured(Recipe())]

    def read_module(self) -> tuple[bool, bool]:
        def read() -> tuple[bool, bool]:
            with self.file.loaded(Recipe(), weight_seed_for(SEED)) as module:
                parameters = list(inspect.signature(module.Model.forward).parameters)[1:]
                self.signature = f"forward({', '.join(parameters)})"
                self.description = " ".join(inspect.cleandoc(module.Model.__doc__ or "").partition("\n\n")[0].split())
                has_groups = hasattr(module, "get_input_groups")
                return has_groups, has_groups and has_init_per_group(module)

        try:
            with ShapesOnly():
                return read()
        except Exception as error:
            if not needs_values(error):
                raise
        return read()

    def line_by_line(self, recipe: Recipe, together: list[Measure]) -> list[tuple[Recipe, list[Measure]]]:
        """Empty unless each line of the manifest, alone, gives just the case that it gives among the others."""
        if len(self.entries) != len(together) or not self.manifest["is_lines"]:
            return []
        cases = []
        for entry, expected in zip(self.entries, together, strict=True):
            try:
                alone, measures = self.measured(replace(recipe, entry=entry["text"], manifest=self.manifest["name"]))
            except Exception:
                return []
            if [(one.types(), one.call.plan_text()) for one in measures] != [
                (expected.types(), expected.call.plan_text())
            ]:
                return []
            cases.append((replace(alone, group=0), measures))
        return cases

    def describe(self, recipe: Recipe, measures: list[Measure], note: str = "") -> list[Json]:
        cases = []
        for at, one in enumerate(measures):
            own = asdict(recipe if recipe.group is not None else replace(recipe, group=at))
            fails = one.error is not None and not needs_values(one.error) and not unsupported_reason(one)
            cases.append(
                {
                    "recipe": own,
                    "inputs": one.types(),
                    "attrs": one.call.shown,
                    "plan": one.call.plan_text(recipe=own, weight_seed=weight_seed_for(SEED)),
                    "working_bytes": float(one.working_bytes),
                    "index_rules": one.index_rules,
                    "unsupported": unsupported_reason(one),
                    "warning": f"forward fails: {self.file.locate(one.error)}" if one.error and fails else "",
                    "note": note,
                }
            )
        return cases

    def run(self, wants_small: bool, case_ids: list[int]) -> Json:
        """Only the cases of `case_ids` get a small form, unless that is empty."""
        try:
            with processor_limit(MOST_LOAD_SECONDS):
                found = self.find_cases()
        except TooLarge as error:
            return {"too_large": str(error)}
        except (Exception, StillRunning, SystemExit) as error:
            if isinstance(error, MemoryError):
                raise
            located = self.file.locate(error)
            return {"error": located.replace(f"{self.file.path}: ", f"{self.place}: ", 1) if self.place else located}

        cases: list[Json] = []
        for recipe, measures in found:
            full = self.describe(recipe, measures)
            is_selected = not case_ids or any(len(cases) < at <= len(cases) + len(full) for at in case_ids)
            if wants_small and is_selected and not any(map(unsupported_reason, measures)):
                shrunk = Shrinker(self.file, recipe, measures, self.memory_bytes).shrink()
                for case, small in zip(full, self.describe(shrunk.recipe, shrunk.measures, shrunk.note), strict=True):
                    case["small"] = small
            cases += full
        return {"cases": cases, "signature": self.signature, "description": self.description}
