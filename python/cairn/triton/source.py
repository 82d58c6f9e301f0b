"""A `@triton.jit` function as the compiler reads it."""

import ast
import contextlib
import functools
import inspect
import linecache
import warnings
from collections.abc import Callable
from typing import Any


@functools.lru_cache(maxsize=32)
def _definitions(text: str) -> dict[int, ast.FunctionDef]:
    """A file's functions, by the line of their first decorator."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Python gave them when it read the file.
        tree = ast.parse(text)
    found = {}
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef):
            found[node.decorator_list[0].lineno if node.decorator_list else node.lineno] = node
        pending += (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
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
        tree = _definitions("".join(self._lines)).get(self.first_line)
        if tree is None:
            raise ValueError(f"{self.file}:{self.first_line}: @triton.jit finds no `def {self.__name__}` here")
        return tree

    @property
    def src(self) -> str:
        return inspect.cleandoc("\n" + "".join(self._lines[self.tree.lineno - 1 : self.tree.end_lineno])) + "\n"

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
