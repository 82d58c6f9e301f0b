"""The graph of the reference's native variant, for each set of arguments that the request gives."""

import json
import os
from typing import Any

import torch

from ...trace import NeedsValues, TooManyOperators, trace, use_compiled_shape_rules
from ..program import Program
from ..server import Job, Message
from ..values import Json, decode


def decode_types(encoded: Json, descriptor: int) -> Any:
    if isinstance(encoded, list):
        return [decode_types(member, descriptor) for member in encoded]
    if not isinstance(encoded, dict) or "$float" in encoded:
        return decode(encoded, descriptor)
    if "$tensor" not in encoded:
        return {name: decode_types(member, descriptor) for name, member in encoded.items()}
    place = encoded["$tensor"]
    return torch.empty(place["shape"], dtype=getattr(torch, place["dtype"]), device="meta")


def run(program: Program, request: Message, job: Job) -> Message:
    """The graphs may be too long for a reply, so they go to the shared memory, as a line each.

    A line is a string if the case is refused. With `shapes_only`, it is null if the case needs a real run.
    """
    shapes_only = request["shapes_only"]
    if shapes_only:
        use_compiled_shape_rules()
    with open(os.dup(job.outputs), "w", encoding="ascii") as lines:
        for encoded in request["cases"]:
            try:
                arguments = (decode_types if shapes_only else decode)(encoded, job.inputs)
                graph = trace(lambda given: program.call(given, "native"), arguments)
            except TooManyOperators as refusal:
                graph = str(refusal)
            except (Exception, NeedsValues):
                if not shapes_only:
                    raise
                graph = None  # If the fault is the reference's own, the real run meets it again.
            lines.write(json.dumps(graph, separators=(",", ":"), allow_nan=False) + "\n")
    return {}
