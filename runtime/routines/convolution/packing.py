"""Plans the packing of images, and its overlap with the product. packing.h and rounds.h explain the words."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from cann_bench.routines.basics import divide_up

from .plans import BLOCK_BYTES, require_fit
from .staging import Images, Patches, patch_choices

_BUFFER_BYTES = 42 * 1024
_MOST_ROUNDS = 15
_ROUND_CYCLES = 700


class Channels(NamedTuple):
    total: int
    groups: int
    of_group: int
    planes: int


class Product(NamedTuple):
    """How the cube cores use what is packed."""

    cycles: float
    chunk_share: float  # Of the items, what they work on at one time.
    plane_steps: int  # In how many steps they go through the planes meanwhile.


class Packing:
    def __init__(
        self, patches: Patches, batch: int, channels: Channels, cores: int, product: Product, rounds: int
    ) -> None:
        self.patches, self.channels, self.cores, self.product = patches, channels, cores, product
        self.items = batch * patches.count
        self.chunk_items = min(int(self.items * product.chunk_share) + patches.strips, self.items)
        if product.plane_steps == 1:
            self.chunk_items = 1
        self.tasks = self.items * channels.groups * channels.planes
        self.round_turns = divide_up(divide_up(self.tasks, cores), rounds)
        self.rounds = divide_up(self.tasks, cores * self.round_turns)

    def rounds_for(self, share: float) -> int:
        """To pack that share of the tasks."""
        return min(max(divide_up(int(self.tasks * share), self.cores * self.round_turns), 1), self.rounds)

    def cycles(self) -> float:
        """Until the product ends."""
        patches, product, images = self.patches, self.product, self.patches.images
        store = images.across.taps * images.down.taps * (40 + patches.rows * patches.columns * BLOCK_BYTES / 45)
        fetch = patches.fetch_cycles(min(BLOCK_BYTES // images.dtype.itemsize, self.channels.of_group), self.cores)
        work = 500 + patches.image_blocks / 3 + store
        period = max(self.round_turns * fetch, self.round_turns * work + _ROUND_CYCLES)
        share = max(product.chunk_share, 1 / self.items) / product.plane_steps
        first = fetch + (self.round_turns - 1) * max(fetch, work) + work + (self.rounds_for(share) - 1) * period
        last = first + (self.rounds - self.rounds_for(share)) * period
        return max(first + product.cycles, last + product.cycles * max(share, 1 / self.rounds)) + 30 * self.rounds

    def plan(self, packed_address: int) -> tuple[Any, ...]:
        """An ImagePackingPlan."""
        staging = self.patches.plan(0, 0, 2 * _BUFFER_BYTES, 3 * _BUFFER_BYTES)
        team = (self.tasks, self.cores, self.round_turns)
        return (staging, packed_address, self.channels, self.items, self.chunk_items, team, self.rounds)


def _fitting(choices: Iterable[Patches]) -> list[Patches]:
    return [one for one in choices if max(one.raw_blocks, one.image_blocks) * BLOCK_BYTES <= _BUFFER_BYTES]


def best_packing(images: Images, batch: int, channels: Channels, cores: int, product: Product) -> Packing:
    fitting = _fitting(patch_choices(images)) or _fitting(patch_choices(images, column_unit=1))
    require_fit(fitting, "the filter reaches too far for a row of its windows to fit UB")
    choices = (
        Packing(one, batch, channels, cores, product, rounds)
        for one in fitting
        for rounds in (1, 2, 4, 8, _MOST_ROUNDS)
    )
    return min(choices, key=Packing.cycles)
