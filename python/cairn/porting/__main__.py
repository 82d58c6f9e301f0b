"""Reads kernel.py, given.pt and perhaps gpu_perf.csv in the current folder, and writes case.pt and reply.json.

Its arguments are the user's paths of those three, for messages.
"""

import json
import pickle
import sys
from pathlib import Path
from typing import Any

import torch

from ..model.call import tensors_in
from ..model.source.module import SourceError
from ..worker.program import load_module
from .source import GpuFile, is_kernel
from .times import gpu_time

TASK = '''"""A GPU kernel's task. The expected values are stored, and are for the stored inputs alone."""

import pathlib

import torch

STORED_OUTPUTS = True


def stored(key):
    return torch.load(pathlib.Path(__file__).with_suffix(".pt"), map_location="cpu", weights_only=True)[key]


class Model(torch.nn.Module):
    def forward({parameters}):
        return stored("outputs")  # {outputs}


def get_inputs():
    return stored("inputs")
'''


def load_data(path: str) -> dict[str, Any]:
    try:
        data = torch.load("given.pt", map_location="cpu", weights_only=True)
    except pickle.UnpicklingError:
        raise SourceError(
            f"{path}: it holds more than tensors, numbers and containers, and pickled code is not run"
        ) from None
    except Exception as error:
        raise SourceError(f"{path}: not a file of torch.save: {str(error).partition('. ')[0]}") from None
    if not isinstance(data, dict) or "input_data" not in data:
        raise SourceError(f"{path}: expected a dict with input_data")
    return data


def named_inputs(given: Any, file: GpuFile, path: str) -> dict[str, Any]:
    parameters = file.parameters()
    if not isinstance(given, dict):
        values = list(given) if isinstance(given, (list, tuple)) else [given]
        if len(values) > len(parameters):
            raise SourceError(
                f"{path}: input_data has {len(values)} values, and {file.entry.name} takes {len(parameters)}"
            )
        given = dict(zip(parameters, values, strict=False))
    known = {*parameters, "num_warps", "num_stages", *(["grid"] if is_kernel(file.entry) else [])}
    if unknown := [name for name in given if name not in known]:
        raise SourceError(f"{path}: input_data has {unknown[0]!r}, which {file.entry.name} does not take")
    strided = [name for name, value in given.items() if torch.is_tensor(value) and not value.is_contiguous()]
    if strided and is_kernel(file.entry):
        raise SourceError(f"{path}: {strided[0]} is not contiguous. Store a contiguous one, with its strides")
    return {
        name: value.detach().contiguous() if torch.is_tensor(value) else value
        for name, value in given.items()
        if name in parameters
    }


def forward_lines(file: GpuFile, inputs: dict[str, Any], data: dict[str, Any], path: str) -> list[str]:
    """A bare kernel writes to copies of the tensors that it stores to, and those are the outputs."""
    arguments = ", ".join(f"{name}={name}" for name in inputs)
    if not is_kernel(file.entry):
        return [f"return {file.entry.name}({arguments})"]
    grid = data.get("grid") or (data["input_data"].get("grid") if isinstance(data["input_data"], dict) else None)
    if not (isinstance(grid, (list, tuple)) and all(type(size) is int for size in grid)):
        raise SourceError(f"{path}: nothing launches {file.entry.name}, so it needs a grid, such as (64,)")
    outputs = [name for name in file.stored_parameters() if torch.is_tensor(inputs.get(name))]
    if isinstance(data.get("gpu_output"), dict):
        outputs = [name for name in data["gpu_output"] if name in inputs]
    lines = [f"{name} = {name}.clone()" for name in outputs]
    return [*lines, f"{file.entry.name}[{tuple(grid)}]({arguments})", f"return [{', '.join(outputs)}]"]


def run_port(port: str, inputs: dict[str, Any], path: str) -> list[torch.Tensor]:
    import torch_npu  # noqa: F401

    Path("port.py").write_text(port)
    try:
        model = load_module(str(Path("port.py").resolve()), "port").ModelNew()
        result = model(*(value.to("npu") if torch.is_tensor(value) else value for value in inputs.values()))
        return [tensor.cpu() for tensor in tensors_in(result)]
    except Exception as error:
        raise SourceError(
            f"{path} has no gpu_output, and the kernel does not run on the emulator to give one: {error}"
        ) from None


def prepare(source: str, data_path: str, times_path: str) -> dict[str, Any]:
    file = GpuFile(Path("kernel.py").read_text(), source)
    data = load_data(data_path)
    inputs = named_inputs(data["input_data"], file, data_path)
    port = file.port(list(inputs), forward_lines(file, inputs, data, data_path))
    stored = tensors_in(data.get("gpu_output"))
    outputs = [tensor.detach().contiguous() for tensor in stored or run_port(port, inputs, data_path)]
    torch.save({"inputs": list(inputs.values()), "outputs": outputs}, "case.pt")

    notes = [] if stored else ["There is no gpu_output, so the expected values are the kernel's own, on the emulator."]
    time_us, problem = None, "No gpu_perf.csv was found"
    if times_path:
        time_us, problem = gpu_time(Path("gpu_perf.csv").read_text(), times_path, {Path(source).stem, file.entry.name})
    notes += [f"{problem}, so there is no comparison with the GPU."] if problem else []
    types = ", ".join(f"{str(each.dtype).removeprefix('torch.')}{list(each.shape)}" for each in outputs)
    task = TASK.format(parameters=", ".join(["self", *inputs]), outputs=types)
    return {"task": task, "port": port, "time_us": time_us, "notes": notes}


if __name__ == "__main__":
    try:
        reply = prepare(*sys.argv[1:])
    except SourceError as mistake:
        reply = {"error": str(mistake)}
    Path("reply.json").write_text(json.dumps(reply))
