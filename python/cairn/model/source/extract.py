"""`cairn tasks extract`: a self-contained task from a module or a function."""

import ast
import copy
import textwrap
from pathlib import Path
from typing import Any

from .examples import CallFinder, Example, FlagReader
from .inline import Inliner
from .module import Module, Project, SourceError
from .scopes import defaults_of, global_names, parameters_of

Target = ast.ClassDef | ast.FunctionDef
NEW = "cairn_new_"  # Before the names of what is written here, while the user's file may still have the same ones.
NO_TARGETS = ("main", "get_inputs", "get_init_inputs")


def choose_target(module: Module, name: str) -> Target:
    """Without a name: Model, else the one module or else the one function that nothing else builds on."""
    defined = {s.name: s for s in module.tree.body if isinstance(s, Target)}
    if name or "Model" in defined:
        if (name or "Model") not in defined:
            raise SourceError(
                f"{module.path} defines no class or function {name}. It has: {', '.join(defined) or 'none'}."
            )
        return defined[name or "Model"]
    classes = [
        s for s in defined.values() if isinstance(s, ast.ClassDef) and s.bases and find_method(module, s, "forward")
    ]
    functions = [s for s in defined.values() if isinstance(s, ast.FunctionDef) and parameters_of(s.args)]
    choices = [s for s in classes or functions if s.name not in NO_TARGETS and not s.name.startswith(("_", "test"))]
    used = {n.id for s in choices for n in global_names(s) if n.id != s.name}
    outermost = [s for s in choices if s.name not in used]
    if len(outermost) != 1:
        raise SourceError(
            f"{module.path}: say what to extract, as FILE.py:NAME. It has: {', '.join(defined) or 'none'}."
        )
    return outermost[0]


def find_method(module: Module, owner: ast.ClassDef, name: str) -> ast.FunctionDef | None:
    """Its own, or that of a base class in the same file."""
    own = [s for s in owner.body if isinstance(s, ast.FunctionDef) and s.name == name]
    bases = [s for base in owner.bases for s in module.statements.get(ast.unparse(base), []) if s.lineno < owner.lineno]
    inherited = (find_method(module, base, name) for base in bases if isinstance(base, ast.ClassDef))
    return own[-1] if own else next(filter(None, inherited), None)


class Signature:
    def __init__(self, function: ast.FunctionDef | None, is_method: bool) -> None:
        """Without `function`, nothing is known."""
        arguments = function.args if function else ast.arguments([], [], None, [], [], None, [])
        self.names = [p.arg for p in [*arguments.posonlyargs, *arguments.args]][is_method:]
        self.defaults = {name: ast.unparse(value) for name, value in defaults_of(arguments).items()}
        self.required = [n for n in [*self.names, *(p.arg for p in arguments.kwonlyargs)] if n not in self.defaults]

    def collect(self, example: Example) -> str:
        """A list, which every harness takes, unless some argument can only go by name."""
        given = dict(zip(self.names, example.args, strict=False)) | example.kwargs
        if not example.kwargs:
            return f"[{', '.join(example.args)}]"
        if set(example.kwargs) <= set(self.names[len(example.args) :]):
            listed = self.names[: 1 + max(map(self.names.index, example.kwargs))]
            if set(listed) <= set(given) | set(self.defaults):
                return f"[{', '.join(given.get(name) or self.defaults[name] for name in listed)}]"
        if len(given) != len(example.args) + len(example.kwargs):
            raise SourceError(f"cannot place the arguments {', '.join(example.kwargs)}. Name all of them, or none.")
        return "{" + ", ".join(f'"{name}": {value}' for name, value in given.items()) + "}"


def function_text(name: str, example: Example, signature: Signature) -> str:
    body = "\n".join([*example.setup, f"return {signature.collect(example)}"])
    return f"def {NEW}{name}():\n{textwrap.indent(body, '    ')}"


def as_forward(function: ast.FunctionDef) -> ast.FunctionDef:
    """Without annotations. Other harnesses pass everything by position, so keyword options become plain ones."""
    forward = copy.deepcopy(function)
    arguments = forward.args
    for parameter in parameters_of(arguments):
        parameter.annotation = None
    if arguments.vararg is None and all(arguments.kw_defaults):
        arguments.args += arguments.kwonlyargs
        arguments.defaults += filter(None, arguments.kw_defaults)
        arguments.kwonlyargs, arguments.kw_defaults = [], []
    return forward


def wrap_function(function: ast.FunctionDef) -> str:
    arguments = function.args
    passed = [p.arg for p in [*arguments.posonlyargs, *arguments.args]]
    passed += [f"*{p.arg}" for p in [arguments.vararg] if p] + [f"{p.arg}={p.arg}" for p in arguments.kwonlyargs]
    passed += [f"**{p.arg}" for p in [arguments.kwarg] if p]
    own = "model" if "self" in passed else "self"
    arguments = as_forward(function).args
    (arguments.posonlyargs or arguments.args).insert(0, ast.arg(own))
    return (
        f"class {NEW}Model(torch.nn.Module):\n    def forward({ast.unparse(arguments)}):\n"
        f"        return {function.name}({', '.join(passed)})"
    )


def wrap_class(name: str, methods: list[str]) -> str:
    lines = [f"class {NEW}Model({name}):", "    def __init__(self, *args, **kwargs):"]
    return "\n".join([*lines, "        super().__init__(*args, **kwargs)", *(f"        self.{m}" for m in methods)])


def extract(request: dict[str, Any]) -> dict[str, Any]:
    """The task's `text`, the `name` of what it was made from, and `notes` on how."""
    module = Module(Path(request["source"]))
    target = choose_target(module, request["name"])
    finder = CallFinder(module, target.name)
    if isinstance(target, ast.ClassDef):
        signatures = [Signature(find_method(module, target, method), True) for method in ("__init__", "forward")]
        found_init, found_inputs = finder.find_module_call()
    elif request["init"]:
        raise SourceError(f"--init is for a class, and {target.name} is a function. Pass its arguments with --input.")
    else:
        signatures = [Signature(None, False), Signature(as_forward(target), False)]
        found_init, found_inputs = None, finder.find_function_call()

    taken = (
        set(module.statements)
        | {n.id for site, _ in finder.calls for s in site.before for n in global_names(s)}
        | {"torch", "Model"}
    )
    exports, constants, functions, notes = {}, [], [], []
    methods = found_init.methods if found_init and not request["inputs"] else []
    wanted = [
        ("get_init_inputs", "--init", request["init"], found_init),
        ("get_inputs", "--input", request["inputs"], found_inputs),
    ]
    for (name, flag, values, example), signature in zip(wanted, signatures, strict=True):
        if values:
            reader = FlagReader(flag, signature.names, taken)
            example = reader.read(values)
            if flag == "--input" and reader.float_dtypes[:1] not in ([], ["float32"]):
                methods = [f"to(torch.{reader.float_dtypes[0]})"]
        elif (
            name in module.statements
            and (target.name == "Model" or "Model" not in module.statements)
            and (flag == "--input" or isinstance(target, ast.ClassDef))
        ):
            exports[name] = name
            continue
        elif example:
            notes.append(f"Took {name} from the call at line {example.line}.")
        elif flag == "--input" or signature.required:
            missing = f" ({', '.join(signature.required)})" if signature.required else ""
            raise SourceError(
                f"{module.path}:{target.lineno}: found no call that shows the arguments{missing} of {target.name}. "
                f"Give each with {flag}, such as {flag} {'1024' if flag == '--init' else repr('float16[32,1024]')}."
            )
        constants += (example := example or Example()).constants
        functions.append(function_text(name, example, signature))
        exports[NEW + name] = name

    wrappers = []
    if isinstance(target, ast.FunctionDef) or methods:
        wrappers = [wrap_function(target) if isinstance(target, ast.FunctionDef) else wrap_class(target.name, methods)]
    exports = {NEW + "Model" if wrappers else target.name: "Model"} | exports
    added = "\n".join(["import torch", *wrappers, *dict.fromkeys(constants), *reversed(functions)])
    main = Module(module.path, f"{module.text}\n\n{added}\n")
    inliner = Inliner(Project(main, Path(request["folder"])), main, exports)
    text = inliner.text()
    notes += [f"Inlined what it uses of {file}." for file in inliner.inlined_files()]
    is_a_task_already = all(old == new for old, new in exports.items()) and not inliner.uses
    header = f"# A task made from {target.name} in {module.path.name!r}.\n\n"
    return {"name": target.name, "text": module.text if is_a_task_already else header + text, "notes": notes}
