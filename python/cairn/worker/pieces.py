"""Computes a reference in pieces along the axes that its `split_axes` names, so that temporaries stay small."""

import math
from dataclasses import dataclass
from itertools import pairwise

import torch

from .program import Arguments, Program, Variant, widen
from .values import flatten_result, map_values

Outputs = list[tuple[int, torch.Tensor | None]]


def share_of(tensor: torch.Tensor, axis: int, begin: int, end: int, units: int) -> torch.Tensor:
    unit = tensor.shape[axis] // units
    return tensor.narrow(axis, begin * unit, (end - begin) * unit)


def store(outputs: Outputs, places: Outputs) -> None:
    for (_, output), (_, place) in zip(outputs, places, strict=True):
        if output is None or place is None:
            continue
        if output.shape != place.shape:
            raise ValueError(f"split_axes is wrong: a piece gave {list(output.shape)} for {list(place.shape)}")
        place.copy_(output)


@dataclass
class Cut:
    input_axes: dict[str, int]
    output_axes: list[int]
    bounds: list[int]  # From 0 to the number of units that all the axes share.
    splittable: set[str]  # The inputs that any split names.


@dataclass
class Computation:
    program: Program
    variant: Variant
    stored_as: dict[torch.dtype, torch.dtype]  # For outputs that are joined from pieces.
    piece_elements: int = 1 << 20
    # To check the splits themselves: cut once, into this many pieces, by this split or the next that can.
    forced_pieces: int = 0
    first_split: int = 0

    def run(self, arguments: Arguments, whole: Outputs | None = None, is_piece: bool = False) -> Outputs:
        """The flattened result. It goes into `whole`, if that is given."""
        cut = None if is_piece and self.forced_pieces else self._choose_cut(arguments)
        if cut is None:
            prepared = {name: self._prepare(value) for name, value in arguments.items()}
            outputs = flatten_result(self.program.call(prepared, self.variant))
            if whole is not None:
                store(outputs, whole)
            return outputs

        units = cut.bounds[-1]
        shared = {name: value if name in cut.splittable else self._prepare(value) for name, value in arguments.items()}
        for begin, end in pairwise(cut.bounds):
            piece = shared | {n: share_of(arguments[n], axis, begin, end, units) for n, axis in cut.input_axes.items()}
            first = self.run(piece, is_piece=True) if whole is None else None
            whole = whole or self._allocate(first or [], cut)
            part = [
                (place, None if y is None else share_of(y, axis, begin, end, units))
                for (place, y), axis in zip(whole, cut.output_axes, strict=True)
            ]
            if first is None:
                self.run(piece, part, is_piece=True)
            else:
                store(first, part)
        return whole or []

    def _prepare(self, value: object) -> object:
        return map_values(value, lambda tensor: widen(tensor, self.variant).contiguous())

    def _choose_cut(self, arguments: Arguments) -> Cut | None:
        splits = list(self.program.split_axes(arguments) or []) if self.program.split_axes else []
        for at in range(len(splits)):
            input_axes, output_axes = splits[(self.first_split + at) % len(splits)]
            axes = {name: axis for name, axis in input_axes.items() if arguments.get(name) is not None}
            units = math.gcd(*(arguments[name].shape[axis] for name, axis in axes.items()))
            elements = sum(arguments[name].numel() for name in axes)
            pieces = min(units, self.forced_pieces or math.ceil(elements / self.piece_elements))
            if pieces > 1:
                bounds = [units * piece // pieces for piece in range(pieces + 1)]
                return Cut(axes, list(output_axes), bounds, {name for named, _ in splits for name in named})
        return None

    def _allocate(self, first_piece: Outputs, cut: Cut) -> Outputs:
        if len(first_piece) != len(cut.output_axes):
            raise ValueError(f"split_axes names {len(cut.output_axes)} output axes for {len(first_piece)} outputs")

        def enlarge(piece: torch.Tensor, axis: int) -> torch.Tensor:
            shape = list(piece.shape)
            shape[axis] = shape[axis] // cut.bounds[1] * cut.bounds[-1]
            return torch.empty(shape, dtype=self.stored_as.get(piece.dtype, piece.dtype))

        return [
            (place, None if y is None else enlarge(y, axis))
            for (place, y), axis in zip(first_piece, cut.output_axes, strict=True)
        ]
