"""Runs a task's own code on the CPU. It never loads a submission."""

import contextlib
import importlib.util
import inspect
import os
import sys
from types import ModuleType
from typing import Any

import torch

from .server import Job, Message, is_out_of_memory
from .values import Encoder, Json, decode, flatten_result, map_values


def handle(request: Message, job: Job) -> Message:
    module = load_golden(request["golden_file"])
    jobs = {"describe": describe, "rewrite_inputs": rewrite_inputs, "compute": compute}
    with torch.no_grad():
        return jobs[request["job"]](module, request, job)


def load_golden(path: str) -> ModuleType:
    sys.path.insert(0, os.path.dirname(path))
    spec = importlib.util.spec_from_file_location("golden", path)
    if spec is None or spec.loader is None:
        raise ImportError(f"cannot load {path}")
    module = sys.modules["golden"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def tensor_parameters(module: ModuleType, request: Message) -> list[str]:
    """Those that the reference annotates as tensors; where it has no annotation, those that the task lists."""
    return [
        name
        for name, parameter in inspect.signature(getattr(module, request["function"])).parameters.items()
        if "Tensor" in str(parameter.annotation)
        or (parameter.annotation is parameter.empty and name in request["input_names"])
    ]


def describe(module: ModuleType, request: Message, job: Job) -> Message:
    """Each case's attributes as the operator receives them: the reference's signature gives names and defaults."""
    has_hook = hasattr(module, "get_input")
    parameters = inspect.signature(getattr(module, request["function"])).parameters
    tensors = tensor_parameters(module, request)

    def resolve(given: dict[str, Any]) -> dict[str, Any]:
        attributes = {}
        for name, parameter in parameters.items():
            if name in tensors:
                continue
            if name in given:
                attributes[name] = given[name] if has_hook else parse_number(given[name])
            elif parameter.default is not parameter.empty:
                attributes[name] = parameter.default
        return attributes

    encoder = Encoder(job.outputs)
    return {
        "attributes": [encoder.encode(resolve(decode(given, job.inputs))) for given in request["attributes"]],
        "has_input_hook": has_hook,
        "has_output_hook": hasattr(module, "get_output"),
    }


def parse_number(value: Any) -> Any:
    """YAML 1.1 reads 1e-5 and inf as strings."""
    if isinstance(value, str):
        with contextlib.suppress(ValueError):
            return float(value)
    return value


def rewrite_inputs(module: ModuleType, request: Message, job: Job) -> Message:
    """Applies the task's `get_input`, whose results are the reference's tensor arguments in order."""
    inputs = decode(request["inputs"], job.inputs)
    arguments = decode(request["attributes"], job.inputs) | {name: inputs.get(name) for name in request["input_names"]}
    accepted = inspect.signature(module.get_input).parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        arguments = {name: value for name, value in arguments.items() if name in accepted}
    result = module.get_input(**arguments)
    rewritten = iter(result if isinstance(result, (list, tuple)) else [result])
    named = {name: next(rewritten, None) for name in tensor_parameters(module, request)}
    return {"inputs": Encoder(job.outputs).encode(named)}


def compute(module: ModuleType, request: Message, job: Job) -> Message:
    """The golden, from inputs widened to float64, and the native, from the inputs as they are."""
    encoder = Encoder(job.outputs)
    name = request["function"]

    def run(variant: str, is_golden: bool) -> list[Json]:
        arguments = decode(request["arguments"], job.inputs)
        if is_golden:
            arguments = map_values(arguments, lambda tensor: tensor.double() if tensor.is_floating_point() else tensor)
        outputs = flatten_result(getattr(module, variant, getattr(module, name))(**arguments))
        del arguments
        # The judge asks for this where the candidate is no wider, since it rounds by way of float32 in any case.
        stored_as = {torch.float64: torch.float32} if is_golden and request["narrow_golden"] else {}
        return [
            {"place": place, "tensor": None if y is None else encoder.encode_tensor(y, stored_as.get(y.dtype))}
            for place, y in outputs
        ]

    reply = {"golden": run(f"{name}_oracle", is_golden=True)}
    try:
        reply["native"] = run(f"{name}_bench", is_golden=False)
    except Exception as error:  # PyTorch lacks some operators in low precision. The standard allows for that.
        if is_out_of_memory(error):
            raise
    return reply
