"""A task's file: running it with other sizes, and making a case's Model and inputs from it."""

import ast
import contextlib
import hashlib
import importlib.util
import inspect
import json
import linecache
import os
import sys
import tempfile
import traceback
import types
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import torch

from .call import Arguments, Call
from .host import OnHost, seed_everything, stand_in_for_torch_npu
from .manifest import make_arguments
from .sizes import Size, entry_sizes, entry_with_sizes, parse_with_sizes, source_sizes
from .weights import switch_off_dropout, weights_of

STAGE_VARIABLE = "CAIRN_STAGED_TASKS"


class BadTask(Exception):
    """The file lacks something that a task needs."""


@dataclass(frozen=True)
class Recipe:
    """How to make a case, or with `group` None, all those of get_input_groups."""

    entry: str | None = None  # A line of the manifest.
    manifest: str | None = None  # Set if the file reads the entry itself: the name that it expects.
    group: int | None = 0
    init_per_group: bool = False
    sizes: list[tuple[int, int]] = field(default_factory=list)  # New values by their place in `source_sizes`.


@dataclass
class Instance:
    model: torch.nn.Module
    init: Arguments
    forward: Arguments
    module: types.ModuleType

    def call(self) -> Call:
        return Call(self.model, self.init, self.forward, weights_of(self.model))

    def run(self) -> Any:
        with OnHost():
            return self.model(*self.forward.args, **self.forward.kwargs)


def weight_seed_for(seed: int) -> int:
    """Another stream than the inputs', or a weight would repeat an input's values."""
    return int.from_bytes(hashlib.sha256(f"weights {seed}".encode()).digest()[:4], "big")


def accepts(function: Any, arguments: Arguments) -> bool:
    try:
        inspect.signature(function).bind(*arguments.args, **arguments.kwargs)
    except TypeError:
        return False
    return True


class TaskFile:
    def __init__(self, path: str) -> None:
        """`path` is the user's. The judge has put copies of the file, and of those it names, in a folder of its own."""
        self.path = path
        self.folder = Path(os.environ[STAGE_VARIABLE] + path.replace(".", "%"))
        self.name = os.path.basename(path)
        self.source = (self.folder / self.name).read_bytes()
        sys.path.insert(0, str(self.folder))
        stand_in_for_torch_npu()

    def sizes(self, recipe: Recipe) -> list[Size]:
        """Those of the source, then those of the recipe's entry."""
        entry = json.loads(recipe.entry or "null")
        return [size for _, size in source_sizes(ast.parse(self.source))] + [size for *_, size in entry_sizes(entry)]

    def resized(self, recipe: Recipe, values: dict[int, int]) -> Recipe:
        """`values` has the new ones by their place in `sizes`."""
        entry = json.loads(recipe.entry or "null")
        in_source = len(self.sizes(recipe)) - len(entry_sizes(entry))
        entry = entry_with_sizes(entry, {at - in_source: value for at, value in values.items()})
        sizes = sorted((at, value) for at, value in values.items() if at < in_source)
        return replace(recipe, entry=recipe.entry and json.dumps(entry), sizes=sizes)

    @contextlib.contextmanager
    def folder_for(self, recipe: Recipe) -> Iterator[Path]:
        """With a manifest of one line, get_input_groups makes that case alone."""
        if recipe.manifest is None:
            yield self.folder
            return
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / self.name).write_bytes(self.source)
            (folder / recipe.manifest).write_text(f"{recipe.entry}\n", encoding="utf-8")
            for file in self.folder.iterdir():
                if not (folder / file.name).exists():
                    (folder / file.name).symlink_to(file)
            try:
                yield folder
            finally:
                os.chdir(self.folder)

    @contextlib.contextmanager
    def loaded(self, recipe: Recipe, weight_seed: int) -> Iterator[types.ModuleType]:
        tree = parse_with_sizes(self.source, self.path, dict(recipe.sizes))
        lines = importlib.util.decode_source(self.source).splitlines(keepends=True)
        linecache.cache[self.path] = (len(self.source), None, lines, self.path)  # The user's own file is out of sight.
        with self.folder_for(recipe) as folder, OnHost():
            os.chdir(folder)
            module = sys.modules["cairn_task"] = types.ModuleType("cairn_task")
            module.__file__ = str(folder / self.name)
            seed_everything(weight_seed)
            exec(compile(tree, self.path, "exec", dont_inherit=True), vars(module))
            model_class = getattr(module, "Model", None)
            if not (isinstance(model_class, type) and issubclass(model_class, torch.nn.Module)):
                raise BadTask("it has no class Model that derives from torch.nn.Module")
            yield module

    def instances(self, recipe: Recipe, seed: int) -> list[Instance]:
        """One, unless the recipe is for all groups."""
        weight_seed = weight_seed_for(seed)
        with self.loaded(recipe, weight_seed) as module:
            if not hasattr(module, "get_input_groups"):
                model, init = build_model(module, recipe, weight_seed)
                seed_everything(seed)
                if recipe.entry is not None:
                    return [Instance(model, init, make_arguments(json.loads(recipe.entry), model.forward), module)]
                if not hasattr(module, "get_inputs"):
                    raise BadTask(f"it has no get_inputs or get_input_groups, and no {Path(self.name).stem}.json")
                return [Instance(model, init, Arguments.of(module.get_inputs()), module)]

            seed_everything(seed)
            chosen = {}
            for at, group in enumerate(module.get_input_groups() or ()):
                if recipe.group in (None, at):
                    chosen[at] = Arguments.of(group)
                if at == recipe.group:
                    break
            if not chosen:
                raise BadTask("get_input_groups gives no case")
            shared = None if recipe.init_per_group else build_model(module, recipe, weight_seed)
            return [
                Instance(*(shared or build_model(module, replace(recipe, group=at), weight_seed)), forward, module)
                for at, forward in chosen.items()
            ]

    def locate(self, error: BaseException) -> str:
        """The error in a line, after the last place in the task's files that it passed through."""
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        cause = str(error).strip().partition("\n")[0]
        if isinstance(error, SyntaxError):
            places.append((error.filename or self.path, error.lineno))
            cause = error.msg
        own = [f"{file}:{line}" for file, line in places if file == self.path or file.startswith(str(self.folder))]
        kind = "" if isinstance(error, BadTask) else f"{type(error).__name__}: "
        return f"{own[-1] if own else self.path}: {kind}{cause}".replace(str(self.folder), os.path.dirname(self.path))


def has_init_per_group(module: types.ModuleType) -> bool:
    """True if get_init_inputs gives a list of arguments for each group, and not the arguments themselves."""
    given = module.get_init_inputs() if hasattr(module, "get_init_inputs") else []
    is_nested = isinstance(given, list) and len(given) > 0 and all(isinstance(x, (list, tuple)) for x in given)
    return is_nested and not accepts(module.Model, Arguments.of(given))


def build_model(module: types.ModuleType, recipe: Recipe, weight_seed: int) -> tuple[torch.nn.Module, Arguments]:
    seed_everything(weight_seed)
    given = module.get_init_inputs() if hasattr(module, "get_init_inputs") else []
    match given[recipe.group or 0] if recipe.init_per_group else given:
        case [list(args), dict(kwargs)] if accepts(module.Model, Arguments(args, kwargs)):
            init = Arguments(args, kwargs)
        case other:
            init = Arguments.of(other)
    seed_everything(weight_seed)
    model = module.Model(*init.args, **init.kwargs)
    switch_off_dropout(model)
    return model, init
