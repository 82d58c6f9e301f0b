"""What a recipe makes, and what running it takes, found from shapes alone."""

from dataclasses import dataclass
from typing import Any

import torch

from .call import WEIGHT_PREFIX, Call, tensors_in
from .host import NeedsVendor
from .orderings import Orderings
from .shapes import GOLDEN_ELEMENT_BYTES, SMALL_ELEMENTS, ShapesOnly, needs_values
from .task_file import Instance, Recipe, TaskFile

SEED = 0
FLOAT_BYTES = 4
MOST_REAL_ELEMENTS = 1 << 28


class TooLarge(Exception):
    """Not even its shapes can be found on this machine."""


@dataclass
class Measure:
    call: Call
    elements: list[int]  # Of each input, weight and result of an operator.
    working_bytes: int
    calls: int
    least_samples: int
    outputs: list[torch.Tensor] | None  # None if forward raised `error`.
    error: Exception | None
    index_rules: list[dict[str, Any] | None]  # For each output.

    def types(self) -> dict[str, Any]:
        """The dtype and shape of each input, as a pair or a list of pairs."""

        def pair(tensor: torch.Tensor) -> dict[str, Any]:
            return {"dtype": str(tensor.dtype).removeprefix("torch."), "shape": list(tensor.shape)}

        return {name: [*map(pair, x)] if isinstance(x, list) else pair(x) for name, x in self.call.inputs.items()}


def make_on_shapes(file: TaskFile, recipe: Recipe, memory_bytes: int) -> tuple[list[Instance], ShapesOnly]:
    """If the file reads the values of a large tensor, it runs again with all the real ones that memory allows."""
    for real_elements in (SMALL_ELEMENTS, min(MOST_REAL_ELEMENTS, memory_bytes // (8 * FLOAT_BYTES))):
        try:
            with ShapesOnly(real_elements) as mode:
                return file.instances(recipe, SEED), mode
        except Exception as error:
            largest = max(mode.made, default=0)
            if not needs_values(error) or largest <= real_elements:
                raise
    raise TooLarge(f"it reads the values of a tensor of {largest:,} elements ({largest * FLOAT_BYTES / 2**30:.1f} GiB)")


def measure(file: TaskFile, recipe: Recipe, memory_bytes: int) -> list[Measure]:
    instances, making = make_on_shapes(file, recipe, memory_bytes)
    return [measure_forward(instance, making) for instance in instances]


def measure_forward(instance: Instance, making: ShapesOnly) -> Measure:
    call = instance.call()
    outputs, error = None, None
    with ShapesOnly() as mode, Orderings(call.inputs) as orderings:
        try:
            outputs = tensors_in(instance.run())
        except Exception as raised:
            error = raised
    inputs = tensors_in(call.inputs)
    weights = [x for name, x in call.inputs.items() if name.startswith(WEIGHT_PREFIX)]
    # The candidate's outputs and the golden's stay mapped. Unknown ones are taken to be as large as the inputs.
    kept_bytes = sum(y.numel() * (y.itemsize + GOLDEN_ELEMENT_BYTES) for y in (inputs if outputs is None else outputs))
    forward_bytes = mode.peak_elements * GOLDEN_ELEMENT_BYTES + sum(x.numel() * x.itemsize for x in weights)
    return Measure(
        call=call,
        elements=[x.numel() for x in inputs] + mode.made,
        working_bytes=max(making.peak_elements * FLOAT_BYTES, forward_bytes + kept_bytes),
        calls=making.calls + mode.calls,
        least_samples=mode.least_samples,
        outputs=outputs,
        error=error,
        index_rules=[orderings.rule_for(y) for y in outputs or []],
    )


def unsupported_reason(measured: Measure) -> str:
    return str(measured.error) if isinstance(measured.error, NeedsVendor) else ""
