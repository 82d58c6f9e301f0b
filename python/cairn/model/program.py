"""A Model task as the reference's jobs see it."""

import ast
import contextlib
import json
import random
import types
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import torch
from torch.utils._python_dispatch import _disable_current_modes

from ..worker.program import Arguments, Split, TryAgain, Variant
from ..worker.server import is_out_of_memory
from .call import PLAN, decode_arguments, decode_weights, tensors_in
from .host import OnHost
from .shapes import ShapesOnly
from .sizes import globals_of_the_model
from .task_file import BadTask, Recipe, TaskFile, build_model, weight_seed_for
from .weights import replace_weights


@contextlib.contextmanager
def default_dtype(dtype: torch.dtype) -> Iterator[None]:
    previous = torch.get_default_dtype()
    torch.set_default_dtype(dtype)
    try:
        yield
    finally:
        torch.set_default_dtype(previous)


def is_size(value: object) -> bool:
    return all(map(is_size, value)) if isinstance(value, (list, tuple)) else type(value) is int


def random_state() -> object:
    with _disable_current_modes():
        return torch.get_rng_state().tolist(), random.getstate()


class ModelProgram:
    split_axes: Callable[[Arguments], Sequence[Split]] | None = None

    def __init__(self, path: str) -> None:
        self.file = TaskFile(path)
        self.failed_in: set[torch.dtype] = set()

    def has(self, name: str) -> bool:
        return False

    def attributes(self, given: Arguments) -> Arguments:
        return given

    def rewrite_inputs(self, inputs: Arguments, attributes: Arguments) -> Arguments:
        return inputs

    def make_inputs(self, recipe: Recipe, seed: int) -> Arguments:
        """The inputs and the weights. The plan comes anew, since an argument that is no tensor may be random too."""
        instance = self.file.instances(recipe, seed)[0]
        call = instance.call()
        # A size that the Model reads as a global reaches ModelNew through no argument.
        names = sorted(globals_of_the_model(ast.parse(self.file.source))) if recipe.sizes else []
        values = {name: vars(instance.module).get(name) for name in names}
        sizes = {name: value for name, value in values.items() if is_size(value)}
        plan = call.plan_text(recipe=asdict(recipe), weight_seed=weight_seed_for(seed), sizes=sizes)
        return call.inputs | {PLAN: plan}

    def call(self, arguments: Arguments, variant: Variant) -> object:
        """A model that cannot run in float64, as one that casts to half, tries float32 and then its own dtypes."""
        plan = json.loads(arguments[PLAN])
        wide = {"golden": [torch.float64, torch.float32], "single": [torch.float32], "native": []}[variant]
        dtype = next((dtype for dtype in wide if dtype not in self.failed_in), None)
        try:
            return self.run(plan, arguments, dtype)
        except Exception as error:
            if dtype is None or isinstance(error, BadTask) or is_out_of_memory(error):
                raise
            self.failed_in.add(dtype)
            raise TryAgain from error

    def build(self, plan: dict[str, Any], shapes_only: bool) -> tuple[types.ModuleType, torch.nn.Module]:
        """Out of sight of whoever traces the call."""
        recipe = Recipe(**plan["recipe"])
        with _disable_current_modes():
            if shapes_only:
                with (
                    contextlib.suppress(Exception),
                    ShapesOnly(),
                    self.file.loaded(recipe, plan["weight_seed"]) as module,
                ):
                    return module, build_model(module, recipe, plan["weight_seed"])[0]
            with self.file.loaded(recipe, plan["weight_seed"]) as module:
                return module, build_model(module, recipe, plan["weight_seed"])[0]

    def run(self, plan: dict[str, Any], arguments: Arguments, dtype: torch.dtype | None) -> list[torch.Tensor]:
        """With floating tensors as `dtype`, or as the task made them."""

        def cast(value: Any, own: Any) -> Any:
            if isinstance(value, list):
                return [cast(*pair) for pair in zip(value, own, strict=True)]
            wanted = getattr(torch, own) if dtype is None or own == "float64" else dtype
            return value.to(wanted) if value.is_floating_point() and value.dtype != wanted else value

        inputs = {name: cast(arguments[name], own) for name, own in plan["dtypes"].items()}
        module, model = self.build(plan, shapes_only=any(tensor.is_meta for tensor in tensors_in(inputs)))
        weights = {weight.names[0]: weight.tensor for weight in decode_weights(plan, inputs)}
        with _disable_current_modes():
            replace_weights(model, lambda weight: weights[weight.names[0]])
        forward = decode_arguments(plan["forward"], inputs, module, "cpu")

        before = random_state()
        with default_dtype(dtype or torch.get_default_dtype()), OnHost(widened_to=dtype):
            result = model(*forward.args, **forward.kwargs)
        if random_state() != before:
            raise BadTask("forward draws random numbers, which no submission can match. Pass them in as inputs.")
        if not tensors_in(result):
            raise BadTask(f"forward returns {type(result).__name__}, with no tensor to compare")
        return tensors_in(result)
