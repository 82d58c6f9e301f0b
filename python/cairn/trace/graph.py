"""The graph as it is written down. A value is a window on a buffer, so views and writes in place keep their meaning."""

import math
from typing import Any

import torch
from torch.multiprocessing.reductions import StorageWeakRef

Json = Any

FORMAT_VERSION = 1


class Graph:
    def __init__(self) -> None:
        self.inputs: list[Json] = []
        self.nodes: list[Json] = []
        self._buffers: dict[StorageWeakRef, int] = {}  # Weak, so that a real run frees its temporaries.
        self._buffer_bytes: list[int] = []
        self._values: dict[tuple[Any, ...], int] = {}

    def has_buffer(self, tensor: torch.Tensor) -> bool:
        return StorageWeakRef(tensor.untyped_storage()) in self._buffers

    def buffer_of(self, tensor: torch.Tensor) -> int:
        storage = tensor.untyped_storage()
        buffer = self._buffers.setdefault(StorageWeakRef(storage), len(self._buffer_bytes))
        if buffer == len(self._buffer_bytes):
            self._buffer_bytes.append(0)
        self._buffer_bytes[buffer] = max(self._buffer_bytes[buffer], storage.nbytes())
        return buffer

    def value_of(self, tensor: torch.Tensor) -> int:
        window = (self.buffer_of(tensor), tensor.dtype, tuple(tensor.shape), tensor.stride(), tensor.storage_offset())
        return self._values.setdefault(window, len(self._values))

    def encode(self, argument: Any) -> Json:
        if isinstance(argument, torch.Tensor):
            return {"$value": self.value_of(argument)}
        if isinstance(argument, (list, tuple)):
            return [self.encode(member) for member in argument]
        if isinstance(argument, float) and not math.isfinite(argument):
            return {"$float": str(argument)}
        if argument is None or isinstance(argument, (bool, int, float)):
            return argument
        return str(argument).removeprefix("torch.")

    def to_json(self, outputs: list[torch.Tensor], is_real_run: bool) -> Json:
        output_values = [self.value_of(output) for output in outputs]
        return {
            "version": FORMAT_VERSION,
            "real_run": is_real_run,
            "buffer_bytes": self._buffer_bytes,
            "values": [
                {"buffer": buffer, "dtype": self.encode(dtype), "shape": shape, "strides": strides, "offset": offset}
                for buffer, dtype, shape, strides, offset in self._values
            ],
            "inputs": self.inputs,
            "nodes": self.nodes,
            "outputs": output_values,
        }
