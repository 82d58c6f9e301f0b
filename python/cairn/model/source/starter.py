"""`cairn new` for a Model task: a ModelNew with the Model's constructor, and a forward that launches a kernel."""

import ast
import textwrap
from pathlib import Path
from typing import Any

from .inline import Inliner
from .module import Module, Project
from .scopes import parameters_of


def write_model_new(request: dict[str, Any]) -> dict[str, Any]:
    """`launcher` is source that defines `launch_kernel`, and `first` names the first tensor that forward gets."""
    module = Module(Path(request["source"]))
    lines = module.text.rstrip("\n").split("\n")
    model = module.statements.get("Model", [None])[-1]
    exported = "Model"
    if not isinstance(model, ast.ClassDef) or model.body[0].lineno == model.lineno:
        exported = "ModelNew"
        lines += ["class ModelNew(Model):", '    """Only forward differs."""']
        model = ast.parse("\n".join(lines)).body[-1]
        assert isinstance(model, ast.ClassDef)
    indent = lines[model.body[0].lineno - 1][: model.body[0].col_offset]
    forward = next((s for s in model.body if isinstance(s, ast.FunctionDef) and s.name == "forward"), None)

    begin = end = model.end_lineno or 0
    header, first, original = "\ndef forward(self, *inputs):", "inputs[0]", []
    if forward:
        begin, end = (
            min([forward.lineno, *(node.lineno for node in forward.decorator_list)]) - 1,
            forward.end_lineno or 0,
        )
        header = f"def forward({ast.unparse(forward.args)}):"
        is_parameter = request["first"].partition("[")[0] in [
            parameter.arg for parameter in parameters_of(forward.args)
        ]
        first = request["first"] if is_parameter else "None"
        statements = forward.body[ast.get_docstring(forward) is not None :]
        original = ["The task computes:", *(f"  {line}" for s in statements for line in ast.unparse(s).split("\n"))]
    body = [*(f"# {line}" for line in original), f"return launch_kernel({first})"]
    lines[begin:end] = textwrap.indent("\n".join([header, *(indent + line for line in body)]), indent).split("\n")

    main = Module(module.path, "\n".join([*lines, "", request["launcher"]]))
    return {"text": Inliner(Project(main, module.folder), main, {exported: "ModelNew"}).text()}
