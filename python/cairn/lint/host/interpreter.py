"""Follows host code, through its tensors to its launches."""

import ast
import sys
from dataclasses import dataclass, field

from ..abstract import library
from ..abstract.interpreter import Interpreter
from ..abstract.operators import FUNCTIONS
from ..abstract.paths import OutOfSteps
from ..abstract.values import (
    SIZE,
    UNKNOWN,
    Argument,
    Constant,
    Either,
    External,
    Function,
    Instance,
    Kernel,
    Sequence,
    Tensor,
    Unknown,
    Value,
    alternatives,
    contents,
    settle,
)
from ..findings import Finding, Findings, Note, Place
from ..kernel.specialisation import Analysis, Specialisation, analyse
from ..rules import Rules
from ..sources import Source, Sources
from . import launches, layers, tensors

KIND_TESTS = {"builtins.isinstance", "builtins.hasattr", "torch.is_tensor"}
PURITY_RULE = "A call may allocate, take views, fill, copy and cast. Its own kernels must do all arithmetic."


@dataclass
class Call:
    """What is seen during one call of an entry point."""

    name: str
    findings: Findings = field(default_factory=Findings)
    launched: set[ast.AST] = field(default_factory=set)
    tensor_arguments: set[Argument] = field(default_factory=set)  # Those of unknown kind that were used as tensors.
    calls_unknown_code: bool = False


@dataclass(eq=False)
class KindTest:
    """The origin of a test of an argument's type. What is done with it under such a test says nothing of all calls."""

    argument: str


class HostInterpreter(Interpreter):
    def __init__(self, sources: Sources, rules: Rules) -> None:
        super().__init__(sources)
        self.rules = rules
        self.findings = Findings()
        self.entry: Call | None = None  # Purity matters only inside one.
        self.kernels: dict[ast.AST, Function] = {}
        self.functions: dict[ast.AST, Function] = {}
        self.launched: set[ast.AST] = set()
        self.analyses: dict[tuple[object, ...], Analysis] = {}
        self.unfinished: list[Place] = []
        self.expected_failures = 0  # How many enclosing blocks catch what is raised.

    # What is reported.

    def report(self, kind: str, is_error: bool, message: str, fix: str) -> None:
        self.findings.add(Finding(kind, is_error, self.place, message, fix))

    def callers(self) -> tuple[Note, ...]:
        calls = [(frame.call, frame.function) for frame in self.frames if frame.call and frame.function][:0:-1]
        return tuple((place, f"{function.name} is called here") for place, function in calls[:4])

    def report_impure(self, what: str, fix: str = "Do it in a kernel.", is_sure: bool = True) -> None:
        if self.entry:
            message = f"{what} leaves work of {self.entry.name} to PyTorch" + (
                "" if is_sure else ", if it gets a tensor"
            )
            finding = Finding("torch-computation", is_sure, self.place, message, fix, PURITY_RULE, notes=self.callers())
            self.entry.findings.add(finding)

    def report_rearrangement(self, what: str) -> None:
        if self.entry:
            message = f"{what} has PyTorch move data for {self.entry.name}, in timed copies"
            fix = "Do it in a kernel. Such copies may not make the result."
            self.entry.findings.add(Finding("torch-copy", False, self.place, message, fix, notes=self.callers()))

    def report_fetch(self) -> None:
        if self.entry:
            message = f"{self.entry.name} copies a tensor to the host"
            rule = "A call may copy under 4 KiB to the host in all."
            fix = "Unless it has only a few values, leave it on the device."
            self.entry.findings.add(Finding("host-copy", False, self.place, message, fix, rule, notes=self.callers()))

    def check_device(self, device: Value) -> None:
        if isinstance(device, str) and device.partition(":")[0] == "cuda":
            self.report("gpu-leftover", False, "there is no cuda device on Ascend", "Use npu, or the input's device.")

    def learn_tensor(self, value: Value) -> None:
        tested = {origin.argument for origin in self.assumed if isinstance(origin, KindTest)}
        if self.entry and isinstance(value, Unknown) and value.argument and value.argument.name not in tested:
            self.entry.tensor_arguments.add(value.argument)

    # Kernels.

    def add_kernel(self, kernel: Kernel) -> Kernel:
        self.kernels[kernel.function.node] = kernel.function
        return kernel

    def note_launch(self, kernel: Kernel) -> None:
        self.launched.add(kernel.function.node)
        if self.entry:
            self.entry.launched.add(kernel.function.node)

    def analysis_of(self, specialisation: Specialisation) -> Analysis:
        key = specialisation.key
        if key not in self.analyses:
            try:
                self.analyses[key] = analyse(specialisation, self, self.rules)
            except OutOfSteps:
                self.unfinished.append(specialisation.definition)
                self.analyses[key] = Analysis(specialisation, Findings(), False, set())
        return self.analyses[key]

    def add_alternatives(self, variants: list[launches.Variant]) -> None:
        findings = [each for _, each in variants]
        if self.expected_failures:
            self.findings.add_alternatives([*findings, Findings()], "the code around the launch expects it to fail")
            return
        self.findings.add_alternatives(findings, "the launch has other configurations, which may work")
        if len(variants) == 1:
            variants[0][0].may_fail = False

    # The walk.

    def execute_module(self, source: Source) -> None:
        """What a module does as it is imported is no part of the call that imports it."""
        entry, self.entry = self.entry, None
        try:
            super().execute_module(source)
        finally:
            self.entry = entry

    def execute(self, node: ast.stmt) -> bool:
        is_caught = isinstance(node, ast.Try) and bool(node.handlers)
        is_caught |= isinstance(node, ast.With) and any("raises(" in ast.unparse(item) for item in node.items)
        self.expected_failures += is_caught
        try:
            return super().execute(node)
        finally:
            self.expected_failures -= is_caught

    def make_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Function:
        self.functions[node] = super().make_function(node)
        return self.functions[node]

    def operate(self, symbol: str, *operands: Value) -> Value:
        if symbol in FUNCTIONS and any(isinstance(each, Tensor) for each in operands):
            if any(each is None or isinstance(each, str | Sequence) for each in operands):
                return UNKNOWN
            return tensors.compute(self, f"`{symbol.removeprefix('unary ')}` on a tensor", list(operands))
        names = [tensors.dtype_given(each) for each in operands if isinstance(each, External)]
        if symbol in ("==", "!=", "is", "is not") and len(names) == 2 and None not in names:
            return (names[0] == names[1]) == (symbol in ("==", "is"))
        return super().operate(symbol, *operands)

    def subscript(self, container: Value, index: Value) -> Value:
        if isinstance(container, Kernel):
            return launches.Launcher(container, index)
        if isinstance(container, Tensor):
            return tensors.index(self, container, index)
        return super().subscript(container, index)

    def store_item(self, container: Value, index: Value, value: Value) -> None:
        if isinstance(container, Tensor):
            tensors.index(self, container, index)
            tensors.store(self, container, value)
        super().store_item(container, index, value)

    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Tensor):
            return tensors.attribute(owner, name)
        if isinstance(owner, layers.Layer):
            return layers.attribute(owner, name)
        if isinstance(owner, External) and owner.name.startswith("torch.device."):
            return Unknown(int) if name == "index" else Unknown(str)
        if name in tensors.TELLTALES:
            self.learn_tensor(owner)
            self.check_device(name if isinstance(owner, Unknown) else None)
            if isinstance(owner, Unknown) and name == "shape":
                return Sequence(None, SIZE)
        return super().attribute(owner, name)

    def inherited(self, owner: Value, base: External, name: str) -> Value:
        return layers.inherited(self, owner, base.name, name)

    def call_external(self, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        root, short_name = name.partition(".")[0], name.rpartition(".")[2]
        if name in KIND_TESTS and arguments and isinstance(arguments[0], Unknown) and arguments[0].argument:
            return Either(KindTest(arguments[0].argument.name), True, False)
        if name.startswith("torch.nn.") and short_name[0].isupper():
            return layers.construct(self, short_name, arguments)
        if root in ("torch", "torch_npu") and name not in ("torch.Size", "torch.compile"):
            return tensors.call_function(self, name, arguments, keywords)
        if root == "triton" and name not in library.NUMERIC:
            return launches.call(self, name, arguments, keywords)
        if name == "builtins.abs" and arguments and isinstance(settle(arguments[0]), Tensor):
            return tensors.compute(self, "abs of a tensor", arguments)
        if name == "builtins.len" and arguments and isinstance(arguments[0], Tensor):
            return tensors.query(arguments[0], "size", [0])
        if root in ("numpy", "scipy"):
            has_array = any(isinstance(each, Tensor) for each in contents(arguments))
            return tensors.compute(self, name, arguments) if has_array and short_name != "shape" else UNKNOWN
        if root not in (*sys.stdlib_module_names, "torch", "triton") or root in ("ctypes", "importlib"):
            return self.call_other(UNKNOWN, arguments, keywords)
        return super().call_external(name, arguments, keywords)

    def call_method(self, receiver: Value, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        if isinstance(receiver, Tensor):
            return tensors.call_method(self, receiver, name, arguments, keywords)
        if isinstance(receiver, layers.Layer | Instance):
            return layers.call_method(self, receiver, name, arguments)
        return super().call_method(receiver, name, arguments, keywords)

    def call_other(self, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        if isinstance(callee, launches.Launcher):
            launches.launch(self, callee, arguments, keywords)
        elif isinstance(callee, layers.Layer | Sequence):
            return layers.call(self, callee, arguments)
        elif self.entry and not all(isinstance(each, Constant) for each in alternatives(callee)):
            self.entry.calls_unknown_code = True
        return UNKNOWN
