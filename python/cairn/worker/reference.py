"""Runs a task's own code on the CPU. It never loads a submission."""

import importlib
import pkgutil

import torch

from . import jobs
from .function_program import FunctionProgram
from .program import Program
from .server import Job, Message

JOBS = {
    module.name: importlib.import_module(f"{jobs.__name__}.{module.name}").run
    for module in pkgutil.iter_modules(jobs.__path__)
}


def load_program(request: Message) -> Program:
    return FunctionProgram(request["golden_file"], request["function"], request["input_names"])


def handle(request: Message, job: Job) -> Message:
    with torch.no_grad():
        reply: Message = JOBS[request["job"]](load_program(request), request, job)
    return reply
