"""The reference's symbolic trace, from the types of the cases that the request gives."""

import inspect
import json
import os
from typing import Any

from ...model.program import ModelProgram
from ..function_program import FunctionProgram
from ..program import Program
from ..server import Job, Message
from ..values import Json, decode
from .trace import decode_types


def trace_of(program: Program, request: Message) -> Json:
    # Imported here, since no other job should wait for it.
    from ...symbolic import VERSION, Refusal, trace_function
    from ...symbolic.model_task import trace_model
    from ...symbolic.schema import case_values, parameter_of

    cases: list[dict[str, Any]] = [decode_types(case, -1) for case in request["cases"]]
    try:
        if isinstance(program, ModelProgram):
            return trace_model(program, request["name"], cases)
        assert isinstance(program, FunctionProgram)
        function = getattr(program.module, program.name)
        parameters = [parameter_of(decode(declared, -1), cases[0]) for declared in request["parameters"]]
        accepted = inspect.signature(function).parameters
        values = [case_values(parameters, case | program.attributes(case), accepted) for case in cases]
        return trace_function(function, program.name, parameters, values, request["outputs"])
    except Refusal as refusal:
        return {"version": VERSION, "refusal": str(refusal)}


def run(program: Program, request: Message, job: Job) -> Message:
    """The trace may be too long for a reply, so it goes to the shared memory."""
    from ...symbolic.routines import lowering_to

    with lowering_to(request["language"]):
        trace = trace_of(program, request)
    with open(os.dup(job.outputs), "w", encoding="ascii") as output:
        json.dump(trace, output, separators=(",", ":"), allow_nan=False)
    return {"refusal": trace.get("refusal", "")}
