"""One open device, and what the harness itself runs on it."""

import ctypes
import math
import os
import time

import torch

from ..worker.values import TENSOR_ALIGNMENT_BYTES, Json, describe_tensor
from .targets import TARGETS, load_backend

# The operators that this file calls and a submission may not. `equal` calls the last two.
HARNESS_OPERATORS = {"aten::mm", "aten::amax", "aten::bitwise_not", "aten::equal", "aten::eq", "aten::all"}

POISON_BYTE = 0xFF  # In every floating type a NaN, and not one that arithmetic gives.
USUAL_L2_BYTES = 192 << 20  # Older torch_npu does not tell.
FLUSHED_TIMES_L2 = 4
STAGING_BYTES = 32 << 20
STEADY_ROUNDS = 3
STEADY_SPREAD = 0.03
MOST_WARM_UP_SECONDS = 1.0


def raw_bytes(tensor: torch.Tensor) -> torch.Tensor:
    """Of a contiguous tensor, without calling any method that the tensor itself may carry."""
    return torch.as_strided(torch.detach(tensor), (torch.numel(tensor),), (1,)).view(torch.uint8)


class Device:
    def __init__(self, target: str, index: int) -> None:
        self.target = TARGETS[target]
        self.backend = load_backend(target)
        if not self.backend.is_available():
            raise RuntimeError(f"PyTorch {torch.__version__} finds no {target} device")
        if index >= (count := self.backend.device_count()):
            raise RuntimeError(f"there is no {target}:{index}. PyTorch finds {count}, numbered from 0")
        self.backend.set_device(index)
        self.place = torch.device(target, index)
        self.properties = self.backend.get_device_properties(index)
        self.l2_bytes: int = getattr(self.properties, "L2_cache_size", 0) or USUAL_L2_BYTES

        side = 256 * math.ceil(math.sqrt(self.target.warm_up_share_of_l2 * self.l2_bytes / 2) / 256)
        self.matrix = torch.randn(side, side).half().to(self.place)
        self.filler = torch.full((FLUSHED_TIMES_L2 * self.l2_bytes // 4,), 1.5, device=self.place)
        self.markers = torch.zeros(2, 64, dtype=torch.int32, device=self.place).unbind()
        self.staging = torch.empty(STAGING_BYTES, dtype=torch.uint8, pin_memory=target == "cuda")

    def facts(self) -> Json:
        return {
            "name": self.properties.name,
            "memory_bytes": self.properties.total_memory,
            "l2_bytes": self.l2_bytes,
            "torch_version": torch.__version__,
            **self.target.driver_facts(self.place.index),
        }

    def drain(self) -> None:
        """Waits for every stream."""
        self.backend.synchronize(self.place)

    def warm_up(self) -> bool:
        """Repeats the same work until it takes the same time. False if it never did."""
        deadline = time.monotonic() + MOST_WARM_UP_SECONDS
        times: list[float] = []
        while True:
            start, end = self.backend.Event(enable_timing=True), self.backend.Event(enable_timing=True)
            for count in range(12):
                if count == 4:  # The host is ahead by now, so the time is the device's.
                    start.record()
                torch.mm(self.matrix, self.matrix)
            end.record()
            self.drain()
            times.append(start.elapsed_time(end))
            last = times[-STEADY_ROUNDS:]
            if len(last) == STEADY_ROUNDS and max(last) <= (1 + STEADY_SPREAD) * min(last):
                return True
            if time.monotonic() > deadline:
                return False

    def make_ready(self) -> bool:
        """Wakes the clocks and empties L2. False if the cache may not be cold."""
        self.drain()
        is_reset = self.target.reset_cache_policy()
        torch.mm(self.matrix, self.matrix)
        # By reading: written lines would be charged to the kernel that next displaces them.
        torch.amax(self.filler, 0)
        return is_reset

    def mark(self) -> None:
        """Runs the kernel at which the judge cuts the profile, with nothing beside it on any stream."""
        self.drain()
        torch.bitwise_not(self.markers[0], out=self.markers[1])
        self.drain()

    def poison_free_memory(self, sizes: list[int]) -> None:
        """The allocator hands these blocks out again when it is next asked for such sizes."""
        blocks = [torch.empty(size, dtype=torch.uint8, device=self.place) for size in sizes]
        for block in blocks:
            block.fill_(POISON_BYTE)


class Downloader:
    """Appends the bytes of a device's tensors to shared memory."""

    def __init__(self, device: Device, descriptor: int) -> None:
        self.staging = device.staging
        self.descriptor = descriptor
        self.end = 0

    def encode(self, tensor: torch.Tensor) -> Json:
        self.end += -self.end % TENSOR_ALIGNMENT_BYTES
        encoded = describe_tensor(tensor.shape, tensor.dtype, self.end)
        for part in raw_bytes(tensor).split(len(self.staging)):
            self.staging[: len(part)].copy_(part)
            content = memoryview((ctypes.c_char * len(part)).from_address(self.staging.data_ptr()))
            while content:
                written = os.pwrite(self.descriptor, content, self.end)
                self.end += written
                content = content[written:]
        return encoded
