"""The structs of plan.h, which says what their fields mean."""

import ctypes

import torch


class Operand(ctypes.Structure):
    _fields_ = (
        ("address", ctypes.c_uint64),
        *((name, ctypes.c_int64) for name in ("batch_stride", "head_stride", "position_stride", "channels")),
    )


def operand(tensor: torch.Tensor) -> Operand:
    """Its axes are batch, head, position and channel."""
    return Operand(tensor.data_ptr(), *tensor.stride()[:3], tensor.shape[3])


_SIZES = ("diagonal", "batches", "key_heads", "group", "query_count", "key_count")
_CUTS = ("block_members", "block_positions", "parts", "part_keys", "tasks", "cores", "slots")


class Plan(ctypes.Structure):
    _fields_ = (
        ("queries", Operand * 2),
        ("keys", Operand * 2),
        *((name, Operand) for name in ("values", "indices", "result")),
        *((name, ctypes.c_uint64) for name in ("scores", "partials", "statistics")),
        ("selection", ctypes.c_int32),
        ("is_bfloat16", ctypes.c_int32),
        ("scale", ctypes.c_float),
        *((name, ctypes.c_int32) for name in (*_SIZES, *_CUTS, "score_pitch", "partial_pitch", "merged_rows")),
    )
