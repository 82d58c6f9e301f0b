"""The ACL runtime, through ctypes."""

import ctypes

from ._backend import TOOLKIT

library = ctypes.CDLL(str(TOOLKIT / "lib64" / "libascendcl.so"))
library.aclGetRecentErrMsg.restype = ctypes.c_char_p
library.aclrtGetSocName.restype = ctypes.c_char_p


def call(name: str, *arguments: object) -> None:
    """Raises RuntimeError, with the device's account of the fault, if the call fails."""
    if status := getattr(library, name)(*arguments):
        cause = library.aclGetRecentErrMsg() or b""
        raise RuntimeError(f"npu error {status}: {cause.decode(errors='replace')}")


def create(name: str) -> ctypes.c_void_p:
    """The handle that a call such as aclrtCreateStream makes."""
    handle = ctypes.c_void_p()
    call(name, ctypes.byref(handle))
    return handle
