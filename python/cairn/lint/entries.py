"""The calls that `cairn eval` would make, and whether they leave all their work to kernels."""

import ast
from dataclasses import dataclass

from .abstract.expressions import MORE, Spread
from .abstract.values import (
    UNKNOWN,
    Argument,
    Class,
    Function,
    Instance,
    Memory,
    Partial,
    Scope,
    Sequence,
    Tensor,
    Unknown,
    Value,
    contents,
    items_of,
    may_be_tensor,
    settle,
    type_of,
)
from .findings import Finding
from .host import tensors
from .host.interpreter import PURITY_RULE, Call, HostInterpreter
from .kernel.specialisation import definition_of

Schemas = dict[str, dict[str, str]]  # For each operator, the type of each parameter: "Tensor[]?".
NUMBER_TYPES: dict[str, type] = {"int": int, "float": float, "bool": bool, "str": str, "SymInt": int}
MOST_PASSES = 4


@dataclass
class Entry:
    name: str
    value: Value  # A class, or something to call.
    module: Scope
    schema: dict[str, str]


def plain_name(name: str) -> str:
    return name.replace("_", "").lower()


def find_entries(module: Scope, wanted: list[str], schemas: Schemas) -> list[Entry]:
    """`wanted` names classes and functions. Without it, they are ModelNew and the operators of cann_bench."""
    by_name = {plain_name(name): schema for name, schema in schemas.items()}
    names = wanted or ["ModelNew"]
    if module.source.name == "cann_bench" and not wanted:
        public = [
            name for name, value in module.names.items() if name[0] != "_" and isinstance(value, Function | Partial)
        ]
        scored = [name for name in public if plain_name(name) in by_name]
        exported = [name for name in items_of(module.names.get("__all__")) or [] if name in public]
        names += list(dict.fromkeys([*scored, *exported])) or public
    found = [(name, settle(module.names.get(name))) for name in names]
    return [
        Entry(name, value, module, by_name.get(plain_name(name), {}))
        for name, value in found
        if isinstance(value, Class | Function | Partial)
    ]


def value_of_type(text: str) -> Value:
    """For a type as a schema or an annotation writes it. None if that does not tell."""
    is_list = (
        any(word in text.lower() for word in ("list", "tuple", "sequence", "[]")) or text.rstrip("?")[-2:-1].isdigit()
    )
    words = {word for word in text.translate({ord(c): " " for c in "[],|?.'\"()!"}).split()}
    numbers = {NUMBER_TYPES[word] for word in words & NUMBER_TYPES.keys()}
    if "Tensor" in words:
        return None if numbers else Sequence(None, Tensor(), is_list=True) if is_list else Tensor()
    if not numbers:
        return None
    if len(numbers) > 1 or "None" in words or "Optional" in words or "?" in text:
        return UNKNOWN
    return Sequence(None, Unknown(numbers.pop())) if is_list else Unknown(numbers.pop())


def first_result(walk: HostInterpreter, module: Scope, name: str) -> list[Value] | None:
    """What a function of a task file, such as get_inputs, returns."""
    return items_of(walk.call(module.names[name], [], {})) if name in module.names else None


def construct(walk: HostInterpreter, entry: Entry) -> Value:
    given = first_result(walk, entry.module, "get_init_inputs")
    if given is None:
        model = walk.construct(entry.value, [Spread(UNKNOWN)], {MORE: UNKNOWN})
    else:
        model = walk.construct(entry.value, list(given), {})
    pending, seen = [model], {model}
    while pending:  # The judge moves the model's tensors to the device.
        for value in contents(pending.pop().names.values()):
            if isinstance(value, Tensor):
                value.memory, value.dtype = Memory.DEVICE, None
            elif isinstance(value, Instance) and value not in seen:
                pending.append(value)
                seen.add(value)
    return walk.attribute(model, "forward")


class Caller:
    """Calls an entry point with arguments of the kinds that it is known to take."""

    def __init__(self, walk: HostInterpreter, entry: Entry, callee: Value, function: Function) -> None:
        self.walk, self.entry, self.callee, self.function = walk, entry, callee, function
        self.is_model = isinstance(entry.value, Class)
        signature, bound_count, self.bound_names = function.node.args, 0, set[str]()
        while isinstance(callee, Partial):
            bound_count += len(callee.arguments)
            self.bound_names.update(callee.keywords)
            callee = callee.function
        self.positional = [*signature.posonlyargs, *signature.args][bound_count:]
        self.parameters = [
            each for each in (*self.positional, *signature.kwonlyargs) if each.arg not in self.bound_names
        ]
        examples = first_result(walk, entry.module, "get_inputs") if self.is_model else None
        self.examples = dict(zip(self.positional, examples or [], strict=False))
        self.learnt: set[Argument] = set()

    def make_argument(self, parameter: ast.arg) -> Value:
        name, example = parameter.arg, self.examples.get(parameter)
        for text in (
            self.entry.schema.get(name, ""),
            ast.unparse(parameter.annotation) if parameter.annotation else "",
        ):
            if (value := value_of_type(text)) is not None:
                return value
        if isinstance(example, Tensor) or Argument(name) in self.learnt:
            return Tensor()
        if Argument(name, is_element=True) in self.learnt or any(map(may_be_tensor, contents([example]))):
            return Sequence(None, Tensor(), is_list=True)
        known_type = type_of(example) or type_of(self.function.defaults.get(name))
        return Unknown(known_type) if known_type else Unknown(argument=Argument(name))

    def call_once(self) -> tuple[Call, Value]:
        keywords = {each.arg: self.make_argument(each) for each in self.parameters}
        arguments = [] if self.bound_names else [keywords.pop(each.arg) for each in self.positional]
        if self.function.node.args.vararg and not self.parameters:
            arguments.append(Spread(Tensor()))
        call = self.walk.entry = Call(f"{self.entry.name}.forward" if self.is_model else self.entry.name)
        try:
            return call, self.walk.call(self.callee, arguments, keywords)
        finally:
            self.walk.entry = None

    def call(self) -> tuple[Call, Value]:
        """Again and again, while it shows more of its arguments to be tensors."""
        required = [each.arg for each in self.parameters[:1] if each.arg not in self.function.defaults]
        for _ in range(MOST_PASSES):
            call, result = self.call_once()
            known = self.learnt | call.tensor_arguments
            # The first input is a tensor, unless it is a list of them.
            known |= {Argument(name) for name in required if Argument(name, True) not in known and not self.examples}
            if known == self.learnt:
                break
            self.learnt = known
        return call, result


def check_entry(walk: HostInterpreter, entry: Entry) -> Call | None:
    """None if there is no function of the user's to call."""
    function = callee = construct(walk, entry) if isinstance(entry.value, Class) else entry.value
    while isinstance(function, Partial):
        function = function.function
    if not isinstance(function, Function):
        return None
    if function.wraps and function.node.args.vararg:
        function = function.wraps
    call, result = Caller(walk, entry, callee, function).call()

    def report(kind: str, message: str, fix: str) -> None:
        call.findings.add(Finding(kind, True, definition_of(function), f"{call.name} {message}", fix, PURITY_RULE))

    if tensors.is_from_host(result):
        report("host-computation", "returns values that went by way of the host", "Compute them in a kernel.")
    if not call.launched and not call.calls_unknown_code:
        report("no-launch", "launches no kernel", "Launch one, as in kernel[grid](...).")
    return call
