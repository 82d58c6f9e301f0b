"""Finding and replacing the tensors among an operator's arguments."""

from collections.abc import Callable
from typing import Any

import torch

Operator = Any  # A torch._ops.OpOverload.


def tensors_in(value: Any) -> list[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        return [value]
    members = value.values() if isinstance(value, dict) else value if isinstance(value, (list, tuple)) else ()
    return [tensor for member in members for tensor in tensors_in(member)]


def replace_tensors(value: Any, convert: Callable[[torch.Tensor], Any]) -> Any:
    if isinstance(value, torch.Tensor):
        return convert(value)
    if isinstance(value, dict):
        return {name: replace_tensors(member, convert) for name, member in value.items()}
    if isinstance(value, (list, tuple)):
        members = [replace_tensors(member, convert) for member in value]
        return members if isinstance(value, list) else tuple(members)
    return value


def by_name(operator: Operator, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    """Every argument of the schema, in its order, with defaults filled in."""
    return {
        formal.name: args[at] if at < len(args) else kwargs.get(formal.name, formal.default_value)
        for at, formal in enumerate(operator._schema.arguments)
    }


def written_names(operator: Operator) -> list[str]:
    return [formal.name for formal in operator._schema.arguments if formal.alias_info and formal.alias_info.is_write]


def is_view(operator: Operator) -> bool:
    """True if its schema says that it only describes memory anew."""
    return bool(operator.is_view) or torch.Tag.inplace_view in operator.tags
