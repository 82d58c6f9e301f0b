"""An operator's results on meta tensors, which have shapes and dtypes but no elements."""

import contextlib
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from .arguments import Operator, by_name, replace_tensors, tensors_in, written_names

# Up to this size, running an operator is quicker than importing what its Python shape rule needs.
MOST_ELEMENTS_TO_RUN = 1 << 20


class NeedsValues(BaseException):
    """Shapes do not tell what the function does. It is no Exception, so that the function cannot catch it."""


class PlainMode(TorchDispatchMode):  # type: ignore[misc]
    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # Otherwise the first operator imports dynamo, which takes seconds.


def use_compiled_shape_rules() -> None:
    """Makes a trace take milliseconds, by a change that lasts for the life of the process.

    PyTorch overrides its C++ shape rules with Python ones, which import sympy and dynamo on their first use.
    """
    overrides = getattr(getattr(torch, "_meta_registrations", None), "_meta_lib_dont_use_me_use_register_meta", None)
    if overrides is not None:
        overrides._destroy()


def infer(operator: Operator, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    try:
        return operator(*args, **kwargs)
    except NotImplementedError:
        if torch.Tag.pointwise in operator.tags:
            return infer_pointwise(operator, args, kwargs)
        if torch.Tag.dynamic_output_shape in operator.tags:
            raise NeedsValues(str(operator)) from None
        operands = tensors_in((args, kwargs))
        if 0 < sum(x.numel() for x in operands) <= MOST_ELEMENTS_TO_RUN and not written_names(operator):
            with contextlib.suppress(RuntimeError, IndexError):  # The CPU may lack the dtype, or refuse zeros.
                return infer_from_zeros(operator, args, kwargs)
        for table in ("meta", "post_autograd", "pre_autograd"):
            rule = torch._decomp.global_decomposition_table[table].get(operator)
            if rule is not None:
                with Inference():
                    return rule(*args, **kwargs)
        raise NeedsValues(str(operator)) from None


def infer_pointwise(operator: Operator, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """One real element of each operand gives the dtypes, and broadcasting gives the shape."""
    if written := written_names(operator):
        return by_name(operator, args, kwargs)[written[0]]
    operands = torch.broadcast_tensors(*tensors_in((args, kwargs)))
    layout = next((operand for operand in operands if 0 not in operand.stride()), operands[0])
    args, kwargs = replace_tensors((args, kwargs), lambda x: torch.ones([1] * x.dim(), dtype=x.dtype, device="cpu"))
    return replace_tensors(operator(*args, **kwargs), lambda y: torch.empty_like(layout, dtype=y.dtype))


def infer_from_zeros(operator: Operator, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    args, kwargs = replace_tensors((args, kwargs), lambda x: torch.zeros_like(x, device="cpu"))
    return replace_tensors(operator(*args, **kwargs), lambda y: torch.empty_like(y, device="meta"))


class Inference(PlainMode):
    """For the operators that a Python shape rule calls in its turn."""

    def __torch_dispatch__(self, operator: Operator, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return infer(operator, args, kwargs or {})
