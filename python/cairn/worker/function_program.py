"""A task in the CANN Bench format: golden.py holds a function, and perhaps hooks."""

import contextlib
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import torch

from .program import Arguments, Split, Variant, load_module


def parse_number(value: Any) -> Any:
    """YAML 1.1 reads 1e-5 and inf as strings."""
    if isinstance(value, str):
        with contextlib.suppress(ValueError):
            return float(value)
    return value


def call_hook(hook: Callable[..., Any], arguments: Arguments) -> Any:
    """Passes the arguments that the hook takes."""
    accepted = inspect.signature(hook).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        return hook(**arguments)
    return hook(**{name: value for name, value in arguments.items() if name in accepted})


def checked_splits(splits: Any, arguments: Arguments) -> list[Split]:
    """Else a misspelt input would pass for an absent one, and the case would be computed whole."""
    checked = []
    for split in splits:
        if not (isinstance(split, (list, tuple)) and len(split) == 2 and isinstance(split[0], dict)):
            raise ValueError(f"split_axes must return a list of pairs such as ({{'x': 0}}, [0]), but one is {split!r}")
        for name, axis in split[0].items():
            if name not in arguments:
                raise ValueError(f"split_axes names {name!r}, which is no input")
            value = arguments[name]
            if value is not None and not (isinstance(value, torch.Tensor) and -value.dim() <= axis < value.dim()):
                raise ValueError(f"split_axes cuts {name} along axis {axis}, but it is no tensor with that axis")
        checked.append((split[0], split[1]))
    return checked


class FunctionProgram:
    def __init__(self, path: str, name: str, input_names: list[str]) -> None:
        self.module = load_module(path, "golden")
        self.name = name
        self.input_names = input_names
        self.parameters = inspect.signature(getattr(self.module, name)).parameters
        # Those that the reference annotates as tensors; where it has no annotation, those that the task lists.
        self.tensor_names = [
            name
            for name, parameter in self.parameters.items()
            if "Tensor" in str(parameter.annotation)
            or (parameter.annotation is parameter.empty and name in input_names)
        ]
        self.split_axes: Callable[[Arguments], Sequence[Split]] | None = (
            self._splits if self.has("split_axes") else None
        )

    def _splits(self, given: Arguments) -> Sequence[Split]:
        arguments = dict.fromkeys(self.input_names) | given
        return checked_splits(call_hook(self.module.split_axes, arguments) or [], arguments)

    def has(self, name: str) -> bool:
        return hasattr(self.module, name)

    def attributes(self, given: Arguments) -> Arguments:
        """The reference's signature gives names and defaults."""
        attributes = {}
        for name, parameter in self.parameters.items():
            if name in self.tensor_names:
                continue
            if name in given:
                attributes[name] = given[name] if self.has("get_input") else parse_number(given[name])
            elif parameter.default is not parameter.empty:
                attributes[name] = parameter.default
        return attributes

    def rewrite_inputs(self, inputs: Arguments, attributes: Arguments) -> Arguments:
        """The hook's results are the reference's tensor arguments, in order."""
        result = call_hook(self.module.get_input, attributes | {name: inputs.get(name) for name in self.input_names})
        rewritten = iter(result if isinstance(result, (list, tuple)) else [result])
        return {name: next(rewritten, None) for name in self.tensor_names}

    def call(self, arguments: Arguments, variant: Variant) -> object:
        replacement = self.name + ("_oracle" if variant == "golden" else "_bench")
        return getattr(self.module, replacement if self.has(replacement) else self.name)(**arguments)
