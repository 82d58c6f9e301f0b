"""Runs a task's code without allocating its large tensors, and counts what a real run would take."""

import weakref
from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from .call import tensors_in

SMALL_ELEMENTS = 4096
GOLDEN_ELEMENT_BYTES = 8
FILLS = {"uniform_", "normal_", "kaiming_uniform_", "constant_", "fill_", "zero_", "random_", "bernoulli_"}
CONVOLUTIONS = {"conv1d", "conv2d", "conv3d"}
RECURRENT = (torch.lstm, torch.gru, torch.rnn_tanh, torch.rnn_relu)
ENOUGH_SAMPLES = 16


def to_meta(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return value if value.is_meta else value.to("meta")
    if type(value) in (list, tuple):
        return type(value)(map(to_meta, value))
    return value


def recurrent_on_meta(function: Callable[..., Any], x: torch.Tensor, *rest: Any) -> tuple[torch.Tensor, ...]:
    """From one step, since the shape rule would take every step in Python."""
    time_axis = int(rest[-1])  # batch_first
    step, *states = function(x.narrow(time_axis, 0, 1), *rest)
    return step.new_empty([*x.shape[:2], step.shape[2]]), *states


def owner_of(tensor: torch.Tensor) -> torch.Tensor:
    return tensor if tensor._base is None else tensor._base


def needs_values(error: BaseException) -> bool:
    """True if the error may be there only because a tensor had no elements."""
    return isinstance(error, NotImplementedError) or any(word in str(error).lower() for word in ("meta", "dependent"))


class ShapesOnly(TorchFunctionMode):  # type: ignore[misc]
    """Large results go to the meta device. Small ones are real, so code may read a length or a random scalar."""

    def __init__(self, real_elements: int = SMALL_ELEMENTS) -> None:
        super().__init__()
        self.real_elements = real_elements
        self.made: list[int] = []  # The elements of each new tensor.
        self.live_elements = 0
        self.peak_elements = 0
        self.calls = 0
        self.least_samples = ENOUGH_SAMPLES  # That a normalisation takes its statistics from.

    def __torch_function__(self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        name = getattr(function, "__name__", "")
        if name in ("__get__", "__set__", "size", "dim", "numel"):
            return function(*args, **kwargs)
        self.calls += 1
        operands = tensors_in([args, kwargs])
        if name in FILLS and operands[0].numel() > self.real_elements:
            return operands[0]
        result = self.run(function, args, kwargs, operands, is_in_place=name.endswith("_") and name[0] != "_")
        known = {id(owner_of(operand)): operand for operand in operands}
        for owner in map(owner_of, tensors_in(result)):
            if id(owner) not in known:
                known[id(owner)] = owner
                self.count(owner)
        if name in ("batch_norm", "instance_norm"):
            shape = operands[0].shape
            self.least_samples = min(self.least_samples, shape[2:].numel() * (shape[0] if name == "batch_norm" else 1))
        if name in CONVOLUTIONS:  # In float64 these unfold their whole input.
            filters = operands[1]
            unfolded = result.numel() // max(1, len(filters)) * filters.shape[1:].numel()
            self.peak_elements = max(self.peak_elements, self.live_elements + unfolded)
        return result

    def run(
        self, function: Callable[..., Any], args: Any, kwargs: Any, operands: list[torch.Tensor], is_in_place: bool
    ) -> Any:
        def on_meta() -> Any:
            if function in RECURRENT and args[0].dim() == 3:
                return recurrent_on_meta(function, *to_meta(args))
            given = {name: to_meta(value) for name, value in kwargs.items() if name != "generator"}
            return function(*to_meta(args), **given | ({"device": "meta"} if "device" in given or not operands else {}))

        if any(operand.is_meta for operand in operands):
            return on_meta()
        if not is_in_place:
            try:
                sized = on_meta()
            except Exception as error:  # It needs values, or takes no device. A true fault comes again below.
                if "overflow" in str(error).lower():
                    raise
            else:
                if any(tensor.numel() > self.real_elements for tensor in tensors_in(sized)):
                    return sized
        return function(*args, **kwargs | ({"device": "cpu"} if str(kwargs.get("device")) == "meta" else {}))

    def count(self, tensor: torch.Tensor) -> None:
        elements = tensor.numel()
        self.made.append(elements)
        self.live_elements += elements
        self.peak_elements = max(self.peak_elements, self.live_elements)
        weakref.finalize(tensor, self.release, elements)

    def release(self, elements: int) -> None:
        self.live_elements -= elements


def warm_up() -> None:
    """PyTorch imports its shape rules on first use, which takes seconds. Before a fork, that happens only once."""
    x = torch.empty(1, 1, 2, 2, device="meta")
    torch.nn.functional.conv2d(torch.rand_like(x) * x, x).softmax(0)
