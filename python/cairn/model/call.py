"""One call of a Model as named tensors and a plan, which is text that says where each of them goes."""

import inspect
import json
import types
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch

from .weights import Weight

PLAN = "$model"  # The plan's name among a case's arguments.
WEIGHT_PREFIX = "self."
TORCH_NAMESPACES = {"nn": torch.nn, "functional": torch.nn.functional, "torch": torch}


@dataclass
class Arguments:
    args: list[Any] = field(default_factory=list)
    kwargs: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(returned: Any) -> "Arguments":
        """What get_inputs or get_init_inputs returned."""
        if returned is None:
            return Arguments()
        if isinstance(returned, dict):
            return Arguments([], dict(returned))
        return Arguments(list(returned) if isinstance(returned, (list, tuple)) else [returned])


def positional_names(function: Callable[..., Any], count: int) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    rest = next((p.name for p in parameters if p.kind is p.VAR_POSITIONAL), "args")
    return (names + [f"{rest}[{at}]" for at in range(count)])[:count]


def is_tensor_list(value: Any) -> bool:
    return type(value) in (list, tuple) and len(value) > 0 and all(isinstance(x, torch.Tensor) for x in value)


class Call:
    """`inputs` has a tensor or a list of them by name, and `shown` the other arguments of forward, for people."""

    def __init__(self, model: torch.nn.Module, init: Arguments, forward: Arguments, weights: list[Weight]) -> None:
        self.inputs: dict[str, Any] = {}
        self.shown: dict[str, Any] = {}
        names = positional_names(model.forward, len(forward.args))
        self.plan: dict[str, Any] = {
            "forward": self.encode_all(forward, names, ""),
            "init": self.encode_all(init, [str(at) for at in range(len(init.args))], "init."),
            "weights": [[weight.names, weight.is_parameter] for weight in weights],
        }
        for name, value in [*zip(names, forward.args, strict=True), *forward.kwargs.items()]:
            if not tensors_in(value):
                self.shown[name] = value if isinstance(value, (bool, int, float, str)) else show(value)
        self.inputs |= {WEIGHT_PREFIX + weight.names[0]: weight.tensor for weight in weights}
        self.plan["dtypes"] = {name: dtype_names(value) for name, value in self.inputs.items()}

    def plan_text(self, **more: Any) -> str:
        return json.dumps(self.plan | more, separators=(",", ":"))

    def encode_all(self, arguments: Arguments, names: list[str], prefix: str) -> Any:
        return [
            [self.encode(value, prefix + name) for name, value in zip(names, arguments.args, strict=True)],
            {name: self.encode(value, prefix + name) for name, value in arguments.kwargs.items()},
        ]

    def encode(self, value: Any, name: str) -> Any:
        if isinstance(value, torch.Tensor) or is_tensor_list(value):
            self.inputs[name] = list(value) if isinstance(value, tuple) else value
            return {"tuple": {"input": name}} if isinstance(value, tuple) else {"input": name}
        if value is None or isinstance(value, (bool, int, float, str)):
            return value
        if isinstance(value, (list, tuple)):
            members = [self.encode(member, f"{name}[{at}]") for at, member in enumerate(value)]
            return members if isinstance(value, list) else {"tuple": members}
        if isinstance(value, dict):
            return {"dict": [[self.encode(k, name), self.encode(v, f"{name}[{k}]")] for k, v in value.items()]}
        if isinstance(value, torch.device):
            return {"device": None}
        if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
            return value.item()
        short = str(value).removeprefix("torch.") if isinstance(value, torch.dtype) else getattr(value, "__name__", "")
        for key, namespace in TORCH_NAMESPACES.items():
            if short and vars(namespace).get(short) is value:
                return {"torch": [key, short]}
        if hasattr(value, "__dict__") and not callable(value):  # Such as a configuration.
            return {"object": [type(value).__name__, self.encode(vars(value), name)]}
        return {"opaque": type(value).__name__}


def dtype_names(value: Any) -> Any:
    return [dtype_names(x) for x in value] if isinstance(value, list) else str(value.dtype).removeprefix("torch.")


def show(value: Any) -> Any:
    try:
        return json.loads(json.dumps(value))
    except (TypeError, ValueError):
        return str(value) if isinstance(value, torch.dtype) else type(value).__name__


def decode_arguments(encoded: Any, inputs: dict[str, Any], module: types.ModuleType, device: str) -> Arguments:
    """An object gets the class of its name in `module`, if there is one."""

    def decode(value: Any) -> Any:
        if isinstance(value, list):
            return [decode(member) for member in value]
        if not isinstance(value, dict):
            return value
        ((kind, content),) = value.items()
        if kind == "input":
            return inputs[content]
        if kind == "tuple":
            return tuple(decode(content))
        if kind == "dict":
            return dict(decode(content))
        if kind == "device":
            return torch.device(device)
        if kind == "torch":
            return vars(TORCH_NAMESPACES[content[0]])[content[1]]
        if kind == "object":
            known = getattr(module, content[0], None)
            made = object.__new__(known) if isinstance(known, type) else types.SimpleNamespace()
            vars(made).update(decode(content[1]))
            return made
        raise NotImplementedError(f"not supported by Cairn: an argument of type {content} in a Model task")

    return Arguments(decode(encoded[0]), {name: decode(value) for name, value in encoded[1].items()})


def decode_weights(plan: dict[str, Any], inputs: dict[str, Any]) -> list[Weight]:
    return [Weight(names, inputs[WEIGHT_PREFIX + names[0]], is_parameter) for names, is_parameter in plan["weights"]]


def tensors_in(value: Any) -> list[torch.Tensor]:
    """In order, from any nesting of lists, tuples and dicts."""
    if isinstance(value, torch.Tensor):
        return [value]
    members = value.values() if isinstance(value, dict) else value if isinstance(value, (list, tuple)) else ()
    return [tensor for member in members for tensor in tensors_in(member)]
