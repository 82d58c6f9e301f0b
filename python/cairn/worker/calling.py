"""Finding and calling a submission's operator, on any target."""

import importlib.machinery
import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from functools import cache, partial
from types import ModuleType
from typing import Any

import torch

from ..model.submission import bind_model, load_entry
from .server import Message
from .values import describe_tensor, flatten_result

PACKAGE = "cann_bench"

load_model_file = cache(load_entry)


@cache
def load_submission(folder: str) -> ModuleType:
    os.chdir(folder)
    sys.path.insert(0, folder)
    # Only from the folder: a plain import prefers an installed package to one that lacks __init__.py.
    spec = importlib.machinery.PathFinder.find_spec(PACKAGE, [folder])
    if spec is None:
        raise ImportError(f"the submission has no package {PACKAGE}")
    package = sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    if spec.loader is not None:
        spec.loader.exec_module(package)
    return package


def describe(request: Message) -> Message:
    folder, entry = request["folder"], request["entry"]
    members = vars(load_model_file(folder, entry) if entry else load_submission(folder)).items()
    return {
        "functions": [
            name for name, value in members if name[0] != "_" and callable(value) and not inspect.isclass(value)
        ],
        "torch_version": torch.__version__,
    }


def find_operator(package: ModuleType, request: Message) -> Callable[..., object]:
    """As in the official harness, a registered operator comes before the package's function."""
    registered = getattr(torch.ops, PACKAGE)
    for name in (request["schema_function"], request["function"]):
        if hasattr(registered, name):
            operator: Callable[..., object] = getattr(registered, name)
            return operator
    operator = getattr(package, request["function"])
    return operator


def check_parameter_names(operator: Any, name: str, given: list[str]) -> None:
    """Says plainly what PyTorch's own error leaves the reader to work out."""
    schemas = [getattr(operator, overload)._schema for overload in getattr(operator, "overloads", list)()]
    accepted = [[argument.name for argument in schema.arguments] for schema in schemas]
    if accepted and not any(set(given) <= set(names) for names in accepted):
        raise TypeError(
            f"{name} takes ({', '.join(accepted[0])}), but the task passes ({', '.join(given)}) by keyword, as the "
            "official harness does. Name the parameters as the task's schema does."
        )


def bind(request: Message, arguments: dict[str, Any], device: str) -> Callable[[], object]:
    """The call, ready to be made under torch.no_grad. The first one imports the submission."""
    if request["is_model"]:
        module = load_model_file(request["folder"], request["function"])
        with torch.no_grad():
            return bind_model(module, arguments, device)
    function = find_operator(load_submission(request["folder"]), request)
    check_parameter_names(function, request["function"], list(arguments))
    return partial(function, **arguments)


def outputs_of(result: object) -> list[tuple[int, torch.Tensor | None]]:
    if not isinstance(result, (torch.Tensor, list, tuple)):
        raise TypeError(f"the operator returned {type(result).__name__}, not a tensor or a list or tuple of them")
    return flatten_result(result)


def refuse_output(tensor: torch.Tensor | None, device: str) -> Message | None:
    """The reply for an output whose bytes are not to be read, or None if they are."""
    if tensor is None:
        return {"tensor": None}
    if type(tensor) is not torch.Tensor:
        return {"tensor": None, "subclass": type(tensor).__name__}
    if tensor.device.type != device:
        return {"tensor": None, "device": tensor.device.type}
    if not torch.Tensor.is_contiguous(tensor):
        return {"tensor": describe_tensor(tensor.shape, tensor.dtype, offset=None)}
    return None
