"""How a layer's steps are shared among the cores: of the cuts that fit their memories, the one estimated fastest."""

import functools
from typing import NamedTuple

from cann_bench.runtime.matmul_blocks import (
    CORE_CYCLES,
    CUBE_DEPTHS,
    HBM_RATE,
    L0A_RATE,
    L0B_RATE,
    L0C_SUMS,
    LAUNCH_CYCLES,
    LINE_BYTES,
    READ_RATE,
    ROW_CYCLES,
    STEP_BYTES,
    STEP_CYCLES,
    VECTOR_ROW_CYCLES,
    WRITE_RATE,
    round_up,
    units_in,
)
from cann_bench.runtime.views import require

FRACTAL = 16
L1_BYTES = 511 * 1024
MOST_STAGE_BYTES = 96 * 1024
MOST_PLANE_LENGTH = 184 * 1024 // (4 * 18)  # gates.h has that many planes in UB.
SIGNAL_CYCLES, GATE_CYCLES, TURN_CYCLES = 540, 12, 900  # GATE_CYCLES is for 64 elements of a gate.


class Layer(NamedTuple):
    steps: int
    batch: int
    directions: int
    gates: int
    units: int
    projected_units: int  # 0 without a projection.
    element_bytes: int

    @property
    def parts(self) -> int:
        return 2 if self.element_bytes == 2 else 1


class Product(NamedTuple):
    """plan.h says what these mean."""

    gates: int = 0
    units: int = 0
    depth: int = 0
    pitch: int = 0
    step_depth: int = 0
    panel_depth: int = 0
    resident_depth: int = 0
    resident_address: int = 0

    @property
    def columns(self) -> int:
        return self.gates * self.pitch


class Cut(NamedTuple):
    rows: int
    tasks: int
    teams: int  # In one launch.
    members: int
    stage_bytes: int
    products: tuple[Product, ...]


@functools.lru_cache(maxsize=256)
def choose_cut(layer: Layer, cores: int) -> Cut:
    most_pitch = STEP_BYTES // (FRACTAL * layer.element_bytes * layer.gates) // FRACTAL * FRACTAL
    require(layer.units <= cores * most_pitch, f"a layer may have {cores * most_pitch} units, not {layer.units}")
    pitches = {round_up(units_in(layer.units, members), FRACTAL) for members in range(1, cores + 1)}
    cuts = (
        _cut(layer, pitch, rows, cores)
        for pitch in sorted(pitches)
        if pitch <= most_pitch
        for rows in _row_counts(layer, pitch, cores)
    )
    return min(cuts, key=lambda cut: _estimate_cycles(layer, cut))


def _row_counts(layer: Layer, pitch: int, cores: int) -> list[int]:
    most = min(2 * (MOST_PLANE_LENGTH // pitch), L0C_SUMS // (layer.gates * pitch) // FRACTAL * FRACTAL, 256)
    fewest_tasks = units_in(layer.batch, most)
    return sorted({units_in(layer.batch, tasks) for tasks in range(fewest_tasks, fewest_tasks + cores)})


def _cut(layer: Layer, pitch: int, rows: int, cores: int) -> Cut:
    members = units_in(layer.units, pitch)
    products = [Product(layer.gates, layer.units, layer.projected_units or layer.units, pitch)]
    if layer.projected_units:
        projected_pitch = round_up(units_in(layer.projected_units, members), FRACTAL)
        products.append(Product(1, layer.projected_units, layer.units, projected_pitch))
    tasks = layer.directions * units_in(layer.batch, rows)
    teams = units_in(tasks, units_in(tasks, cores // members))
    height = layer.parts * round_up(rows, FRACTAL)
    stage_bytes, placed = _place(products, height, layer.element_bytes, streams=False)
    if any(product.resident_depth < product.depth for product in placed):
        stage_bytes, placed = _place(products, height, layer.element_bytes, streams=True)
    return Cut(rows, tasks, teams, members, stage_bytes, placed)


def _place(products: list[Product], height: int, size: int, streams: bool) -> tuple[int, tuple[Product, ...]]:
    """Shares out L1. A stage has `height` rows of the state, and if it `streams` the weights that go with them."""
    stage_bytes, paced = 0, []
    for product in products:
        lines = height + (product.columns if streams else 0)
        step = STEP_BYTES // (max(height, product.columns) * size) // FRACTAL * FRACTAL
        step = min(step, round_up(product.depth, FRACTAL), LINE_BYTES // size)
        most_bytes = MOST_STAGE_BYTES if streams else STEP_BYTES
        panel = step * max(1, min(LINE_BYTES, most_bytes // lines) // (step * size))
        stage_bytes = max(stage_bytes, lines * panel * size)
        paced.append(product._replace(step_depth=step, panel_depth=panel))
    address, placed = 2 * stage_bytes, []
    for product in paced:
        room = (L1_BYTES - address) // (product.columns * size)
        fits = round_up(product.depth, FRACTAL) <= room
        depth = product.depth if fits else room // product.panel_depth * product.panel_depth
        placed.append(product._replace(resident_depth=depth, resident_address=address))
        address += product.columns * round_up(depth, FRACTAL) * size
    return stage_bytes, tuple(placed)


def _turn_cycles(layer: Layer, cut: Cut, product: Product) -> float:
    size, columns, depth = layer.element_bytes, product.columns, product.depth
    height, half = layer.parts * round_up(cut.rows, FRACTAL), units_in(cut.rows, 2)
    row_cycles = max(ROW_CYCLES, min(product.panel_depth, depth) * size / READ_RATE)
    streamed_panels = units_in(depth - product.resident_depth, product.panel_depth)
    state_cycles = layer.parts * cut.rows * row_cycles
    reading = state_cycles * units_in(depth, product.panel_depth) + 2 * streamed_panels * columns * row_cycles
    steps = units_in(depth, product.step_depth)
    late_depth = max(depth - 2 * product.step_depth, 0)
    feeding = (height * depth / L0A_RATE + columns * late_depth / L0B_RATE) * size + steps * STEP_CYCLES
    multiplying = height * columns / FRACTAL**2 * depth / CUBE_DEPTHS[size] + steps * STEP_CYCLES
    handing_over = 4 * columns * (cut.rows / WRITE_RATE + half / READ_RATE)
    gating = half * (columns / 64 * GATE_CYCLES + layer.parts * VECTOR_ROW_CYCLES)
    waiting = TURN_CYCLES + SIGNAL_CYCLES * (2 if cut.members == 1 else 3)
    return waiting + max(reading, state_cycles + max(feeding, multiplying)) + handing_over + gating


def _estimate_cycles(layer: Layer, cut: Cut) -> float:
    weight_bytes = sum(product.columns * product.resident_depth for product in cut.products) * layer.element_bytes
    loading = max(weight_bytes / READ_RATE, weight_bytes * cut.members * layer.directions / HBM_RATE)
    start = LAUNCH_CYCLES + 3 * cut.teams * cut.members * CORE_CYCLES + loading
    step = sum(_turn_cycles(layer, cut, product) for product in cut.products)
    return units_in(cut.tasks, cut.teams) * (start + layer.steps * step)
