"""Applies the task's `get_input` to drawn inputs."""

from ..program import Program
from ..server import Job, Message
from ..values import Encoder, decode


def run(program: Program, request: Message, job: Job) -> Message:
    inputs = program.rewrite_inputs(decode(request["inputs"], job.inputs), decode(request["attributes"], job.inputs))
    return {"inputs": Encoder(job.outputs).encode(inputs)}
