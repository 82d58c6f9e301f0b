"""How work is divided into blocks and between programs. No other file knows which device it runs on."""

import functools
from typing import NamedTuple

import torch
import triton
from triton.runtime import driver

# Half of the unified buffer's 192 KiB, which leaves room for multi-buffering.
UB_BUDGET_BYTES = 96 * 1024
GPU_BLOCK = 2048
GPU_PROGRAMS_PER_MULTIPROCESSOR = 8


class Device(NamedTuple):
    is_ascend: bool
    programs: int  # How many run at once.


@functools.cache
def describe(device: torch.device) -> Device:
    properties = driver.active.utils.get_device_properties(device.index)
    if "num_vectorcore" in properties:
        return Device(True, properties["num_vectorcore"])
    return Device(False, properties["multiprocessor_count"] * GPU_PROGRAMS_PER_MULTIPROCESSOR)


def block_length(device: torch.device, live_tiles: int) -> int:
    """The elements in a block, for a kernel that holds this many float32 tiles at once. It is a power of two."""
    if not describe(device).is_ascend:
        return GPU_BLOCK
    fitting = UB_BUDGET_BYTES // (4 * live_tiles)
    return 1 << (fitting.bit_length() - 1)


def least_row_length(device: torch.device, element_bytes: int) -> int:
    """The shortest last axis worth giving a tile. Ascend pads a shorter one to 32 bytes."""
    return 32 // element_bytes if describe(device).is_ascend else 1


def divide(device: torch.device, count: int, block: int) -> tuple[tuple[int], int]:
    """The grid for `count` items, and each program's share of them, in whole blocks.

    An Ascend core pays for each program that it starts, so it gets one, which loops. A GPU balances its own load, and
    does best with a program for each block.
    """
    blocks = max(triton.cdiv(count, block), 1)
    target = describe(device)
    blocks_each = triton.cdiv(blocks, target.programs) if target.is_ascend else 1
    return (triton.cdiv(blocks, blocks_each),), blocks_each * block


def divide_among_all(device: torch.device, count: int, block: int) -> int:
    """Each program's share of `count` items, in whole blocks, if the grid is as many programs as run at once."""
    return triton.cdiv(count, block * describe(device).programs) * block
