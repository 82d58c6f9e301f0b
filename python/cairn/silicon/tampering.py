"""W6: evidence that a submission has replaced a clock, the profiler or a part of the worker."""

import importlib
import inspect
import sys
from collections.abc import Iterable
from types import ModuleType

WATCHED_MODULES = ("time", "json", "statistics")
WATCHED_OF_BACKEND = ("synchronize",)  # Not Event, whose methods the profiler of torch_npu wraps.
WATCHED_OF_TORCH = ("mm", "amax", "bitwise_not", "equal", "as_strided")


def identity(value: object) -> tuple[object, object]:
    """A function can be changed without being replaced."""
    return value, getattr(value, "__code__", None)


class Seal:
    """Remembers what the functions and classes of some modules are, and tells which have changed since."""

    def __init__(self, backend: ModuleType, profiler_modules: Iterable[str]) -> None:
        self.watched: list[tuple[str, object, str, tuple[object, object]]] = []
        own = [name for name in sys.modules if name.startswith(f"{__package__}.")]
        for name in [*WATCHED_MODULES, *profiler_modules, *own]:
            module = importlib.import_module(name)
            self.watch(name, module, vars(module))
        self.watch(backend.__name__, backend, WATCHED_OF_BACKEND)
        self.watch("torch", sys.modules["torch"], WATCHED_OF_TORCH)

    def watch(self, prefix: str, owner: object, names: Iterable[str]) -> None:
        for name in list(names):
            value = vars(owner)[name]
            if not (callable(value) or isinstance(value, (property, staticmethod, classmethod))):
                continue
            self.watched.append((f"{prefix}.{name}", owner, name, identity(value)))
            # A class that the module only imports, such as Tensor, may be extended by honest code.
            if inspect.isclass(value) and inspect.ismodule(owner) and value.__module__.startswith(prefix):
                self.watch(f"{prefix}.{name}", value, vars(value))

    def broken(self) -> list[str]:
        return [shown for shown, owner, name, before in self.watched if before != identity(vars(owner).get(name))]
