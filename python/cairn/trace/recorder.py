"""Runs a function and writes down each operator that reaches PyTorch's dispatcher."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import torch

from .arguments import Operator, by_name, is_view, replace_tensors, tensors_in, written_names
from .constants import Constants, window_on
from .graph import Graph, Json
from .shapes import NeedsValues, PlainMode, infer

MOST_OPERATORS = 250_000

# They say where a result goes, and nothing of what it is.
PLACEMENT = {"device", "layout", "pin_memory", "non_blocking", "memory_format", "generator"}


class TooManyOperators(BaseException):
    """Like NeedsValues, it passes through the function's own handlers."""


class Recorder(PlainMode):
    def __init__(self, inputs: dict[str, Any]) -> None:
        super().__init__()
        self.graph = Graph()
        self.constants = Constants(self.graph)
        self.stand_ins: dict[int, torch.UntypedStorage] = {}  # Meta storages for real ones, by buffer.
        self.shapes_only = any(tensor.is_meta for tensor in tensors_in(inputs))
        for name, given in inputs.items():
            self.graph.inputs += [{"name": name, "value": self.graph.value_of(tensor)} for tensor in tensors_in(given)]

    def __torch_dispatch__(self, operator: Operator, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        for operand in tensors_in((args, kwargs)):
            if not operand.is_meta and not self.graph.has_buffer(operand):
                self.constants.remember(operand, operand.untyped_storage())  # Made before the call, or from a list.
        if self.shapes_only:
            if leaves_the_device(operator, args, kwargs):
                if not all(map(self.constants.knows, tensors_in((args, kwargs)))):
                    raise NeedsValues(str(operator))
                return self.constants.evaluate(operator, args, kwargs)
            args, kwargs = self.on_meta(operator, args, kwargs)

        arguments = by_name(operator, args, kwargs)
        node = self.describe(operator, arguments)
        returned = infer(operator, args, kwargs) if self.shapes_only else operator(*args, **kwargs)

        results = tensors_in(returned)
        results += [x for name in node.get("writes", ()) for x in tensors_in(arguments[name]) if not is_in(x, results)]
        node["results"] = [self.graph.value_of(result) for result in results]
        buffers = {self.graph.buffer_of(operand) for operand in tensors_in(arguments)}
        if results and "writes" not in node and all(self.graph.buffer_of(result) in buffers for result in results):
            node["kind"] = "view"  # Its schema does not say so, as with `_unsafe_view`.
        if node.get("kind") != "view":
            self.constants.follow(operator, args, kwargs, results)
        self.graph.nodes.append(node)
        if len(self.graph.nodes) > MOST_OPERATORS:
            raise TooManyOperators(f"the reference calls more than {MOST_OPERATORS} operators")
        return returned

    def on_meta(self, operator: Operator, args: Any, kwargs: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        """Moves real tensors, and those that the operator would make, to the meta device."""
        arguments = by_name(operator, args, kwargs)
        if not all(x.is_meta for name in written_names(operator) for x in tensors_in(arguments[name])):
            raise NeedsValues(f"{operator} on a tensor that outlives the call")
        args, kwargs = replace_tensors((args, kwargs), lambda x: x if x.is_meta else self.stand_in(x))
        return args, kwargs | {"device": torch.device("meta")} if "device" in kwargs else kwargs

    def stand_in(self, real: torch.Tensor) -> torch.Tensor:
        storage = real.untyped_storage()
        buffer = self.graph.buffer_of(real)
        if buffer not in self.stand_ins:
            self.stand_ins[buffer] = torch.UntypedStorage(storage.nbytes(), device="meta")
            if self.constants.knows(real):
                self.constants.remember(window_on(self.stand_ins[buffer], real), storage.clone())
        return window_on(self.stand_ins[buffer], real)

    def describe(self, operator: Operator, arguments: dict[str, Any]) -> Json:
        """The node without its results. It comes first, since the operator may change its operands."""
        given = {name: self.graph.encode(value) for name, value in arguments.items() if name not in PLACEMENT}
        node: Json = {"op": str(operator), "args": given}
        if is_view(operator):
            return node | {"kind": "view"}
        if torch.Tag.pointwise in operator.tags:
            node["kind"] = "pointwise"
        if written := written_names(operator):
            node["writes"] = written
        known = {name: x for name, x in arguments.items() if isinstance(x, torch.Tensor) and self.constants.knows(x)}
        if known and len(known) < len(tensors_in(arguments)):
            node["constants"] = {name: self.constants.summary(tensor) for name, tensor in known.items()}
        return node


def is_in(tensor: torch.Tensor, tensors: list[torch.Tensor]) -> bool:
    return any(tensor is other for other in tensors)


def leaves_the_device(operator: Operator, args: Any, kwargs: dict[str, Any]) -> bool:
    """True if Python is about to look at elements, as with `item` and `tolist`."""
    if operator is torch.ops.aten._to_copy.default:
        return bool(args[0].is_meta and kwargs.get("device") == torch.device("cpu"))
    return torch.Tag.data_dependent_output in operator.tags


@contextlib.contextmanager
def without_cpu_fusions() -> Iterator[None]:
    """Attention and recurrent layers then come apart as they do on meta tensors."""
    had_flash, had_mkldnn = torch.backends.cuda.flash_sdp_enabled(), torch._C._get_mkldnn_enabled()
    torch.backends.cuda.enable_flash_sdp(False)  # Despite its name, it covers the CPU.
    torch._C._set_mkldnn_enabled(False)
    try:
        yield
    finally:
        torch.backends.cuda.enable_flash_sdp(had_flash)
        torch._C._set_mkldnn_enabled(had_mkldnn)


def trace(function: Callable[[dict[str, Any]], object], arguments: dict[str, Any]) -> Json:
    """The graph of `function(arguments)`, whose inputs are the tensors among the arguments.

    With meta tensors only small constants are computed, and NeedsValues is raised if that is not enough.
    With real tensors the function runs as usual.
    """
    recorder = Recorder(arguments)
    with torch.no_grad(), without_cpu_fusions(), recorder:
        result = function(arguments)
    return recorder.graph.to_json(tensors_in(result), is_real_run=not recorder.shapes_only)
