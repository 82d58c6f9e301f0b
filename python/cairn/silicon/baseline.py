"""A task's own reference, run on the device by PyTorch. No submission is ever loaded in this process."""

import json
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch

from ..model.call import PLAN, decode_arguments, decode_weights
from ..model.program import ModelProgram
from ..model.weights import replace_weights
from ..worker.function_program import FunctionProgram
from ..worker.server import Message


@cache
def load_function(path: str, name: str) -> FunctionProgram:
    return FunctionProgram(path, name, input_names=[])


def bind_model(path: str, arguments: dict[str, Any], place: torch.device) -> Callable[[], object]:
    plan = json.loads(arguments[PLAN])
    module, model = ModelProgram(path).build(plan, shapes_only=True)
    weights = {weight.names[0]: weight.tensor for weight in decode_weights(plan, arguments)}
    replace_weights(model, lambda weight: weights[weight.names[0]])
    forward = decode_arguments(plan["forward"], arguments, module, place.type)
    return partial(model, *forward.args, **forward.kwargs)


def bind(request: Message, arguments: dict[str, Any], place: torch.device) -> Callable[[], object]:
    """The reference in the inputs' own precision."""
    path = request["golden_file"]
    if request["is_model"]:
        reference = bind_model(path, arguments, place)
    else:
        reference = partial(load_function(path, request["function"]).call, arguments, "native")

    def call() -> object:
        with place:  # For the tensors that it makes without naming a device.
            return reference()

    return call
