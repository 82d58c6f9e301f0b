"""`--size small`: halves a task's sizes for as long as that helps and its model still runs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .call import tensors_in
from .measure import SEED, Measure, measure
from .shapes import GOLDEN_ELEMENT_BYTES
from .task_file import Recipe, TaskFile

TARGET_ELEMENTS = 100_000
LEAST_SIZE = 16  # Smaller integers are as likely to be strides, kernel sizes or axes.
LEAST_BATCH = 2
MOST_CALLS = 200_000  # Of PyTorch, in all trials. A limit in seconds would make the result depend on the machine.
MOST_TRIALS = 200
MOST_REAL_RUNS = 8
MOST_REAL_BYTES = 4 << 30
MOST_SEPARATE = 6  # More sizes of one value than this are tried only together.
MOST_LISTED = 12

Values = dict[int, int]  # The sizes that changed, by their place.


@dataclass
class Trial:
    values: Values
    measures: list[Measure]

    @property
    def elements(self) -> list[int]:
        return [elements for one in self.measures for elements in one.elements]

    @property
    def excess(self) -> int:
        return sum(max(0, elements - TARGET_ELEMENTS) for elements in self.elements)


@dataclass
class Shrunk:
    recipe: Recipe
    measures: list[Measure]
    note: str


def halved(size: int) -> int:
    """Odd stays odd and even stays even, so 4095 is still one short of a tile, and 4097 one past it."""
    return size // 2 | 1 if size % 2 else size // 4 * 2


class Shrinker:
    def __init__(self, file: TaskFile, recipe: Recipe, full: list[Measure], memory_bytes: int) -> None:
        self.file = file
        self.recipe = recipe
        self.memory_bytes = memory_bytes
        self.sizes = file.sizes(recipe)
        self.history = [Trial({}, full)]
        self.trials = 0
        self.calls = 0

    @property
    def best(self) -> Trial:
        return self.history[-1]

    def value(self, at: int) -> int:
        return self.best.values.get(at, self.sizes[at].value)

    def attempt(self, values: Values) -> Trial | None:
        """None if the shapes no longer agree, or the budget is spent."""
        if self.trials >= MOST_TRIALS or self.calls >= MOST_CALLS:
            return None
        self.trials += 1
        try:
            measures = measure(self.file, self.file.resized(self.recipe, values), self.memory_bytes)
        except Exception:
            return None
        self.calls += sum(one.calls for one in measures)
        full = self.history[0].measures
        is_sound = len(measures) == len(full) and all(map(is_like, measures, full))
        return Trial(values, measures) if is_sound else None

    def halve(self, places: Iterable[int], keeps: Callable[[Trial], bool] = lambda _: True) -> bool:
        trial = self.attempt(self.best.values | {at: halved(self.value(at)) for at in places})
        if trial is None or trial.excess >= self.best.excess or not keeps(trial):
            return False
        self.history.append(trial)
        return True

    def equal_groups(self, places: Iterable[int]) -> list[list[int]]:
        """Equal sizes often have to stay equal. The largest come first."""
        groups: dict[int, list[int]] = {}
        for at in places:
            groups.setdefault(self.sizes[at].value, []).append(at)
        return [groups[value] for value in sorted(groups, reverse=True)]

    def halve_together(self, places: list[int]) -> None:
        """All at once while that works. When it does not, those that are of no use alone drop out."""
        while self.best.excess > 0 and (places := [at for at in places if halved(self.value(at)) >= LEAST_SIZE]):
            if not self.halve(places):
                places = [at for group in self.equal_groups(places) for at in self.halve_some(group)]

    def halve_some(self, group: list[int]) -> list[int]:
        if self.best.excess == 0 or self.halve(group):
            return group
        return [at for at in group if self.halve([at])] if 1 < len(group) <= MOST_SEPARATE else []

    def halve_batch(self, places: list[int]) -> None:
        """Below LEAST_SIZE, only the leading axis of the first input shrinks."""

        def leading_shapes(trial: Trial) -> list[list[int]]:
            return [list(x.shape) for one in trial.measures for x in tensors_in(one.call.inputs)[:1]]

        def is_batch(trial: Trial) -> bool:
            before, after = leading_shapes(self.best), leading_shapes(trial)
            return before != after and [shape[1:] for shape in before] == [shape[1:] for shape in after]

        leading = {shape[0] for shape in leading_shapes(self.best) if len(shape) > 1}
        for group in self.equal_groups(at for at in places if self.value(at) in leading):
            for chosen in [[at] for at in group[:MOST_SEPARATE]] + [group] * (len(group) > 1):
                while self.best.excess > 0 and all(halved(self.value(at)) >= LEAST_BATCH for at in chosen):
                    if not self.halve(chosen, is_batch):
                        break

    def restore_needless(self) -> None:
        """An integer that was halved with the others may be no size at all, such as a seed or a limit."""
        for group in self.equal_groups(self.best.values):
            trial = self.attempt(without(self.best.values, group))
            if trial is not None and trial.excess <= self.best.excess:
                self.history.append(trial)
                continue
            for at in group if 1 < len(group) <= MOST_SEPARATE else []:
                trial = None if self.sizes[at].is_bound else self.attempt(without(self.best.values, [at]))
                if trial is not None and trial.elements == self.best.elements:
                    self.history.append(trial)

    def really_runs(self, trial: Trial) -> bool:
        """Shapes do not show an index that is out of range. What is still too large to run has to pass on shapes."""
        needed = max(one.working_bytes + max(one.elements, default=0) * GOLDEN_ELEMENT_BYTES for one in trial.measures)
        if needed > min(self.memory_bytes, MOST_REAL_BYTES):
            return all(one.error is None for one in trial.measures)
        try:
            for instance in self.file.instances(self.file.resized(self.recipe, trial.values), SEED):
                instance.run()
        except Exception:
            return False
        return True

    def confirmed(self, before_restoring: Trial) -> Trial:
        """The smallest trial that really runs."""
        for trial in {id(trial): trial for trial in (self.best, before_restoring)}.values():
            if not trial.values or self.really_runs(trial):
                return trial
        others = [self.attempt(without(trial.values, group)) for group in self.equal_groups(trial.values)]
        choices = sorted((t for t in [*others, *self.history] if t and t.values), key=lambda t: t.excess)
        untried = [t for t in choices if t is not self.best and t is not before_restoring]
        return next(filter(self.really_runs, untried[:MOST_REAL_RUNS]), self.history[0])

    def shrink(self) -> Shrunk:
        everything = list(range(len(self.sizes)))
        outer = [at for at in everything if not self.sizes[at].is_local]
        for places in [outer] if outer == everything or self.recipe.entry else [outer, everything]:
            self.halve_together(places)
            self.halve_batch(places)
        before_restoring = self.best
        self.restore_needless()
        chosen = self.confirmed(before_restoring)
        return Shrunk(self.file.resized(self.recipe, chosen.values), chosen.measures, self.note(chosen))

    def note(self, chosen: Trial) -> str:
        if not chosen.values:
            return "not shrunk: " + (
                "it is small already" if chosen.excess == 0 else "no smaller size was found to run"
            )
        changes = []
        for at, value in sorted(chosen.values.items()):
            size = self.sizes[at]
            changes.append(f"{size.name} {size.value - size.is_bound} -> {value - size.is_bound}")
        more = f" and {len(changes) - MOST_LISTED} more" if len(changes) > MOST_LISTED else ""
        return f"shrunk: {', '.join(changes[:MOST_LISTED])}{more}"


def without(values: Values, places: list[int]) -> Values:
    return {at: value for at, value in values.items() if at not in places}


def is_like(small: Measure, full: Measure) -> bool:
    """The same weights and outputs, of which none has become empty. Forward may need values in both."""
    # Statistics of a few values magnify rounding, and an honest kernel would fail.
    if small.call.inputs.keys() != full.call.inputs.keys() or small.least_samples < full.least_samples:
        return False
    if full.outputs is None:
        return small.error is None or type(small.error) is type(full.error)
    return small.outputs is not None and {y.numel() > 0 for y in small.outputs} == {y.numel() > 0 for y in full.outputs}
