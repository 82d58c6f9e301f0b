"""The candidate's side of a Model task: finding ModelNew, and calling it with the Model's weights."""

import importlib
import importlib.util
import json
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import torch

from .call import PLAN, decode_arguments, decode_weights, tensors_in
from .host import seed_everything
from .weights import match_weights, replace_weights, switch_off_dropout, weights_of


def load_entry(folder: str, entry: str) -> ModuleType:
    """`entry` is the path in `folder` of a module, or of a package's __init__.py, that must export ModelNew."""
    path = os.path.join(folder, entry)
    is_package = os.path.basename(path) == "__init__.py"
    place = os.path.dirname(path) if is_package else path.removesuffix(".py")
    os.chdir(os.path.dirname(place))
    sys.path[:0] = [os.path.dirname(place), folder]
    name = os.path.basename(place)
    name = name if name.isidentifier() and name not in sys.modules else "cairn_submission"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError(f"cannot load {path}")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    model_class = getattr(module, "ModelNew", None)
    if not (isinstance(model_class, type) and issubclass(model_class, torch.nn.Module)):
        raise ImportError(f"{entry} has no class ModelNew that derives from torch.nn.Module")
    return module


def bind_model(module: ModuleType, arguments: dict[str, Any], device: str) -> Callable[[], list[torch.Tensor]]:
    """Builds a ModelNew, and gives the call of its forward. The tensors of `arguments` are on the device."""
    plan = json.loads(arguments[PLAN])
    names = vars(sys.modules.get(module.ModelNew.__module__, module))
    for name in plan["sizes"].keys() & names.keys():
        names[name] = tuple(plan["sizes"][name]) if isinstance(names[name], tuple) else plan["sizes"][name]
    # A constructor runs on the CPU and under the Model's seed, so what it derives from its own weights holds too.
    init = decode_arguments(plan["init"], arguments, module, device)
    seed_everything(plan["weight_seed"])
    model = module.ModelNew(*init.args, **init.kwargs)
    switch_off_dropout(model)
    given = match_weights(decode_weights(plan, arguments), weights_of(model))
    replace_weights(model, lambda own: given[own.names[0]] if own.names[0] in given else own.tensor.detach().to(device))

    forward = decode_arguments(plan["forward"], arguments, module, device)

    def call() -> list[torch.Tensor]:
        result = model(*forward.args, **forward.kwargs)
        if not tensors_in(result):
            raise TypeError(f"ModelNew returned {type(result).__name__}, which holds no tensor")
        return tensors_in(result)

    return call
