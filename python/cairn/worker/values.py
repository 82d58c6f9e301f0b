"""Arguments and results as they cross to the judge: JSON, with the bytes of tensors in shared memory."""

import ctypes
import math
import mmap
import os
from collections.abc import Callable
from typing import Any

import torch

Json = Any

TENSOR_ALIGNMENT_BYTES = 64


def map_values(value: Any, convert: Callable[[torch.Tensor], Any]) -> Any:
    """`value` with each tensor in it converted."""
    if isinstance(value, torch.Tensor):
        return convert(value)
    if isinstance(value, dict):
        return {name: map_values(member, convert) for name, member in value.items()}
    if isinstance(value, (list, tuple)):
        return [map_values(member, convert) for member in value]
    return value


def decode(encoded: Json, descriptor: int, convert: Callable[[torch.Tensor, int], Any] | None = None) -> Any:
    """Tensors are copy-on-write views of the shared memory, so changing one changes nothing for anyone else.

    `convert` is given each of them with its offset, and its result takes the tensor's place.
    """
    if isinstance(encoded, list):
        return [decode(member, descriptor, convert) for member in encoded]
    if not isinstance(encoded, dict):
        return encoded
    if "$float" in encoded:
        return float(encoded["$float"])
    if "$tensor" not in encoded:
        return {name: decode(member, descriptor, convert) for name, member in encoded.items()}
    tensor = map_tensor(encoded["$tensor"], descriptor)
    return convert(tensor, encoded["$tensor"]["offset"]) if convert else tensor


def map_tensor(place: Json, descriptor: int) -> torch.Tensor:
    dtype = getattr(torch, place["dtype"])
    count = math.prod(place["shape"])
    if count == 0:
        return torch.empty(place["shape"], dtype=dtype)
    pages, skip = divmod(place["offset"], mmap.PAGESIZE)
    memory = mmap.mmap(descriptor, skip + count * dtype.itemsize, mmap.MAP_PRIVATE, offset=pages * mmap.PAGESIZE)
    return torch.frombuffer(memory, dtype=dtype, offset=skip).view(place["shape"])


class Encoder:
    """Appends tensors to the shared memory, a piece at a time, so that converting one needs no second copy."""

    PIECE_BYTES = 1 << 20

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.end = 0
        self.piece = torch.empty(self.PIECE_BYTES, dtype=torch.uint8)

    def encode(self, value: Any) -> Json:
        if isinstance(value, torch.Tensor):
            return self.encode_tensor(value)
        if isinstance(value, dict):
            return {name: self.encode(member) for name, member in value.items()}
        if isinstance(value, (list, tuple)):
            return [self.encode(member) for member in value]
        if isinstance(value, float) and not math.isfinite(value):
            return {"$float": str(value)}
        return value

    def encode_tensor(self, tensor: torch.Tensor, dtype: torch.dtype | None = None) -> Json:
        dtype = dtype or tensor.dtype
        self.end += -self.end % TENSOR_ALIGNMENT_BYTES
        encoded = describe_tensor(tensor.shape, dtype, self.end)
        staging = self.piece.view(dtype)
        for part in tensor.detach().reshape(-1).split(len(staging)):
            staging[: len(part)].copy_(part)
            self._append(memoryview((ctypes.c_char * (len(part) * dtype.itemsize)).from_address(staging.data_ptr())))
        return encoded

    def _append(self, content: memoryview) -> None:
        while content:
            written = os.pwrite(self.descriptor, content, self.end)
            self.end += written
            content = content[written:]


def describe_tensor(shape: torch.Size, dtype: torch.dtype, offset: int | None) -> Json:
    return {"$tensor": {"dtype": str(dtype).removeprefix("torch."), "shape": list(shape), "offset": offset}}


def flatten_result(result: object) -> list[tuple[int, torch.Tensor | None]]:
    """The result's tensors, each with its place among the operator's outputs. Anything else counts as None."""
    flat: list[tuple[int, torch.Tensor | None]] = []
    for place, output in enumerate(result if isinstance(result, (list, tuple)) else [result]):
        for member in output if isinstance(output, (list, tuple)) else [output]:
            flat.append((place, member if isinstance(member, torch.Tensor) else None))
    return flat
