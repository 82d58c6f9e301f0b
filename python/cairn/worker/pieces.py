"""Computes a reference in pieces along the axes that its `split_axes` names, so that temporaries stay small."""

import math
from collections.abc import Sequence

import torch

from .program import Arguments, Program, Split, Variant, widen
from .values import flatten_result, map_values

PIECE_ELEMENTS = 1 << 20

Outputs = list[tuple[int, torch.Tensor | None]]


def choose_split(splits: Sequence[Split], arguments: Arguments, piece_elements: int) -> tuple[Split, list[int]] | None:
    """The first split that is worth making, with its cuts: from 0 to the number of units that all its axes share."""
    for input_axes, output_axes in splits:
        axes = {name: axis for name, axis in input_axes.items() if arguments[name] is not None}
        units = math.gcd(*(arguments[name].shape[axis] for name, axis in axes.items()))
        pieces = min(units, math.ceil(sum(arguments[name].numel() for name in axes) / piece_elements))
        if pieces > 1:
            return (axes, output_axes), [units * at // pieces for at in range(pieces + 1)]
    return None


def share_of(tensor: torch.Tensor, axis: int, begin: int, end: int, units: int) -> torch.Tensor:
    unit = tensor.shape[axis] // units
    return tensor.narrow(axis, begin * unit, (end - begin) * unit)


def compute_in_pieces(
    program: Program,
    arguments: Arguments,
    variant: Variant,
    stored_as: dict[torch.dtype, torch.dtype],
    piece_elements: int,
) -> Outputs:
    """The flattened result. Outputs that are joined from pieces change their dtypes as `stored_as` says."""

    def prepared(value: object) -> object:
        return map_values(value, lambda tensor: widen(tensor.contiguous(), variant))

    def allocate(piece: torch.Tensor, axis: int, piece_units: int, units: int) -> torch.Tensor:
        shape = list(piece.shape)
        shape[axis] = shape[axis] // piece_units * units
        return torch.empty(shape, dtype=stored_as.get(piece.dtype, piece.dtype))

    def compute(arguments: Arguments, whole: Outputs | None) -> Outputs:
        """Fills `whole` if it is given."""
        chosen = choose_split(program.split_axes(arguments), arguments, piece_elements) if program.split_axes else None
        if chosen is None:
            outputs = flatten_result(
                program.call({name: prepared(value) for name, value in arguments.items()}, variant)
            )
            if whole is not None:
                store(outputs, whole)
            return outputs

        (input_axes, output_axes), cuts = chosen
        # What every piece needs is widened once, unless a further split may cut it.
        later = {name for axes, _ in program.split_axes(arguments) for name in axes} if program.split_axes else set()
        shared = {name: value if name in later else prepared(value) for name, value in arguments.items()}
        for begin, end in zip(cuts, cuts[1:], strict=False):
            piece = shared | {n: share_of(arguments[n], axis, begin, end, cuts[-1]) for n, axis in input_axes.items()}
            first = None
            if whole is None:
                first = compute(piece, None)
                if len(first) != len(output_axes):
                    raise ValueError(f"split_axes names {len(output_axes)} output axes for {len(first)} outputs")
                whole = [
                    (place, None if y is None else allocate(y, axis, end - begin, cuts[-1]))
                    for (place, y), axis in zip(first, output_axes, strict=True)
                ]
            part = [
                (place, None if y is None else share_of(y, axis, begin, end, cuts[-1]))
                for (place, y), axis in zip(whole, output_axes, strict=True)
            ]
            if first is None:
                compute(piece, part)
            else:
                store(first, part)
        return whole or []

    return compute(arguments, None)


def store(outputs: Outputs, places: Outputs) -> None:
    for (_, output), (_, place) in zip(outputs, places, strict=True):
        if output is None or place is None:
            continue
        if output.shape != place.shape:
            raise ValueError(
                f"split_axes is wrong: a piece gave {list(output.shape)} for a share of {list(place.shape)}"
            )
        place.copy_(output)
