"""What only the task's Python can tell: its hooks, and each case's attributes with their defaults."""

from ..program import Program
from ..server import Job, Message
from ..values import Encoder, decode


def run(program: Program, request: Message, job: Job) -> Message:
    given = decode(request["attributes"], job.inputs)
    return {
        "attributes": Encoder(job.outputs).encode([program.attributes(one) for one in given]),
        "has_input_hook": program.has("get_input"),
        "has_output_hook": program.has("get_output"),
        "can_split": program.split_axes is not None,
    }
