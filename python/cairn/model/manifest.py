"""Makes the arguments that an entry of a manifest describes. The judge has checked the entry and its spellings."""

import inspect
from collections.abc import Callable
from typing import Any

import torch

from .call import Arguments, positional_names

DEFAULT_INTEGER_RANGE = (0, 100)


def make_tensor(given: dict[str, Any], shape: list[int]) -> torch.Tensor:
    dtype = getattr(torch, given["dtype"])
    bounds = given.get("range")
    if not dtype.is_floating_point:
        low, high = bounds or ((0, 1) if dtype is torch.bool else DEFAULT_INTEGER_RANGE)
        return torch.randint(low, min(high + 1, torch.iinfo(torch.int64).max), shape).to(dtype)
    if bounds is None:
        return torch.randn(shape).to(dtype)
    low, high = (min(max(bound, torch.finfo(dtype).min), torch.finfo(dtype).max) for bound in bounds)
    share = torch.rand(shape, dtype=torch.float64)
    return (share * high).add_((1 - share).mul_(low)).clamp_(low, high).to(dtype)


def make_value(given: dict[str, Any]) -> Any:
    if given["type"] == "attr":
        value = given["value"]
        if given.get("dtype") == "tuple" and isinstance(value, list):
            return tuple(value)
        is_dtype = isinstance(value, str) and value.startswith("torch.")
        named = vars(torch).get(value.removeprefix("torch.")) if is_dtype else None
        return named if isinstance(named, torch.dtype) else value
    if given["type"] == "tensor_list":
        return None if given["shapes"] is None else [make_tensor(given, shape) for shape in given["shapes"]]
    return None if given["shape"] is None else make_tensor(given, given["shape"])


def make_arguments(entry: dict[str, Any], forward: Callable[..., Any]) -> Arguments:
    """By name. If forward calls them otherwise, by position, unless a name that it does know is out of its place."""
    values = {given["name"]: make_value(given) for given in entry["inputs"]}
    signature = inspect.signature(forward)
    places = positional_names(forward, len(values))
    unknown = [name for name in values if name not in signature.parameters]
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in signature.parameters.values())
    try:
        if not unknown or takes_any:
            bound = signature.bind(**values)
        elif all(name in unknown or name == place for name, place in zip(values, places, strict=True)):
            bound = signature.bind(*values.values())
        else:
            raise TypeError(f"it has no parameter {unknown[0]!r}")
    except TypeError as error:
        raise TypeError(f"the inputs do not suit forward({', '.join(signature.parameters)}): {error}") from None
    return Arguments(list(bound.args), dict(bound.kwargs))
