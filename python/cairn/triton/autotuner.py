"""`@triton.autotune`: picks the configuration with the least modelled time, from one trial launch of each."""

import functools
import math
import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from . import tilings
from .arguments import MockTensor, TensorDescriptor
from .errors import CompileTimeAssertionFailure, MLIRCompilationError
from .launcher import Wrapper

_GPU_DEFAULTS = {"num_warps": 4, "num_ctas": 1, "num_stages": 3, "maxnreg": None}


class Config:
    def __init__(
        self,
        kwargs: dict[str, Any],
        num_warps: int | None = 4,
        num_stages: int | None = 3,
        num_ctas: int | None = 1,
        maxnreg: int | None = None,
        pre_hook: Callable[[dict[str, Any]], None] | None = None,
        **options: Any,
    ) -> None:
        self.kwargs = kwargs
        self.num_warps, self.num_stages, self.num_ctas, self.maxnreg = num_warps, num_stages, num_ctas, maxnreg
        self.pre_hook = pre_hook
        self._options = options

    def all_kwargs(self) -> dict[str, Any]:
        options = {**{name: getattr(self, name) for name in _GPU_DEFAULTS}, **self._options}
        return {**self.kwargs, **{name: value for name, value in options.items() if value is not None}}

    def __str__(self) -> str:
        return ", ".join(f"{name}: {value}" for name, value in self.all_kwargs().items())

    def __hash__(self) -> int:
        return hash(str(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Config) and (self.all_kwargs(), self.pre_hook) == (other.all_kwargs(), other.pre_hook)


class Autotuner(Wrapper):
    """A trial leaves memory as it was, so `restore_value` and the hooks around each trial have nothing to do."""

    def __init__(
        self,
        fn: Any,
        arg_names: Any,
        configs: Sequence[Config],
        key: Iterable[str] | dict[str, str],
        reset_to_zero: Iterable[str] | None = None,
        restore_value: Iterable[str] | None = None,
        pre_hook: Callable[..., None] | None = None,
        post_hook: Callable[..., None] | None = None,
        prune_configs_by: dict[str, Any] | None = None,
        warmup: Any = None,
        rep: Any = None,
        use_cuda_graph: Any = False,
        do_bench: Any = None,
        cache_results: Any = False,
        generates_configs: bool = False,
    ) -> None:
        super().__init__(fn)
        self.configs = list(configs or ([] if generates_configs else [Config({})]))
        self.keys = list(key.values() if isinstance(key, dict) else key)
        self.reset_to_zero = list(reset_to_zero or ())
        self.pre_hook = pre_hook
        self.cache: dict[Hashable, Config] = {}
        self.configs_timings: dict[Config, float] = {}  # Modelled milliseconds; infinite if it is refused or faults.
        self.best_config: Config | None = None
        self._pruning = prune_configs_by or {}
        self._generates_configs = generates_configs

    def run(self, /, *args: Any, **kwargs: Any) -> Any:
        given = {name: value for name, value in {**self.named(args), **kwargs}.items() if name in self.arg_names}
        dtypes = [str(value.dtype) for value in given.values() if hasattr(value, "dtype")]
        key = (*(given[name] for name in self.keys if name in given), *dtypes)
        if key not in self.cache:
            self.cache[key] = self._choose(args, kwargs)
        config = self.best_config = self.cache[key]
        if config.pre_hook:
            config.pre_hook({**self.named(args), **kwargs, **config.all_kwargs()})
        return self.fn.run(*args, **self._with(config, kwargs))

    def warmup(self, /, *args: Any, **kwargs: Any) -> list[Any]:
        args = tuple(map(MockTensor.wrap_dtype, args))
        return [self.fn.warmup(*args, **self._with(config, kwargs)) for config in self._candidates(args, kwargs)]

    def _with(self, config: Config, kwargs: dict[str, Any]) -> dict[str, Any]:
        """Options for GPUs that the user left at their defaults are dropped, and so get no warning."""
        if twice := kwargs.keys() & config.kwargs.keys():
            raise ValueError(f"{', '.join(sorted(twice))} is both tuned and given to {self.__name__}")
        settings = config.all_kwargs().items()
        chosen = {
            name: value
            for name, value in settings
            if name in self.arg_names or (name, value) not in _GPU_DEFAULTS.items()
        }
        return {**chosen, **kwargs}

    def _candidates(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Config]:
        named, configs = self.named(args), self.configs
        if self._generates_configs:
            given = {**named, **kwargs}
            sizes = [given[name] for name in self.keys if isinstance(given.get(name), int)]
            fits = functools.partial(self._compiles, args, kwargs)
            configs = [*map(Config, tilings.propose(self.fn, self.jit_function, given, sizes, fits)), *configs]
        if len(configs) <= 1:
            return configs or [Config({})]
        keep = self._pruning.get("top_k", 1.0)
        keep = int(len(configs) * keep) if isinstance(keep, float) else keep
        if prune := self._pruning.get("early_config_prune"):
            configs = list(prune(configs, named, **kwargs))
        if (estimate := self._pruning.get("perf_model")) and len(configs) > keep:
            configs = sorted(configs, key=lambda config: estimate(**named, **kwargs, **config.all_kwargs()))[:keep]
        if not configs:
            raise ValueError(f"prune_configs_by leaves {self.__name__} no configuration")
        return configs

    def _compiles(self, args: tuple[Any, ...], kwargs: dict[str, Any], settings: dict[str, int]) -> bool:
        try:
            self.fn.run(*args, **{**kwargs, **settings, "warmup": True, "_trial": True})
        except (CompileTimeAssertionFailure, MLIRCompilationError):
            return False
        return True

    def _choose(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Config:
        """If every trial fails, it is the first configuration, whose real launch then says why."""
        configs = self._candidates(args, kwargs)
        if len(configs) == 1:
            return configs[0]
        self.configs_timings = {config: self._try(config, args, kwargs) / 1000 for config in configs}
        best = min(configs, key=self.configs_timings.__getitem__)
        if os.environ.get("TRITON_PRINT_AUTOTUNING") == "1":
            print(f"Triton autotuning for function {self.__name__}, by modelled time; best config selected: {best};")

        values = {**self.named(args), **kwargs, **best.all_kwargs()}
        if self.pre_hook:
            self.pre_hook(values, reset_only=True)
        for name in () if self.pre_hook else self.reset_to_zero:
            values[name].zero_()
        return best

    def _try(self, config: Config, args: tuple[Any, ...], kwargs: dict[str, Any]) -> float:
        values = {**self.named(args), **kwargs, **config.all_kwargs()}
        if config.pre_hook and any(isinstance(value, TensorDescriptor) for value in values.values()):
            # It sets their blocks. Other hooks prepare memory, which would take the device's time.
            config.pre_hook(values)
        settings = {**self._with(config, kwargs), "warmup": False, "_trial": True}
        try:
            return float(self.fn.run(*args, **settings))
        except (CompileTimeAssertionFailure, MLIRCompilationError, RuntimeError):
            return math.inf


def autotune(
    configs: Sequence[Config], key: Any, prune_configs_by: Any = None, *settings: Any, **named: Any
) -> Callable[[Any], Autotuner]:
    named = {**dict(zip(("reset_to_zero", "restore_value", "pre_hook", "post_hook"), settings, strict=False)), **named}
    return lambda fn: Autotuner(fn, None, configs, key, prune_configs_by=prune_configs_by, **named)


def autotune_tiling(
    configs: Sequence[Config], key: Any, *settings: Any, auto_prof_dir: Any = None, hints: Any = None, **named: Any
) -> Callable[[Any], Autotuner]:
    """Ascend's own `autotune`, which also makes configurations for the block sizes that a launch leaves out."""
    generates_configs = not configs or bool((hints or {}).get("auto_gen_config"))
    return autotune(configs, key, *settings, generates_configs=generates_configs, **named)
