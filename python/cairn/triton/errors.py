"""Why a kernel does not compile or launch: the user's mistake, or something that Cairn lacks."""

import linecache
import re
from collections.abc import Sequence
from typing import NamedTuple


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Finding(NamedTuple):
    kind: str
    severity: str
    place: Place
    message: str
    fix: str


class Mistake(Exception):
    """Raised inside the compiler, which adds the place. With a `kind`, it breaks a rule and is also a finding."""

    def __init__(self, message: str, *, kind: str = "", fix: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        self.fix = fix


class FailedAssertion(Mistake):
    pass


class NotSupported(Exception):
    """Triton-Ascend has it, and Cairn does not."""

    def __init__(self, name: str, place: Place | None = None) -> None:
        super().__init__(f"not supported by Cairn: {name}")
        self.name = name
        self.place = place


def lacking_import(error: BaseException) -> str:
    """What a failed import wanted of the stand-in `triton`, or "" if Triton-Ascend lacks it too or it is another's."""
    if not isinstance(error, ImportError) or str(error.name).partition(".")[0] != "triton":
        return ""
    if isinstance(error, ModuleNotFoundError):
        return str(error.name)
    wanted = re.match(r"cannot import name '(\w+)'", str(error))
    is_complete = re.fullmatch(r"triton\.language(\.math|\.random|\..*libdevice)?", str(error.name))
    return f"{error.name}.{wanted[1]}" if wanted and not is_complete else ""


class TritonError(Exception):
    pass


class CompilationError(TritonError):
    """Triton-Ascend would not compile the kernel either."""

    def __init__(self, cause: str, place: Place, callers: Sequence[Place] = (), finding: Finding | None = None) -> None:
        lines = [f"{place}: {cause}", "    " + linecache.getline(*place).strip()]
        lines += [f"called from {caller}" for caller in reversed(callers)][:8]
        super().__init__("\n".join(lines))
        self.error_message = cause
        self.place = place
        self.finding = finding


class CompileTimeAssertionFailure(CompilationError):
    pass


class MLIRCompilationError(TritonError):
    """The chip's compiler would refuse the kernel: its tiles overflow UB, say."""


class OutOfResources(TritonError):
    """For code that catches it. As on the device, an overflow of UB is an MLIRCompilationError."""
