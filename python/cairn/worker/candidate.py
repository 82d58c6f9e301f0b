"""Calls a submission on the `npu` device. It sees a case's inputs and never the expected values."""

import os
from typing import Any

import torch
import torch_npu
import triton  # noqa: F401  # The stand-in. Loaded once here, it costs each forked worker nothing.

from .calling import bind, describe, outputs_of, refuse_output
from .server import Job, Message
from .values import Encoder, Json, decode, map_values

VENDOR_PACKAGES = {"acl", "pypto", "tbe", "tilelang", "torch_npu", "triton"}


def handle(request: Message, job: Job) -> Message:
    try:
        return describe(request) if request["job"] == "describe" else call(request, job)
    except ModuleNotFoundError as error:
        if str(error.name).partition(".")[0] in VENDOR_PACKAGES:
            raise ImportError(f"not supported by Cairn: the Python module {error.name}") from None
        raise


def call(request: Message, job: Job) -> Message:
    input_storages = set()

    def upload(tensor: torch.Tensor) -> torch.Tensor:
        uploaded = tensor.to("npu")
        input_storages.add(uploaded.untyped_storage().data_ptr())
        return uploaded

    # The host's copy of the inputs is gone before any code of the submission runs.
    arguments: dict[str, Any] = map_values(decode(request["arguments"], job.inputs), upload)
    os.close(job.inputs)
    encoder = Encoder(job.outputs)

    operator = bind(request, arguments, "npu")
    with torch.no_grad():
        result = operator()
    torch_npu.npu.synchronize()

    def encode(tensor: torch.Tensor | None) -> Json:
        if (refusal := refuse_output(tensor, "npu")) or tensor is None:
            return refusal
        aliases_input = tensor.numel() > 0 and tensor.untyped_storage().data_ptr() in input_storages
        return {"tensor": encoder.encode_tensor(tensor), "aliases_input": aliases_input}

    return {"outputs": [{"place": place, **encode(tensor)} for place, tensor in outputs_of(result)]}
