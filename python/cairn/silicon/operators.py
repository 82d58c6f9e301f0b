"""W10 and W11: which of the framework's operators a submission may run on the device, and what it takes to the host."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import torch
from torch.utils._python_dispatch import TorchDispatchMode

COMPOSITE_KEYS = ("CompositeImplicitAutograd", "CompositeExplicitAutograd", "CompositeExplicitAutogradNonFunctional")


def operators_under(key: str) -> set[str]:
    """Each as `namespace::name.overload`."""
    return set(torch._C._dispatch_get_registrations_for_dispatch_key(key))


def without_overload(name: str) -> str:
    return name.partition(".")[0]


class OperatorGuard:
    """Puts a refusal in the dispatcher in place of each device kernel that is not allowed.

    That holds for every thread, and for callers in C++. Make it before the submission is imported, so that it
    covers the framework's operators and none of the submission's, whatever they are called.
    """

    def __init__(self, dispatch_key: str, allowed: Iterable[str], for_harness: set[str]) -> None:
        self.dispatch_key = dispatch_key
        self.refused: list[str] = []
        composite = set().union(*map(operators_under, COMPOSITE_KEYS))
        # A device may pass an operator that it lacks to the CPU.
        names = operators_under(dispatch_key) | (operators_under("CPU") - composite)
        allowed = set(allowed)
        names = {name for name in names if without_overload(name) not in allowed}
        self.for_harness = {name for name in names if without_overload(name) in for_harness}
        self.libraries = self.refuse(names - self.for_harness)

    @contextmanager
    def complete(self) -> Iterator[None]:
        """Also refuses those that the harness calls at other times."""
        libraries = self.refuse(self.for_harness)
        try:
            yield
        finally:
            for library in libraries:
                library.reset()

    def refuse(self, names: set[str]) -> list[Any]:
        """The refusals last as long as the returned libraries."""
        libraries: dict[str, Any] = {}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # That a kernel is overridden.
            for name in names:
                namespace = name.partition("::")[0]
                if namespace not in libraries:
                    libraries[namespace] = torch._C._dispatch_library("IMPL", namespace, self.dispatch_key)
                libraries[namespace].impl(name, self.dispatch_key, self.refusal_of(without_overload(name)), False)
        return list(libraries.values())

    def refusal_of(self, name: str) -> Callable[..., NoReturn]:
        def refusal(*_: object, **__: object) -> NoReturn:
            self.refused.append(name)
            raise NotImplementedError(f"{name} is a built-in operator. A submission must launch its own kernels.")

        return refusal


class CopyCounter(TorchDispatchMode):  # type: ignore[misc]
    """Counts the bytes that cross between host and device, for a profiler that does not."""

    def __init__(self) -> None:
        super().__init__()
        self.bytes_to_host = 0
        self.bytes_to_device = 0

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # Skipping it would import it, which takes seconds.

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        operator = func.overloadpacket
        if operator is torch.ops.aten._local_scalar_dense and not args[0].is_cpu:
            self.bytes_to_host += args[0].itemsize
        elif operator in (torch.ops.aten._to_copy, torch.ops.aten.copy_):
            source = args[1] if operator is torch.ops.aten.copy_ else args[0]
            if isinstance(source, torch.Tensor) and source.is_cpu != result.is_cpu:
                self.bytes_to_host += source.nbytes if result.is_cpu else 0
                self.bytes_to_device += 0 if result.is_cpu else source.nbytes
        return result
