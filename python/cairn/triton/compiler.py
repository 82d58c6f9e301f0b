"""Compiles one specialisation of a kernel."""

from dataclasses import dataclass
from typing import Any

from .builder import Builder, Options
from .errors import (
    CompilationError,
    CompileTimeAssertionFailure,
    FailedAssertion,
    Finding,
    Mistake,
    NotSupported,
    Place,
)
from .library.extension import repeat_for_sub_vectors
from .source import Source
from .statements import Statements
from .values import map_tensors

MAX_NAME_LENGTH = 49


@dataclass(frozen=True)
class Program:
    text: str
    warnings: list[Finding]
    globals_read: list[tuple[dict[str, Any], str, Any]]  # The scope, the name, and the value that was compiled in.


def compile_kernel(source: Source, arguments: dict[str, Any], options: Options) -> Program:
    """In `arguments`, each `Tensor` stands for a parameter of the IR's kernel, in order, and the rest is constant.

    Raises CompilationError or NotSupported.
    """
    start = Place(source.file, source.tree.lineno)
    b = Builder(start, options)
    if len(source.__name__) > MAX_NAME_LENGTH:
        message = f"Ascend keeps only the last {MAX_NAME_LENGTH} characters of a kernel's name"
        b.warn("long-kernel-name", message, "Shorten it, so that profiles tell kernels apart.")

    def declare(model: Any) -> Any:
        b.body.parameters += b.new_values_like([model])
        return b.body.parameters[-1]

    try:
        names = {name: map_tensors(value, declare) for name, value in arguments.items()}
        Statements(b, source, names, is_kernel=True).run(source.tree.body)
        repeat_for_sub_vectors(b)
    except Mistake as mistake:
        finding = Finding(mistake.kind, "error", b.place, str(mistake), mistake.fix) if mistake.kind else None
        kind = CompileTimeAssertionFailure if isinstance(mistake, FailedAssertion) else CompilationError
        raise kind(str(mistake), b.place, b.callers, finding) from None
    except NotSupported as lack:
        raise NotSupported(lack.name, b.place) from None
    except RecursionError:
        raise NotSupported("expressions nested this deeply", b.place) from None
    except (TypeError, ValueError, ArithmeticError) as error:  # An argument of a kind that no check foresaw.
        raise CompilationError(f"{type(error).__name__}: {error}", b.place, b.callers) from error
    globals_read = [(scope, name, value) for (_, name), (scope, value) in b.globals_read.items()]
    return Program(b.text(source.__name__, start), list(b.warnings.values()), globals_read)
