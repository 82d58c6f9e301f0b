"""The cases of a Model file."""

from ...model.program import ModelProgram
from ...model.survey import Survey
from ..server import Job, Message
from ..values import Encoder


def run(program: ModelProgram, request: Message, job: Job) -> Message:
    survey = Survey(program.file, request["manifest"], request["memory_bytes"])
    reply: Message = Encoder(job.outputs).encode(survey.run(request["wants_small"], request["case_ids"]))
    return reply
