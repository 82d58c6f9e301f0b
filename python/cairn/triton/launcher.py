"""`@triton.jit`: binds a launch's arguments, compiles each specialisation once, and launches it."""

import functools
import operator
import sys
from collections.abc import Callable, Hashable, Iterable
from types import SimpleNamespace
from typing import Any, NoReturn

from . import device
from .arguments import MockTensor, Parameter, Specialisation
from .builder import Options
from .compiler import Program, compile_kernel
from .errors import CompilationError, Finding, MLIRCompilationError, NotSupported, Place
from .options import GPU_OPTIONS, read_options
from .source import Source
from .values import plain

_OUR_PACKAGES = (__package__, "triton.runtime")


def _users_place() -> Place:
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") in _OUR_PACKAGES:
        frame = frame.f_back
    return Place(frame.f_code.co_filename, frame.f_lineno)


def grid_sizes(grid: Any, values: dict[str, Any]) -> tuple[int, ...]:
    given = grid(values) if callable(grid) else grid
    try:
        sizes = tuple(map(operator.index, given))
    except TypeError:
        sizes = ()
    if not 1 <= len(sizes) <= 3 or not all(0 <= size < 1 << 63 for size in sizes):
        raise TypeError(f"a grid is a tuple of one to three integers, none negative, not {given!r}")
    return sizes + (1,) * (3 - len(sizes))


class KernelInterface:
    """What `kernel[grid](...)` can be written on."""

    fn: Any
    arg_names: list[str]

    def __class_getitem__(cls, item: Any) -> type:
        return cls

    def __getitem__(self, grid: Any) -> Callable[..., Any]:
        return functools.partial(self.run, grid=grid, warmup=False)

    def run(self, /, *args: Any, grid: Any, warmup: bool, **kwargs: Any) -> Any:
        """With `_trial=True`, it gives the modelled microseconds of a launch that leaves no trace."""
        raise NotImplementedError

    def warmup(self, /, *args: Any, grid: Any, **kwargs: Any) -> Any:
        return self.run(*map(MockTensor.wrap_dtype, args), grid=grid, warmup=True, **kwargs)


class _Listings(dict[str, str]):
    def __missing__(self, name: str) -> NoReturn:
        raise NotSupported(f"a kernel's asm[{name!r}]")


class CompiledKernel:
    n_regs = n_spills = 0

    def __init__(self, function: "JITFunction", program: Program, options: Options) -> None:
        self.name = function.__name__
        self.asm = _Listings(tile=program.text)
        self._function = function
        self._options = options
        self._globals_read = program.globals_read
        self._unreported = program.warnings
        self._loaded = device.load(program.text)
        self.metadata = SimpleNamespace(name=self.name, shared=1, ub_bytes=self._loaded.ub_bytes, **vars(options))

    def __getitem__(self, grid: Any) -> Callable[..., None]:
        """Launches this specialisation. The arguments may leave out those that are tl.constexpr."""

        def launch(*args: Any, stream: Any = None) -> None:
            names = self._function.arg_names
            if len(args) != len(names):
                names = [parameter.name for parameter in self._function.params if not parameter.is_constexpr]
            given = {**self._function.constants_of[self], **dict(zip(names, args, strict=True))}
            self._function.run(grid=grid, warmup=False, **{**vars(self._options), **given})

        return launch

    def _init_handles(self) -> None:
        """It is loaded already."""

    def check(self) -> None:
        if self._loaded.refusal:
            raise MLIRCompilationError(self._loaded.refusal)

    def launch(self, grid: tuple[int, ...], words: list[int], is_trial: bool) -> float:
        for scope, name, value in self._globals_read:
            if scope.get(name) is not value and plain(scope.get(name)) != plain(value):
                raise RuntimeError(f"the global {name} has changed since {self.name} was compiled with {value}")
        while self._unreported and not is_trial:
            device.report_finding(self._unreported.pop(0), self.name)
        try:
            return device.launch(self._loaded.handle, grid, words, _users_place(), is_trial)
        except RuntimeError as error:
            if self._loaded.refusal:
                raise MLIRCompilationError(self._loaded.refusal) from None
            raise error from None


class JITFunction(Source, KernelInterface):
    def __init__(
        self,
        fn: Callable[..., Any],
        version: Any = None,
        do_not_specialize: Iterable[int | str] | None = None,
        do_not_specialize_on_alignment: Iterable[int | str] | None = None,
        debug: bool | None = None,
        noinline: bool | None = None,
        repr: Any = None,
        launch_metadata: Any = None,
    ) -> None:
        super().__init__(fn)
        self.debug = bool(debug)
        self.noinline = noinline
        self.do_not_specialize = set(do_not_specialize or ())
        self.params = [
            Parameter(number, declared, not self.do_not_specialize.isdisjoint((number, declared.name)))
            for number, declared in enumerate(self.signature.parameters.values())
        ]
        self.constexprs = [parameter.num for parameter in self.params if parameter.is_constexpr]
        self.pre_run_hooks: list[Callable[..., None]] = []
        self.constants_of: dict[CompiledKernel, dict[str, Any]] = {}
        self._defaults = {parameter.name: parameter.default for parameter in self.params if parameter.has_default}
        self._kernels: dict[Hashable, CompiledKernel] = {}
        self._warned_places: set[Place] = set()

    def __repr__(self) -> str:
        return f"JITFunction({self.__module__}:{self.__qualname__})"

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise RuntimeError(f"{self.__name__} is a @triton.jit function: launch it as {self.__name__}[grid](...)")

    def add_pre_run_hook(self, hook: Callable[..., None]) -> None:
        self.pre_run_hooks.append(hook)

    def run(self, /, *args: Any, grid: Any, warmup: bool, _trial: bool = False, **kwargs: Any) -> Any:
        for hook in () if _trial else self.pre_run_hooks:
            hook(*args, **kwargs)
        values, given_options = self._bind(args, kwargs)
        try:
            options = read_options(self.__name__, given_options, self.debug)
            arguments = Specialisation(self.params, values)
            key = (options, *arguments.key)
            kernel = self._kernels.get(key) or self._compile(key, arguments, options)
        except NotSupported as lack:
            device.report_lack(lack)
            raise NotSupported(lack.name, lack.place) from None
        except CompilationError as error:
            if error.finding:
                device.report_finding(error.finding, self.__name__)
            raise error.with_traceback(None) from error.__cause__
        if warmup:
            kernel.check()
            return kernel

        if arguments.host_tensor:
            raise ValueError(f"the argument {arguments.host_tensor} of {self.__name__} is not on the npu: call .npu()")
        if not _trial and (leftovers := GPU_OPTIONS.intersection(given_options)):
            self._warn_of(leftovers)
        time_us = kernel.launch(grid_sizes(grid, values), arguments.words, _trial)
        return time_us if _trial else kernel

    def _bind(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """The value of each parameter, and the other keywords."""
        if len(args) > len(self.params):
            raise TypeError(f"{self.__name__} takes {len(self.params)} arguments, but {len(args)} were given")
        values = dict(zip(self.arg_names, args, strict=False))
        options: dict[str, Any] = {}
        for name, value in kwargs.items():
            if name in values:
                raise TypeError(f"{self.__name__} got two values for the argument {name}")
            (values if name in self.signature.parameters else options)[name] = value
        values = {**self._defaults, **values}
        if len(values) < len(self.params):
            missing = ", ".join(name for name in self.arg_names if name not in values)
            raise TypeError(f"{self.__name__} is missing the arguments {missing}")
        return values, options

    def _compile(self, key: Hashable, arguments: Specialisation, options: Options) -> CompiledKernel:
        kernel = self._kernels[key] = CompiledKernel(self, compile_kernel(self, arguments.models, options), options)
        self.constants_of[kernel] = {
            each.name: arguments.models[each.name] for each in self.params if each.is_constexpr
        }
        return kernel

    def _warn_of(self, gpu_options: frozenset[str]) -> None:
        place = _users_place()
        if place not in self._warned_places:
            self._warned_places.add(place)
            message = f"these options are for GPUs, and do nothing on Ascend: {', '.join(sorted(gpu_options))}"
            device.report_finding(Finding("gpu-leftover", "warning", place, message, "Remove them."), self.__name__)


def jit(fn: Callable[..., Any] | None = None, **settings: Any) -> Any:
    return functools.partial(JITFunction, **settings) if fn is None else JITFunction(fn, **settings)


class Wrapper(KernelInterface):
    """A decorator around a kernel."""

    def __init__(self, fn: Any) -> None:
        if not isinstance(fn, KernelInterface):
            raise TypeError(f"{fn!r} is not a kernel: put @triton.jit under this decorator")
        self.fn = fn
        self.arg_names = fn.arg_names
        while not isinstance(fn, JITFunction):
            fn = fn.fn
        self.jit_function = fn
        self.base_fn = fn.fn
        self.__name__ = fn.__name__

    def run(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.fn.run(*args, **kwargs)

    def named(self, args: tuple[Any, ...]) -> dict[str, Any]:
        return dict(zip(self.arg_names, args, strict=False))


class Heuristics(Wrapper):
    def __init__(self, fn: Any, arg_names: Any, values: dict[str, Callable[[dict[str, Any]], Any]]) -> None:
        super().__init__(fn)
        self.values = values

    def run(self, /, *args: Any, **kwargs: Any) -> Any:
        for name, choose in self.values.items():
            kwargs[name] = choose({**self.named(args), **kwargs})
        return self.fn.run(*args, **kwargs)


def heuristics(values: dict[str, Callable[[dict[str, Any]], Any]]) -> Callable[[Any], Heuristics]:
    return lambda fn: Heuristics(fn, None, values)
