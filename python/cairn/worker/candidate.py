"""Calls a submission on the `npu` device. It sees a case's inputs and never the expected values."""

import importlib.machinery
import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import torch
import torch_npu

from ..model.submission import call_model, load_entry
from .server import Job, Message
from .values import Encoder, Json, decode, describe_tensor, flatten_result, map_values

PACKAGE = "cann_bench"
VENDOR_PACKAGES = {"acl", "pypto", "tbe", "tilelang", "torch_npu", "triton"}


def handle(request: Message, job: Job) -> Message:
    sys.modules["triton"] = None  # type: ignore[assignment]  # An installed one would look for a GPU.
    try:
        return describe(request) if request["job"] == "describe" else call(request, job)
    except ModuleNotFoundError as error:
        if str(error.name).partition(".")[0] in VENDOR_PACKAGES:
            raise ImportError(f"not supported by Cairn: the Python module {error.name}") from None
        raise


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
    members = vars(load_entry(folder, entry) if entry else load_submission(folder)).items()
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


def call(request: Message, job: Job) -> Message:
    input_storages = set()

    def upload(tensor: torch.Tensor) -> torch.Tensor:
        uploaded = tensor.to("npu")
        input_storages.add(uploaded.untyped_storage().data_ptr())
        return uploaded

    # The host's copy of the inputs is gone before any code of the submission runs.
    arguments: dict[str, Any] = map_values(decode(request["arguments"], job.inputs), upload)
    os.close(job.inputs)
    encoder = Encoder(job.outputs)

    if request["is_model"]:
        operator: Callable[[], object] = partial(
            call_model, load_entry(request["folder"], request["function"]), arguments
        )
    else:
        function = find_operator(load_submission(request["folder"]), request)
        check_parameter_names(function, request["function"], list(arguments))
        operator = partial(function, **arguments)
    with torch.no_grad():
        result = operator()
    torch_npu.npu.synchronize()
    if not isinstance(result, (torch.Tensor, list, tuple)):
        raise TypeError(f"the operator returned {type(result).__name__}, not a tensor or a list or tuple of them")

    def encode(tensor: torch.Tensor | None) -> Json:
        if tensor is None:
            return {"tensor": None}
        if type(tensor) is not torch.Tensor:
            return {"tensor": None, "subclass": type(tensor).__name__}
        if tensor.device.type != "npu":
            return {"tensor": None, "device": tensor.device.type}
        if not tensor.is_contiguous():
            return {"tensor": describe_tensor(tensor.shape, tensor.dtype, offset=None)}
        aliases_input = tensor.numel() > 0 and tensor.untyped_storage().data_ptr() in input_storages
        return {"tensor": encoder.encode_tensor(tensor), "aliases_input": aliases_input}

    return {"outputs": [{"place": place, **encode(tensor)} for place, tensor in flatten_result(result)]}
