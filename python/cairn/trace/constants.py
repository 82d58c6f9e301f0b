"""The elements of the tensors that depend on no input, such as a causal mask."""

import math
from typing import Any

import torch

from .arguments import Operator, replace_tensors, tensors_in
from .graph import Graph, Json

# Larger constants count as unknown. A mask for 8192 tokens fits, and takes about 50 ms.
MOST_MASK_ELEMENTS = 1 << 26
MOST_OTHER_ELEMENTS = 1 << 22


def is_affordable(tensor: torch.Tensor) -> bool:
    elements: int = tensor.untyped_storage().nbytes() // tensor.element_size()
    return elements <= (MOST_MASK_ELEMENTS if tensor.dtype == torch.bool else MOST_OTHER_ELEMENTS)


def has_defined_results(operator: Operator) -> bool:
    return torch.Tag.nondeterministic_seeded not in operator.tags and "empty" not in operator.name()


def window_on(storage: torch.UntypedStorage, like: torch.Tensor) -> torch.Tensor:
    blank = torch.empty(0, dtype=like.dtype, device=storage.device)
    return blank.set_(storage, like.storage_offset(), like.shape, like.stride())


class Constants:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.storages: dict[int, torch.UntypedStorage] = {}  # On the CPU, by buffer.

    def knows(self, tensor: torch.Tensor) -> bool:
        return self.graph.buffer_of(tensor) in self.storages

    def elements_of(self, tensor: torch.Tensor) -> torch.Tensor:
        return window_on(self.storages[self.graph.buffer_of(tensor)], tensor)

    def remember(self, tensor: torch.Tensor, storage: torch.UntypedStorage) -> None:
        if is_affordable(tensor):
            self.storages[self.graph.buffer_of(tensor)] = storage

    def evaluate(self, operator: Operator, args: Any, kwargs: dict[str, Any]) -> Any:
        """The results on the CPU. Every operand must be known."""
        args, kwargs = replace_tensors((args, kwargs), self.elements_of)
        return operator(*args, **(kwargs | {"device": torch.device("cpu")} if "device" in kwargs else kwargs))

    def follow(self, operator: Operator, args: Any, kwargs: dict[str, Any], results: list[torch.Tensor]) -> None:
        """Brings the constants up to date with an operator that has run and that is no view."""
        operands = tensors_in((args, kwargs))
        if not (has_defined_results(operator) and all(map(self.knows, operands)) and all(map(is_affordable, results))):
            for result in results:
                self.storages.pop(self.graph.buffer_of(result), None)
        elif not any(result.is_meta for result in results):
            for result in results:
                self.remember(result, result.untyped_storage())
        else:
            for result, elements in zip(results, tensors_in(self.evaluate(operator, args, kwargs)), strict=False):
                if not self.knows(result):
                    self.remember(result, torch.UntypedStorage(result.untyped_storage().nbytes(), device="cpu"))
                    self.elements_of(result).copy_(elements)

    def summary(self, tensor: torch.Tensor) -> Json:
        """The shares of its elements that are 0 or false, and that are minus infinity."""
        elements = self.elements_of(tensor)
        for axis, stride in enumerate(elements.stride()):
            if stride == 0 and elements.numel() > 0:
                elements = elements.narrow(axis, 0, 1)
        count = max(elements.numel(), 1)
        infinite = int((elements == -math.inf).count_nonzero()) if elements.is_floating_point() else 0
        return {"zero": 1 - int(elements.bool().count_nonzero()) / count, "minus_infinity": infinite / count}
