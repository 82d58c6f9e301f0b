"""What every kernel does with its share of a flat tensor: find it, and move blocks of it as float32 tiles.

Positions are int64 scalars, so a tensor may have over 2^31 elements. Tiles of indices stay int32, since Ascend has no
int64 vector arithmetic.
"""

import triton
import triton.language as tl


@triton.jit
def own_range(count, share):
    """The items [begin, end) of this program. The range is empty if those before it took them all."""
    begin = tl.program_id(0).to(tl.int64) * share
    return begin, tl.minimum(begin + share, count)


@triton.jit
def length_at(start, end, BLOCK: tl.constexpr):
    """How many items the block at `start` has."""
    return tl.minimum(end - start, BLOCK).to(tl.int32)


@triton.jit
def at_most(tile, limit):
    """Keeps a NaN. That is one instruction on Ascend, where a plain tl.minimum is several."""
    return tl.minimum(tile, limit, propagate_nan=tl.PropagateNan.ALL)


# Whole blocks go without a mask. With one, a GPU moves single elements instead of 16 bytes at a time.


@triton.jit
def load_block(pointer, length, BLOCK: tl.constexpr, PADDING: tl.constexpr = 0):
    lanes = tl.arange(0, BLOCK)
    if length == BLOCK:  # noqa: SIM108
        tile = tl.load(pointer + lanes)
    else:
        tile = tl.load(pointer + lanes, mask=lanes < length, other=PADDING)
    return tile.to(tl.float32)


@triton.jit
def store_block(pointer, length, tile, BLOCK: tl.constexpr):
    lanes = tl.arange(0, BLOCK)
    rounded = tile.to(pointer.dtype.element_ty)
    if length == BLOCK:
        tl.store(pointer + lanes, rounded)
    else:
        tl.store(pointer + lanes, rounded, mask=lanes < length)
