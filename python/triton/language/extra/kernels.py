"""Kernels that Triton-Ascend ships."""

from typing import Any

import triton
import triton.language as tl


@triton.jit
def gather_2d_simd(
    src_ptr: Any,
    idx_ptr: Any,
    out_ptr: Any,
    M: tl.constexpr,
    N: tl.constexpr,
    K: tl.constexpr,
    XBLOCK: tl.constexpr,
    XBLOCK_SUB: tl.constexpr,
) -> None:
    """out[m, k] = src[m, idx[m, k]]. Each program takes XBLOCK rows, XBLOCK_SUB at a time."""
    end = tl.minimum((tl.program_id(0) + 1) * XBLOCK, M)
    for first in range(tl.program_id(0) * XBLOCK, end, XBLOCK_SUB):
        rows = (first + tl.arange(0, XBLOCK_SUB))[:, None]
        picks = rows * K + tl.arange(0, K)[None, :]
        table = tl.load(src_ptr + rows * N + tl.arange(0, N)[None, :], rows < end)
        tl.store(out_ptr + picks, tl.gather(table, tl.load(idx_ptr + picks, rows < end), 1), rows < end)
