"""Calls a submission on the `npu` device. It sees a case's inputs and never the expected values."""

import ctypes
import os
import sys
import threading
from typing import Any

import torch
import torch_npu
import triton  # noqa: F401  # The stand-in. Loaded once here, it costs each forked worker nothing.
from torch_npu import _acl

from ..triton.errors import lacking_import
from .calling import bind, describe, outputs_of, refuse_output
from .server import Job, Message
from .values import TENSOR_ALIGNMENT_BYTES, decode, describe_tensor

VENDOR_PACKAGES = {"acl", "pypto", "tbe", "tilelang", "torch_npu"}


def handle(request: Message, job: Job) -> Message:
    try:
        if request["job"] == "call":
            return call(request, job)
        sys.dont_write_bytecode = False  # This job's folder is kept, so no call compiles the package again.
        return describe(request)
    except ImportError as error:
        if name := lacking_import(error):
            raise ImportError(f"not supported by Cairn: {name}") from None
        if isinstance(error, ModuleNotFoundError) and str(error.name).partition(".")[0] in VENDOR_PACKAGES:
            raise ImportError(f"not supported by Cairn: the Python module {error.name}") from None
        raise


class CallTensor(ctypes.Structure):
    """The emulator's CairnCallTensor."""

    _fields_ = (("data", ctypes.c_void_p), ("bytes", ctypes.c_uint64), ("place", ctypes.c_uint64))


def as_array(tensors: list[CallTensor]) -> tuple[object, ctypes.c_uint64]:
    return (CallTensor * len(tensors))(*tensors), ctypes.c_uint64(len(tensors))


def begin_call(request: Message, job: Job) -> dict[str, Any]:
    """The arguments, on the device. The host's copy is gone before any code of the submission runs."""
    inputs = []

    def upload(tensor: torch.Tensor, offset: int) -> torch.Tensor:
        uploaded = tensor.to("npu")
        if uploaded.nbytes > 0:
            inputs.append(CallTensor(uploaded.data_ptr(), uploaded.nbytes, offset))
        return uploaded

    arguments: dict[str, Any] = decode(request["arguments"], job.inputs, upload)
    os.close(job.inputs)
    _acl.call("cairnBeginCall", *as_array(inputs))
    return arguments


def end_call(result: object, job: Job) -> Message:
    """The emulator hands over the bytes and signs for them, so nothing here needs the judge's trust."""
    described, taken, end = [], [], 0
    for place, tensor in outputs_of(result):
        if (refusal := refuse_output(tensor, "npu")) or tensor is None:
            described.append({"place": place, **(refusal or {})})
            continue
        described.append({"place": place, "tensor": describe_tensor(tensor.shape, tensor.dtype, end)})
        if tensor.nbytes > 0:
            taken.append(CallTensor(torch.Tensor.data_ptr(tensor), tensor.nbytes, end))
            end += tensor.nbytes + -tensor.nbytes % TENSOR_ALIGNMENT_BYTES
    return {"outputs": described, "record": _acl.text_from("cairnEndCall", *as_array(taken), job.outputs)}


def call(request: Message, job: Job) -> Message:
    arguments = begin_call(request, job)
    operator = bind(request, arguments, "npu")
    threads_before = threading.active_count()
    with torch.no_grad():
        result = operator()
    torch_npu.npu.synchronize()
    return {"threads": max(threading.active_count() - threads_before, 0), **end_call(result, job)}
