"""torch.nn: layers, their containers, and what a class of the user's inherits from them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..abstract import operators
from ..abstract.values import (
    UNKNOWN,
    Class,
    Dictionary,
    Instance,
    Method,
    Partial,
    Sequence,
    Tensor,
    Value,
    element_of,
    items_of,
    settle,
)
from . import allowed

if TYPE_CHECKING:
    from .interpreter import HostInterpreter as Walk

KEEP_THE_MODULE = allowed.names("to npu cuda cpu eval train half float bfloat16 requires_grad_")


@dataclass(eq=False)
class Layer:
    """One of PyTorch's own."""

    name: str


def construct(walk: "Walk", name: str, arguments: list[Value]) -> Value:
    """A Sequential is a list, which can be called."""
    first = arguments[0] if arguments else Sequence([])
    match name:
        case "Parameter" | "Buffer":
            return Tensor(first.dtype, first.shape) if isinstance(first, Tensor) else Tensor()
        case "Sequential" if isinstance(first, Dictionary):
            return walk.call_method(first, "values", [], {})
        case "Sequential":
            return walk.sequence_of(arguments, is_list=True)
        case "ModuleList" | "ParameterList":
            return operators.concatenate([first], walk.region, is_list=True)
        case "ModuleDict" | "ParameterDict":
            return walk.update(Dictionary({}, region=walk.region), first)
    return Layer(name)


def call(walk: "Walk", layer: Layer | Sequence, arguments: list[Value]) -> Value:
    value = arguments[0] if arguments else UNKNOWN
    if isinstance(layer, Sequence):
        stages = items_of(layer)
        for stage in [element_of(layer)] if stages is None else list(stages):
            value = walk.call(stage, [value], {})
        return value
    if layer.name in allowed.REARRANGEMENTS:
        walk.report_rearrangement(f"nn.{layer.name}")
    elif layer.name not in allowed.HARMLESS_LAYERS:
        walk.report_impure(f"calling nn.{layer.name}", "Keep the layer for its weights, and give those to a kernel.")
    return Tensor()


def attribute(owner: Value, name: str) -> Value:
    """Of a Layer, or of an instance of a class that derives from nn.Module."""
    if name in allowed.LAYER_TENSORS or name.startswith(("weight_", "bias_")):
        return Tensor() if isinstance(owner, Layer) else UNKNOWN
    is_method = name in KEEP_THE_MODULE or name in ("register_buffer", "register_parameter", "add_module", "parameters")
    return Method(owner, name) if is_method else owner if name == "forward" and isinstance(owner, Layer) else UNKNOWN


def inherited(walk: "Walk", owner: Value, base: str, name: str) -> Value:
    layer = base.rpartition(".")[2]
    if base.startswith("torch.autograd.") and name == "apply" and isinstance(owner, Class):
        return Partial(walk.attribute(owner, "forward"), [Instance(Class(owner.node, owner.source, [], {}), None)])
    if not base.startswith("torch.nn.") or not isinstance(owner, Instance):
        return UNKNOWN
    if name == "__call__":
        return walk.attribute(owner, "forward")
    is_layers_own = layer != "Module" and (name == "forward" or name in allowed.LAYER_TENSORS)
    return attribute(Layer(layer) if is_layers_own else owner, name)


def call_method(walk: "Walk", owner: Value, name: str, arguments: list[Value]) -> Value:
    if name in KEEP_THE_MODULE:
        walk.check_device(name)
        return owner
    if name == "parameters":
        return Sequence(None, Tensor())
    if len(arguments) >= 2 and isinstance(arguments[0], str):
        is_tensor = name != "add_module" and settle(arguments[1]) is not None
        walk.store_attribute(owner, arguments[0], Tensor() if is_tensor else arguments[1])
    return None
