"""Runs a task's own code on the CPU. It never loads a submission."""

import importlib
import os
import pkgutil

import torch

from ..model.program import ModelProgram
from ..model.shapes import warm_up
from ..model.task_file import STAGE_VARIABLE
from . import jobs
from .function_program import FunctionProgram
from .program import Program
from .server import Job, Message

JOBS = {
    module.name: importlib.import_module(f"{jobs.__name__}.{module.name}").run
    for module in pkgutil.iter_modules(jobs.__path__)
}

if STAGE_VARIABLE in os.environ:
    warm_up()


def load_program(request: Message) -> Program:
    if request["is_model"]:
        return ModelProgram(request["golden_file"])
    return FunctionProgram(request["golden_file"], request["function"], request["input_names"])


def handle(request: Message, job: Job) -> Message:
    with torch.no_grad():
        reply: Message = JOBS[request["job"]](load_program(request), request, job)
    return reply
