"""The calls that `cairn eval` would make, and whether they leave all their work to kernels."""

import ast
from dataclasses import dataclass

from ..model.source.scopes import parameters_of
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
    settle,
    type_of,
)
from .findings import Finding, Place
from .host import tensors
from .host.interpreter import PURITY_RULE, Call, HostInterpreter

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


def make_argument(
    function: Function, parameter: ast.arg, declared: str, example: Value, learnt: set[Argument]
) -> Value:
    for text in (declared, ast.unparse(parameter.annotation) if parameter.annotation else ""):
        if (value := value_of_type(text)) is not None:
            return value
    name = parameter.arg
    if isinstance(example, Tensor) or Argument(name) in learnt:
        return Tensor()
    if Argument(name, is_element=True) in learnt or any(isinstance(each, Tensor) for each in contents([example])):
        return Sequence(None, Tensor(), is_list=True)
    known_type = type_of(example) or type_of(function.defaults.get(name))
    return Unknown(known_type) if known_type else Unknown(argument=Argument(name))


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


def check_entry(walk: HostInterpreter, entry: Entry) -> Call | None:
    """None if there is no function of the user's to call."""
    is_model = isinstance(entry.value, Class)
    callee = construct(walk, entry) if is_model else entry.value
    function, bound_count, bound_names = callee, 0, set[str]()
    while isinstance(function, Partial):
        bound_count, bound_names = bound_count + len(function.arguments), bound_names | function.keywords.keys()
        function = function.function
    if not isinstance(function, Function):
        return None
    signature = function.node.args
    parameters = [each for each in parameters_of(signature)[bound_count:] if each.arg not in bound_names]
    named = [each for each in parameters if each not in (signature.vararg, signature.kwarg)]
    examples = dict(
        zip(named, (first_result(walk, entry.module, "get_inputs") if is_model else None) or [], strict=False)
    )
    # The first input is a tensor, or a list of them.
    presumed = {Argument(each.arg) for each in named[:1] if each.arg not in function.defaults and each not in examples}

    learnt: set[Argument] = set()
    for _ in range(MOST_PASSES):
        call = walk.entry = Call(f"{entry.name}.forward" if is_model else entry.name)
        given = {
            each.arg: make_argument(function, each, entry.schema.get(each.arg, ""), examples.get(each), learnt)
            for each in named
        }
        positional = [
            given.pop(each.arg)
            for each in named
            if each in (*signature.posonlyargs, *signature.args) and not bound_names
        ]
        if signature.vararg and not named:
            positional.append(Spread(Tensor()))
            given |= {MORE: UNKNOWN} if signature.kwarg else {}
        try:
            result = walk.call(callee, positional, given)
        finally:
            walk.entry = None
        learnt_now = call.tensor_arguments | {
            each for each in presumed if each._replace(is_element=True) not in learnt | call.tensor_arguments
        }
        if learnt_now <= learnt:
            break
        learnt |= learnt_now

    place = Place(str(function.scope.source.path), function.node.lineno)
    if tensors.is_from_host(result):
        message = f"{call.name} returns values that went by way of the host"
        call.findings.add(Finding("host-computation", True, place, message, "Compute them in a kernel.", PURITY_RULE))
    if not call.launched and not call.calls_unknown_code:
        message = f"{call.name} launches no kernel"
        call.findings.add(
            Finding("no-launch", True, place, message, "Launch one, as in kernel[grid](...).", PURITY_RULE)
        )
    return call
