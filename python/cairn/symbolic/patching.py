"""Puts decompositions in the place of PyTorch's functions, and symbolic forms in that of Python's own."""

import contextlib
import functools
import math
import types
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch

from .recording import current, is_recording
from .registry import OPERATORS, Pieces
from .sequences import Numbers, is_list, length, product, span
from .symbols import Condition, Number, Symbol, Value, call, concrete, is_constant, larger, pinned, settled, smaller
from .tensor import ORIGINALS, Tensor, invoke

NAMESPACES = {"": torch, "F.": torch.nn.functional, "linalg.": torch.linalg, "special.": torch.special}
NAMESPACES |= {"fft.": torch.fft, "grad.": torch.nn.grad}
ANY_TENSOR = torch.empty(0)
MISSING = object()


def invoking(key: str, original: Callable[..., Any]) -> Callable[..., Any]:
    def either(*args: Any, **kwargs: Any) -> Any:
        return invoke(key, args, kwargs) if is_recording() else original(*args, **kwargs)

    ORIGINALS[id(either)] = key  # A compiled function finds itself by name when it defers to a stand-in.
    return either


@functools.cache
def torch_replacements() -> list[tuple[Any, str, Any]]:
    """Also for the operators that have no decomposition, so that the refusal names them."""
    replacements = []
    compiled = set(dir(torch._C._VariableFunctions))
    for prefix, module in NAMESPACES.items():
        for name, original in vars(module).items():
            is_function = isinstance(original, (types.FunctionType, types.BuiltinFunctionType))
            home = getattr(original, "__module__", None) or ""
            is_operator = name in compiled if module is torch else home.startswith(("torch._C", module.__name__))
            is_operator = is_function and is_operator and "torch_function" not in name and not name.startswith("_")
            key = prefix + name
            if module is torch.nn.functional and isinstance(original, types.FunctionType):
                is_operator = False  # Its own code is traced.
            if key.removesuffix("_") in OPERATORS or is_operator:
                ORIGINALS.setdefault(id(original), key)
                replacements.append((module, name, invoking(key, original)))
    for module, home in ((torch._VF, torch._C._VariableFunctions), (torch._C._nn, torch._C._nn)):  # What layers call.
        for name in dir(home):
            if not name.startswith("__") and isinstance(original := getattr(home, name), types.BuiltinFunctionType):
                replacements.append((module, name, invoking(ORIGINALS.get(id(original), f"aten.{name}"), original)))
    overrides = ("has_torch_function", "has_torch_function_unary", "has_torch_function_variadic")
    return replacements + [(torch.nn.functional, name, lambda *_: False) for name in overrides]


def predicate(name: str, function: Callable[[float], bool], *worth_trying: float) -> Callable[[Value], Value]:
    def test(x: Value) -> Value:
        if is_constant(x):
            return function(concrete(x))
        current().landmarks += [(x.text, value) for value in worth_trying]
        return Condition(f"{name}({x.text})", function(x.value))

    return test


def math_replacements() -> list[tuple[Any, str, Any]]:
    plain = types.SimpleNamespace(**vars(math))
    is_infinite, is_nan = (
        predicate("isinf", plain.isinf, math.inf, -math.inf),
        predicate("isnan", plain.isnan, math.nan),
    )

    def log(x: Value, base: Value = None) -> Value:
        return call("log", plain.log, x) if base is None else log(x) / log(base)

    symbolic: dict[str, Callable[..., Any]] = {
        "sqrt": lambda x: call("sqrt", plain.sqrt, x),
        "exp": lambda x: call("exp", plain.exp, x),
        "log": log,
        "log2": lambda x: log(x, 2),
        "log10": lambda x: log(x, 10),
        "pow": lambda x, y: Float(x) ** y,
        "fabs": lambda x: abs(Float(x)),
        "isinf": is_infinite,
        "isnan": is_nan,
        "isfinite": lambda x: not is_infinite(x) and not is_nan(x),
    }

    def for_symbols(name: str) -> Callable[..., Any]:
        return lambda *args: (symbolic[name] if any(isinstance(x, Symbol) for x in args) else vars(plain)[name])(*args)

    def prod(members: Any, start: Value = 1) -> Value:
        return start * product(members) if isinstance(members, Numbers) else plain.prod(members, start=start)

    return [(math, "prod", prod), *((math, name, for_symbols(name)) for name in symbolic)]


class Shadow(type):
    """Stands for a built-in type, but lets a stand-in through."""

    real: type
    convert: Callable[..., Any]

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        args = tuple(map(settled, args))
        result = cls.convert(*args) if any(isinstance(x, Symbol) for x in args) and not kwargs else None
        return cls.real(*args, **kwargs) if result is None else result

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(example_of(instance), cls.real)

    def __getitem__(cls, parameters: object) -> type:
        return cls

    def __getattr__(cls, name: str) -> Any:
        return getattr(cls.real, name)


def shadow(real: type, convert: Callable[..., Any]) -> Any:
    """`convert` is called if an argument is symbolic, and may give None to leave it to the real type."""
    return Shadow(real.__name__, (), {"real": real, "convert": staticmethod(convert)})


def number_as(kind: type) -> Callable[..., Value]:
    def convert(x: Value, *rest: Value) -> Value:
        if not isinstance(x, Number):
            return kind(pinned(x), *rest)
        return x if type(x.value) is kind else call(kind.__name__, kind, x)

    return convert


def list_as(kind: type) -> Callable[[Value], Value]:
    return lambda x: x.as_type(kind) if isinstance(x, Numbers) else None


def symbolic_range(*bounds: Value) -> Value:
    return span(*(0, *bounds)[-2:]) if len(bounds) < 3 else None


def example_of(value: Any) -> Any:
    if isinstance(value, Tensor):
        return ANY_TENSOR
    return value.value if isinstance(value, Symbol) else () if isinstance(value, Pieces) else value


def extreme(real: Callable[..., Any], symbolic: Callable[[Value, Value], Value]) -> Callable[..., Any]:
    def function(*args: Any, **kwargs: Any) -> Any:
        members = list(args[0]) if len(args) == 1 else args
        if kwargs or not any(isinstance(x, Number) for x in members):
            return real(members, **kwargs)
        return functools.reduce(symbolic, members)

    return function


def symbolic_len(value: Any) -> Value:
    if isinstance(value, Tensor):
        return value.size(0)
    return length(value) if is_list(value) else settled(value.length) if isinstance(value, Pieces) else len(value)


Float = shadow(float, number_as(float))
TYPES = {float: Float, int: shadow(int, number_as(int)), range: shadow(range, symbolic_range)}
TYPES |= {kind: shadow(kind, list_as(kind)) for kind in (list, tuple)}


def symbolic_type(*args: Any) -> Any:
    found = type(*map(example_of, args))
    return TYPES.get(found, found)


BUILTINS: dict[str, Any] = {real.__name__: stand_in for real, stand_in in TYPES.items()} | {
    "len": symbolic_len,
    "min": extreme(min, smaller),
    "max": extreme(max, larger),
    "isinstance": lambda value, kinds: isinstance(example_of(value), kinds),
    "type": symbolic_type,
    "getattr": lambda owner, name, *default: getattr(owner, pinned(name), *default),
    "print": lambda *_, **__: None,
}


@contextlib.contextmanager
def replacing(replacements: Sequence[tuple[Any, str, Any]]) -> Iterator[None]:
    before = [(vars(owner), name, vars(owner).get(name, MISSING)) for owner, name, _ in replacements]
    for owner, name, value in replacements:
        vars(owner)[name] = value
    try:
        yield
    finally:
        for names, name, value in reversed(before):
            if value is MISSING:
                del names[name]
            else:
                names[name] = value


@contextlib.contextmanager
def patched(own_modules: Sequence[types.ModuleType]) -> Iterator[None]:
    """`own_modules` are the reference's. They may have imported a function by its name."""
    libraries = torch_replacements() + math_replacements()
    by_original = {id(getattr(owner, name)): value for owner, name, value in libraries if "torch_function" not in name}
    own: list[tuple[Any, str, Any]] = []
    for module in own_modules:
        names = vars(module)
        own += [(module, name, by_original[id(value)]) for name, value in names.items() if id(value) in by_original]
        own += [(module, name, value) for name, value in BUILTINS.items() if name not in names]
    own += [(torch.nn.functional, name, value) for name, value in BUILTINS.items()]
    with replacing(libraries + own):
        yield
