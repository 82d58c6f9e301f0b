"""Makes `@triton.jit` functions from the text of an expression in x and y."""

import itertools
import linecache

import triton
import triton.language as tl
from triton.language.extra.cann import extension, libdevice

_numbers = itertools.count()


def define(text, **names):
    """The function `f` that `text` defines, as if it were in a file."""
    file = f"<generated {next(_numbers)}>"
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    scope = {"tl": tl, "libdevice": libdevice, "extension": extension, **names}
    exec(compile(text, file, "exec"), scope)
    return triton.jit(scope["f"])


def function_of(expression, **names):
    function = define(f"def f(x, y=None):\n    return {expression}\n", **names)
    function.__name__ = expression[:40]
    return function
