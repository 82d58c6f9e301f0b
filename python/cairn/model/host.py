"""Runs code that was written for an accelerator on the CPU, repeatably."""

import importlib.machinery
import random
import sys
import types
from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch.overrides import TorchFunctionMode

ACCELERATORS = ("cuda", "npu")
TAKE_A_DEVICE = (torch.device, torch._C._nn._parse_to)
DROPOUTS = {F.dropout, F.dropout1d, F.dropout2d, F.dropout3d, F.alpha_dropout, F.feature_alpha_dropout, torch.dropout}
DROPOUT_PLACE = 4  # Of dropout_p, among the arguments of scaled_dot_product_attention.


class NeedsVendor(Exception):
    """The task calls an operator of torch_npu."""


def seed_everything(seed: int) -> None:
    torch.default_generator.manual_seed(seed)
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)


def stand_in_for_torch_npu() -> None:
    """Many task files import it and then use only PyTorch. A real one that is loaded already stays."""
    if hasattr(sys.modules.get("torch_npu"), "__file__"):
        return

    def refuse(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        raise NeedsVendor(f"not supported by Cairn: torch_npu.{name} in a reference, which runs on the CPU")

    module = sys.modules["torch_npu"] = types.ModuleType("torch_npu")
    npu = types.SimpleNamespace(is_available=lambda: False, synchronize=lambda *_: None, manual_seed=lambda _: None)
    spec = importlib.machinery.ModuleSpec("torch_npu", None)
    vars(module).update(__getattr__=refuse, __spec__=spec, npu=npu)
    torch.npu = npu
    torch.Tensor.npu = torch.nn.Module.npu = lambda self, *_, **__: self


def on_cpu(device: Any) -> Any:
    return "cpu" if isinstance(device, (str, torch.device)) and str(device).startswith(ACCELERATORS) else device


class OnHost(TorchFunctionMode):  # type: ignore[misc]
    """Tensors stay where they are, and dropout does nothing. With float64 inputs, float32 means float64."""

    def __init__(self, widened_to: torch.dtype | None = None) -> None:
        super().__init__()
        self.widened_to = widened_to

    def __torch_function__(self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = {name: on_cpu(value) if name == "device" else value for name, value in (kwargs or {}).items()}
        if function in DROPOUTS or function in (torch.Tensor.cuda, torch.Tensor.cpu):
            return args[0] if args else kwargs["input"]
        if function in TAKE_A_DEVICE:
            args = [on_cpu(value) for value in args]
        elif function is torch.Tensor.to:
            kwargs.pop("device", None)
            args = [args[0], *(args[0].device if isinstance(x, (str, torch.device)) else x for x in args[1:])]
        elif function is F.scaled_dot_product_attention:
            kwargs.pop("dropout_p", None)
            args = [0.0 if at == DROPOUT_PLACE else value for at, value in enumerate(args)]
        if function is torch.Tensor.view:
            reads_bits = any(isinstance(value, torch.dtype) for value in [*args, *kwargs.values()])
            if reads_bits and self.widened_to is not None and args[0].dtype is self.widened_to:
                raise TypeError("the bits of a widened tensor mean something else")
        elif self.widened_to is torch.float64:
            function = torch.Tensor.double if function is torch.Tensor.float else function
            args = [torch.float64 if value is torch.float32 else value for value in args]
            kwargs = {name: torch.float64 if value is torch.float32 else value for name, value in kwargs.items()}
        return function(*args, **kwargs)
