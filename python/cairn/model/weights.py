"""The tensors that a module holds, and putting others in their place."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch

DROPOUT_LAYERS = (torch.nn.modules.dropout._DropoutNd, torch.nn.RReLU, torch.nn.RNNBase, torch.nn.MultiheadAttention)


class Weight(NamedTuple):
    """One tensor. It has several names if layers share it."""

    names: list[str]
    tensor: torch.Tensor
    is_parameter: bool


def slots_of(model: torch.nn.Module) -> list[tuple[str, torch.nn.Module, str, torch.Tensor]]:
    """Parameters, buffers and plain tensor attributes: each with its full name, its owner and its name there."""
    return [
        (f"{path}.{name}" if path else name, owner, name, value)
        for path, owner in model.named_modules(remove_duplicate=False)
        for name, value in (owner._parameters | owner._buffers | vars(owner)).items()
        if isinstance(value, torch.Tensor)
    ]


def weights_of(model: torch.nn.Module) -> list[Weight]:
    weights: dict[int, Weight] = {}
    for full_name, _, _, tensor in slots_of(model):
        weights.setdefault(id(tensor), Weight([], tensor, isinstance(tensor, torch.nn.Parameter))).names.append(
            full_name
        )
    return list(weights.values())


def replace_weights(model: torch.nn.Module, replacement: Callable[[Weight], torch.Tensor]) -> None:
    replaced = {}
    for weight in weights_of(model):
        new = replacement(weight)
        replaced[id(weight.tensor)] = torch.nn.Parameter(new, requires_grad=False) if weight.is_parameter else new
    for _, owner, name, tensor in slots_of(model):
        setattr(owner, name, replaced[id(tensor)])


def switch_off_dropout(model: torch.nn.Module) -> None:
    """The other layers keep their mode, so batch norm uses the batch's statistics unless the model asked for eval."""
    for layer in model.modules():
        if isinstance(layer, DROPOUT_LAYERS):
            layer.training = False


def type_text(tensor: Any) -> str:
    return f"{str(tensor.dtype).removeprefix('torch.')}{list(tensor.shape)}"


class WeightMismatch(Exception):
    """ModelNew has no place for the Model's weights."""


def match_weights(given: list[Weight], own: list[Weight]) -> dict[str, torch.Tensor]:
    """The Model's tensors by the first name of ModelNew's. Names decide; the parameters left over pair up in order.

    A buffer that ModelNew lacks is passed over, since it is usually a constant or a counter.
    """
    by_name = {name: weight for weight in given for name in weight.names}
    pairs = [(by_name[name], mine) for mine in own for name in [n for n in mine.names if n in by_name][:1]]

    def left_over(weights: list[Weight], side: int) -> list[Weight]:
        paired = {id(pair[side]) for pair in pairs}
        return [weight for weight in weights if weight.is_parameter and id(weight) not in paired]

    def listed(weights: list[Weight]) -> str:
        shown = [f"{weight.names[0]} {type_text(weight.tensor)}" for weight in weights[:6]]
        return ", ".join(shown) + (f" and {len(weights) - 6} more" if len(weights) > 6 else "")

    for theirs, mine in pairs:
        if type_text(theirs.tensor) != type_text(mine.tensor):
            raise WeightMismatch(
                f"ModelNew's {mine.names[0]} is {type_text(mine.tensor)}, but the Model's is {type_text(theirs.tensor)}"
            )
    missing, spare = left_over(given, 0), left_over(own, 1)
    if missing and [type_text(w.tensor) for w in missing] != [type_text(w.tensor) for w in spare]:
        raise WeightMismatch(
            f"ModelNew has no parameter for the Model's {listed(missing)}"
            + (f"; it has {listed(spare)}" if spare else "")
            + ". Declare each under the same name, or all of them in the same order with the same shapes."
        )
    return {mine.names[0]: theirs.tensor for theirs, mine in [*pairs, *zip(missing, spare, strict=False)]}
