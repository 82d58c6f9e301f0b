"""Finds the outputs that are indices from sorting an input. Ties give those more than one right answer."""

from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from .call import tensors_in

DIM_PLACES = {"sort": 1, "argsort": 1, "topk": 2}


class Orderings(TorchFunctionMode):  # type: ignore[misc]
    def __init__(self, inputs: dict[str, Any]) -> None:
        super().__init__()
        self.names = {id(value): name for name, value in inputs.items()}
        self.found: list[tuple[torch.Tensor, dict[str, Any]]] = []

    def __torch_function__(self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        result = function(*args, **kwargs)
        place = DIM_PLACES.get(getattr(function, "__name__", ""))
        if place and args and id(args[0]) in self.names and args[0].dim() > 0 and not kwargs.get("stable"):
            dim = args[place] if len(args) > place else kwargs.get("dim", -1)
            self.found.append((tensors_in(result)[-1], {"input": self.names[id(args[0])], "dim": int(dim)}))
        return result

    def rule_for(self, output: torch.Tensor) -> dict[str, Any] | None:
        """The `input` that it indexes, and the `dim`."""
        return next((rule for indices, rule in self.found if indices is output), None)
