"""A `@triton.jit` function as the compiler reads it."""

import ast
import contextlib
import functools
import inspect
import linecache
import sys
import warnings
from collections.abc import Callable
from typing import Any


@functools.lru_cache(maxsize=32)
def _statements(text: str) -> list[ast.AST]:
    """All of a file's, at any depth."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Python gave them when it read the file.
        found: list[ast.AST] = [ast.parse(text)]
    for node in found:
        found.extend(child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    return found


class Source:
    def __init__(self, fn: Callable[..., Any]) -> None:
        self._function = inspect.unwrap(fn)
        if not inspect.isfunction(self._function):
            raise TypeError(f"@triton.jit needs a function, not {fn!r}")
        self.fn = fn
        self.file = self._function.__code__.co_filename
        self.first_line = self._function.__code__.co_firstlineno
        linecache.checkcache(self.file)
        self._lines = linecache.getlines(self.file, self._function.__globals__)  # Now, since the file may be temporary.
        if not self._lines:
            raise ValueError(f"@triton.jit needs the source of {fn.__name__}: define it in a Python file")
        self.signature = inspect.signature(fn)
        self.arg_names = list(self.signature.parameters)
        self.__globals__: dict[str, Any] = self._function.__globals__
        self.__name__, self.__qualname__ = fn.__name__, fn.__qualname__
        self.__module__, self.__doc__ = fn.__module__, fn.__doc__

    @functools.cached_property
    def tree(self) -> ast.FunctionDef:
        for node in _statements("".join(self._lines)):
            if isinstance(node, ast.FunctionDef):
                lines = [node.lineno, *(decorator.lineno for decorator in node.decorator_list)]
                if min(lines) == self.first_line:
                    return node
        raise ValueError(f"{self.file}:{self.first_line}: @triton.jit finds no `def {self.__name__}` here")

    @property
    def src(self) -> str:
        return inspect.cleandoc("\n" + "".join(self._lines[self.tree.lineno - 1 : self.tree.end_lineno])) + "\n"

    def declares_constant(self, name: str) -> bool:
        """True if its module has `name: tl.constexpr = ...`, which release 3.2 takes for a constant."""
        annotations = self.__globals__.get("__annotations__")
        if annotations is None and (module := sys.modules.get(self.__module__)):
            annotations = getattr(module, "__annotations__", None)  # From Python 3.14, they are made on demand.
        return "constexpr" in str((annotations or {}).get(name))

    def enclosing_names(self) -> dict[str, Any]:
        """What it captures from the functions around it."""
        names = {}
        for name, cell in zip(self._function.__code__.co_freevars, self._function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # Not yet assigned.
                names[name] = cell.cell_contents
        return names


class ConstexprFunction:
    """Plain Python that a kernel may call with compile-time values."""

    def __init__(self, fn: Callable[..., Any]) -> None:
        self.fn = fn
        functools.update_wrapper(self, fn)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.fn(*arguments, **keywords)
