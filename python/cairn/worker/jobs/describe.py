"""What only the task's Python can tell: its hooks, and each case's attributes with their defaults."""

import torch

from ..program import Program
from ..server import Job, Message
from ..values import Encoder, decode


def run(program: Program, request: Message, job: Job) -> Message:
    given = decode(request["attributes"], job.inputs)
    return {
        "attributes": Encoder(job.outputs).encode([program.attributes(one) for one in given]),
        "has_input_hook": program.has("get_input"),
        "has_output_hook": program.has("get_output"),
        "torch_version": str(torch.__version__),
        "can_split": program.split_axes is not None,
    }
