"""A Model case's inputs and weights, made by the task's own code."""

from ...model.program import ModelProgram
from ...model.task_file import Recipe
from ..server import Job, Message
from ..values import Encoder


def run(program: ModelProgram, request: Message, job: Job) -> Message:
    return {"inputs": Encoder(job.outputs).encode(program.make_inputs(Recipe(**request["recipe"]), request["seed"]))}
