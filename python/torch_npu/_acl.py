"""The ACL runtime, through ctypes."""

import ctypes

from ._backend import TOOLKIT

library = ctypes.CDLL(str(TOOLKIT / "lib64" / "libascendcl.so"))
library.aclGetRecentErrMsg.restype = ctypes.c_char_p
library.aclrtGetSocName.restype = ctypes.c_char_p


def failure(what: str) -> RuntimeError:
    cause = library.aclGetRecentErrMsg() or b""
    return RuntimeError(f"{what}: {cause.decode(errors='replace')}")


def call(name: str, *arguments: object) -> None:
    """Raises RuntimeError, with the device's account of the fault, if the call fails."""
    if status := getattr(library, name)(*arguments):
        raise failure(f"npu error {status}")


def text_from(name: str, *arguments: object) -> str:
    """The same for a call that gives text, or else null."""
    function = getattr(library, name)
    function.restype = ctypes.c_char_p
    text: bytes | None = function(*arguments)
    if text is None:
        raise failure("npu error")
    return text.decode()


def create(name: str) -> ctypes.c_void_p:
    """The handle that a call such as aclrtCreateStream makes."""
    handle = ctypes.c_void_p()
    call(name, ctypes.byref(handle))
    return handle
