"""Plans depthwise.asc."""

from typing import NamedTuple

import torch
from cann_bench.routines.basics import divide_up, round_up, vector_cores
from cann_bench.runtime.launch import DTYPES

from .plans import BLOCK_BYTES, SIDE, UB_BYTES, run
from .staging import MOST_BLOCKS, Images, Patches, patch_choices

_LANES = 8
_CORE_START_CYCLES = 57


class _Layout(NamedTuple):
    """Addresses in UB, after the image."""

    raw: int
    out: int
    raw_filter: int
    wide_filter: int
    filter: int
    sums: int
    terms: int


def convolve_depthwise(images: Images, weight: torch.Tensor, bias: torch.Tensor | None, y: torch.Tensor) -> bool:
    """False, with nothing done, if no patch fits UB."""
    batch, channels = y.shape[:2]
    sets, most_cores = batch * divide_up(channels, _LANES), vector_cores()
    layouts = {one: layout for one in patch_choices(images, True) if (layout := _layout(one, y.dtype))}
    if not layouts:
        return False
    patches = min(layouts, key=lambda one: _cycles(one, sets, most_cores))
    at = layouts[patches]
    addresses = (weight.data_ptr(), 0 if bias is None else bias.data_ptr(), y.data_ptr())
    sizes = (DTYPES[y.dtype], batch, channels, _cores(sets * patches.count, most_cores))
    places = (at.raw_filter, at.wide_filter, at.filter, at.out)
    run("conv_depthwise", patches.plan(at.raw, at.sums, at.terms, 0), addresses, sizes, places)
    return True


def _cores(tasks: int, most: int) -> int:
    """The fewest that take no longer."""
    return divide_up(tasks, divide_up(tasks, most))


def _layout(patches: Patches, result_dtype: torch.dtype) -> _Layout | None:
    """A multiplication's source and result lie in different banks, and an addition's sources in different groups."""
    images = patches.images
    out_pitch = patches.columns if patches.strips == 1 else round_up(patches.columns, SIDE)
    out_blocks = round_up(patches.rows * out_pitch, SIDE)
    scratch_blocks = round_up(max(patches.raw_blocks, out_blocks, patches.rows * patches.pitch), SIDE)
    filter_bytes = (round_up(images.down.taps * images.across.taps, SIDE) + SIDE) * BLOCK_BYTES
    raw = patches.image_blocks * BLOCK_BYTES
    out = raw + patches.raw_blocks * _LANES * images.dtype.itemsize
    filters = out + out_blocks * _LANES * result_dtype.itemsize
    terms = UB_BYTES - scratch_blocks * BLOCK_BYTES
    sums = terms - scratch_blocks * BLOCK_BYTES - 256
    if scratch_blocks > MOST_BLOCKS or filters + 3 * filter_bytes > sums:
        return None
    return _Layout(raw, out, filters, filters + filter_bytes, filters + 2 * filter_bytes, sums, terms)


def _cycles(patches: Patches, sets: int, most_cores: int) -> float:
    images, tasks = patches.images, sets * patches.count
    cores, taps = _cores(tasks, most_cores), images.down.taps * images.across.taps
    repeats = divide_up((patches.rows - 1) * patches.pitch + patches.columns, 8)
    passes = 3 if images.dtype.itemsize == 2 else 2
    compute = 2 * taps * max(24 + repeats, 45) + passes * (patches.raw_blocks / 8 + repeats) + 450
    fetch = patches.fetch_cycles(_LANES, cores)
    runs = _LANES * (1 if patches.strips == 1 else patches.rows)
    store = max(8 * runs, _LANES * patches.rows * patches.columns * images.dtype.itemsize / 40)
    longest = max(compute, fetch + patches.raw_blocks / 8 + 500, store)
    return (divide_up(tasks, cores) - 1) * longest + fetch + compute + store + cores * _CORE_START_CYCLES
