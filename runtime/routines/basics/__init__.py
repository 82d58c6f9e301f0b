"""What the routines' planners share."""

import ctypes
import functools

import torch
from cann_bench.runtime.launch import library

FLOATS = (torch.float32, torch.float16, torch.bfloat16)


def divide_up(value: int, divisor: int) -> int:
    return -(-value // divisor)


def round_up(value: int, unit: int) -> int:
    return divide_up(value, unit) * unit


def ask(symbol: str, *arguments: int) -> int:
    """Calls a planning function of the library, which takes and gives int64_t."""
    function = getattr(library(), symbol)
    function.restype = ctypes.c_int64
    return int(function(*map(ctypes.c_int64, arguments)))


@functools.cache
def cube_cores() -> int:
    return ask("basics_cube_cores")


@functools.cache
def vector_cores() -> int:
    return ask("basics_vector_cores")
