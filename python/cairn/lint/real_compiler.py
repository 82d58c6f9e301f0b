"""Gives the jobs of compile_jobs.py to the makers' compilers, as far as they go without a device or CANN.

This is a script for another Python, which has triton-ascend, so it imports nothing of Cairn's. Its arguments are the
request's file and the reply's. It works in the current folder.
"""

import ast
import importlib
import importlib.metadata
import importlib.util
import json
import re
import subprocess
import sys
import types
from pathlib import Path
from typing import Any

Job = dict[str, Any]
STAGES = ("nothing", "TTIR", "linalg", "memory planning")
MOST_SECONDS = 60


class Lacking(Exception):
    """This version of the compiler has not something that the kernel names."""


class Refusal(Exception):
    def __init__(self, message: str, kind: str = "compile-error", place: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.fields = {"message": message[:1000], "kind": kind, **(place or {})}


def find_external(name: str) -> Any:
    found = importlib.import_module(name.partition(".")[0])
    for part in name.split(".")[1:]:
        try:
            found = (
                getattr(found, part) if hasattr(found, part) else importlib.import_module(f"{found.__name__}.{part}")
            )
        except (ImportError, AttributeError):
            raise Lacking(f"this triton-ascend has no {name}") from None
    return found


def decode(value: dict[str, Any], functions: list[Any]) -> Any:
    ((kind, content),) = value.items()
    if kind == "constant":
        return float(content) if content in ("inf", "-inf", "nan") else ast.literal_eval(content)
    if kind == "tuple":
        return tuple(decode(item, functions) for item in content)
    if kind == "module":
        module = types.ModuleType("user")
        vars(module).update({name: decode_global(item, functions) for name, item in content.items()})
        return module
    return find_external(content) if kind == "external" else functions[content]


def decode_global(value: dict[str, Any], functions: list[Any]) -> Any:
    decoded = decode(value, functions)
    return find_external("triton.language.constexpr")(decoded) if value.keys() & {"constant", "tuple"} else decoded


def load_functions(job: Job, folder: Path) -> list[Any]:
    """Triton reads a function's source from its file, so each gets one."""
    functions: list[Any] = []
    namespaces: list[dict[str, Any]] = []
    for index, function in enumerate(job["functions"]):
        path = folder / f"function{index}.py"
        path.write_text(function["source"] + "\n", "utf-8")
        early = {
            name: value for name, value in function["globals"].items() if not value.keys() & {"function", "module"}
        }
        namespaces.append({"__name__": "user", **{name: decode_global(value, []) for name, value in early.items()}})
        exec(compile(function["source"], str(path), "exec"), namespaces[-1])
        functions.append(find_external("triton.jit")(namespaces[-1][function["name"]]))
    for function, namespace in zip(job["functions"], namespaces, strict=True):
        namespace.update({name: decode_global(value, functions) for name, value in function["globals"].items()})
    return functions


def explain(error: BaseException, job: Job, functions: list[Any]) -> Exception:
    """The front end wraps an error once for each call that leads to it."""
    place = None
    while True:
        for function, compiled in zip(job["functions"], functions, strict=False):
            if getattr(error, "src", None) == compiled.src and hasattr(node := getattr(error, "node", None), "lineno"):
                place = {"file": function["file"], "line": function["line"] + node.lineno - 1}  # type: ignore[union-attr]
        if error.__cause__ is None:
            break
        error = error.__cause__
    message = str(getattr(error, "error_message", None) or error)
    if missing := re.search(r"module '(triton[\w.]*)' has no attribute '(\w+)'", message):
        return Lacking(f"this triton-ascend has no {missing[1]}.{missing[2]}")
    return Refusal(message, place=place)


def first_error(output: str) -> str:
    lines = re.findall(r"(?:error|ERROR|Assertion)\W+(.*)", output)
    specific = [line for line in lines if "hivmc" not in line and "Failed to run" not in line]
    return str(next(iter(specific), "the compiler crashed"))


class Compilation:
    def __init__(self, job: Job, folder: Path, request: dict[str, Any]) -> None:
        self.job, self.folder, self.request = job, folder, request
        self.stage = 0  # The last that it passed.
        self.ub_bytes: int | None = None

    def run(self) -> None:
        linalg = self.lower()
        if self.request["planner"]:
            self.plan_memory(linalg)

    def lower(self) -> str:
        ir = importlib.import_module("triton._C.libtriton").ir
        compiler = importlib.import_module("triton.compiler.compiler")
        target = find_external("triton.backends.compiler.GPUTarget")("npu", self.request["soc_name"], 0)
        backend = compiler.make_backend(target)
        options = backend.parse_options({"multibuffer": self.job["multibuffer"]})
        stages: dict[str, Any] = {}
        backend.add_stages(stages, options)
        metadata = {"hash": "lint", "target": target, **vars(options)}
        context = ir.context()
        ir.load_dialects(context)
        backend.load_dialects(context)
        functions: list[Any] = []
        try:
            functions = load_functions(self.job, self.folder)
            constants = {name: decode(value, functions) for name, value in self.job["constants"].items()}
            source = compiler.ASTSource(functions[0], self.job["signature"], constants)
            module = source.make_ir(options, backend.get_codegen_implementation(), backend.get_module_map(), context)
            module = stages["ttir"](module, metadata)
            self.stage += 1
            linalg = stages["ttadapter"](module, metadata)
            self.stage += 1
        except subprocess.CalledProcessError as error:
            raise Refusal(first_error(error.stderr.decode(errors="replace"))) from None
        except Lacking:
            raise
        except Exception as error:
            raise explain(error, self.job, functions) from None
        return re.sub(r', mix_mode\s*=\s*"[^"]*"', "", linalg)  # For the launcher; the next compiler does not take it.

    def plan_memory(self, linalg: str) -> None:
        """bishengir-compile goes on to call hivmc, which comes with CANN. To fail only there is to pass."""
        (self.folder / "kernel.mlir").write_text(linalg)
        switches = ("auto-bind-sub-block", "hfusion-compile", "hivm-compile", "triton-kernel-compile", "memory-display")
        command = [self.request["planner"], "kernel.mlir", "-o", "kernel", f"--target={self.request['soc_name']}"]
        command += [f"--enable-auto-multi-buffer={self.job['multibuffer']}", *(f"--enable-{s}=true" for s in switches)]
        try:
            done = subprocess.run(command, cwd=self.folder, capture_output=True, timeout=MOST_SECONDS)
        except subprocess.TimeoutExpired:
            raise Lacking(f"memory planning took over {MOST_SECONDS} s") from None
        output = (done.stdout + done.stderr).decode(errors="replace")
        if done.returncode != 0 and "External hivmc run fails" not in output:
            if overflow := re.search(r"(\w+) overflow, requires (\d+) bits while (\d+) bits", output):
                memory, need, capacity = overflow[1], int(overflow[2]) // 8, int(overflow[3]) // 8
                message = f"the compiler's plan needs {need} bytes of {memory.upper()}, which has {capacity}"
                raise Refusal(message, "ub-overflow" if memory == "ub" else "cube-overflow")
            raise Refusal(first_error(output))
        self.stage += 1
        plans = [
            plan for path in self.folder.glob("memory_info_*.json") for plan in json.loads(path.read_text())["Record"]
        ]
        buffers = [buffer for plan in plans if plan["scope"] == "ub" for buffer in plan["memory_info_array"] or []]
        self.ub_bytes = max((at + buffer["extent"] // 8 for buffer in buffers for at in buffer["offset"]), default=0)


def compile_job(job: Job, folder: Path, request: dict[str, Any]) -> dict[str, Any]:
    finding = job["finding"]
    compilation = Compilation(job, folder, request)
    result = {"kernel": finding["kernel"], "file": finding["file"], "line": finding["line"]}
    result |= {"skipped": job.get("skipped", ""), "guessed": job.get("guessed", [])}
    try:
        if not result["skipped"]:
            folder.mkdir()
            compilation.run()
    except Lacking as lacking:
        result["skipped"] = str(lacking)
    except Refusal as refusal:
        notes = [f"the makers' compiler stopped in {STAGES[compilation.stage + 1]}"]
        notes += [f"these types are guesses: {', '.join(job['guessed'])}"] if job["guessed"] else []
        finding["notes"] += [{"file": "", "line": 0, "message": note} for note in notes]
        result["finding"] = (
            finding | refusal.fields | {"severity": "warning" if job["guessed"] or job["may_fail"] else "error"}
        )
    return result | {"stage": STAGES[compilation.stage], "ub_bytes": compilation.ub_bytes}


def main(request: dict[str, Any]) -> dict[str, Any]:
    try:
        versions = [f"triton-ascend {importlib.metadata.version('triton-ascend')}"]
        importlib.import_module("triton")
    except Exception as error:
        return {"error": f"{sys.executable} cannot import triton-ascend: {error}"}
    package = importlib.util.find_spec("ascendnpuir")
    if not request["planner"] and package and package.origin:
        request["planner"] = str(Path(package.origin).parent / "bin" / "bishengir-compile")
    if request["planner"]:
        said = subprocess.run([request["planner"], "--version"], capture_output=True, text=True, timeout=MOST_SECONDS)
        if not (version := re.search(r"bishengir-compile \S+", said.stdout)):
            return {"error": f"{request['planner']} is no bishengir-compile"}
        versions.append(version[0])
    results = [compile_job(job, Path(f"job{index}").absolute(), request) for index, job in enumerate(request["jobs"])]
    return {"compilers": " and ".join(versions), "results": results}


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(main(json.loads(Path(sys.argv[1]).read_text("utf-8")))))
