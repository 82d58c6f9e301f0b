"""Python's builtins and containers, and the parts of its library that carry values or callables through."""

import functools
import math
from typing import TYPE_CHECKING

from . import operators
from .expressions import MORE, Spread
from .operators import SOME_BOOL, fold
from .values import (
    MOST_ITEMS,
    UNKNOWN,
    Class,
    Constant,
    Dictionary,
    External,
    Instance,
    Partial,
    Sequence,
    Tensor,
    Unknown,
    Value,
    any_of,
    element_of,
    grows,
    items_of,
    may_be_tensor,
    one_among,
    type_of,
    widen,
)

if TYPE_CHECKING:
    from .interpreter import Interpreter

CONSTANTS: dict[str, Value] = {f"math.{name}": getattr(math, name) for name in ("inf", "nan", "pi", "e")}
CONVERSIONS = {"builtins.int": int, "builtins.float": float, "builtins.bool": bool, "builtins.str": str}
OPERATOR_SYMBOLS = {f"operator.{function.__name__}": symbol for symbol, function in operators.FUNCTIONS.items()}
NUMERIC = {
    "triton.cdiv": (int, lambda a, b: (a + b - 1) // b),
    "triton.next_power_of_2": (int, lambda n: 1 << (n - 1).bit_length() if isinstance(n, int) and n > 0 else 0),
    "builtins.round": (int, round),
    **{f"math.{name}": (int, getattr(math, name)) for name in ("ceil", "floor", "gcd", "isqrt")},
    **{f"math.{name}": (float, getattr(math, name)) for name in ("sqrt", "log", "log2", "exp", "pow")},
}
TYPES: dict[str, type] = {"torch.Tensor": Tensor, **CONVERSIONS}


def call(walk: "Interpreter", name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    if any(isinstance(each, Spread) for each in arguments):
        return UNKNOWN
    first = arguments[0] if arguments else Sequence([])
    if name in NUMERIC:
        return walk.each(lambda *each: compute(name, *each), *arguments)
    if name in CONVERSIONS:
        return walk.each(lambda each: convert(CONVERSIONS[name], each), first)
    if name in OPERATOR_SYMBOLS and arguments:
        return walk.apply(OPERATOR_SYMBOLS[name], *arguments)
    match name.removeprefix("builtins."), arguments:
        case "len", [sized]:
            return walk.each(lambda each: Unknown(int) if (items := items_of(each)) is None else len(items), sized)
        case "range", [_, *_]:
            return make_range(arguments)
        case "list" | "tuple" | "torch.Size" | "iter", _:
            return operators.concatenate([first], walk.region, is_list=name == "builtins.list")
        case "set" | "frozenset" | "sorted", _:
            return Sequence(None, element_of(first), is_list=True)
        case "reversed", [source]:
            return Sequence(None, element_of(source)) if (items := items_of(source)) is None else Sequence(items[::-1])
        case "dict" | "collections.OrderedDict", _:
            named = {key: value for key, value in keywords.items() if key != MORE}
            result = walk.update(Dictionary({}, [UNKNOWN] if MORE in keywords else [], walk.region), first)
            return walk.update(result, Dictionary(named))
        case "zip", _:
            return zip_all(arguments)
        case "enumerate", [source, *_]:
            is_counted = len(arguments) == 1 and not keywords and (items := items_of(source)) is not None
            return zip_all(
                [Sequence([*range(len(items or []))]) if is_counted else Sequence(None, Unknown(int)), source]
            )
        case "map", [function, *sources]:
            rows = zip_all(sources)
            if rows.items is None:
                return Sequence(None, walk.call(function, rows.element.items, {}))
            return Sequence([walk.call(function, row.items, {}) for row in rows.items])
        case "filter", [_, source]:
            return Sequence(None, element_of(source))
        case "next", [source, *default]:
            return one_among([element_of(source), *default])
        case "min" | "max", [_, *_]:
            candidates = items_of(first) if len(arguments) == 1 else arguments
            if not candidates or keywords:
                return widen(element_of(first)) if len(arguments) == 1 else UNKNOWN
            return walk.each(lambda *each: extreme(walk, name == "builtins.max", list(each)), *candidates)
        case "sum" | "math.prod", [source, *start]:
            symbol, neutral = ("+", 0) if name == "builtins.sum" else ("*", 1)
            return accumulate(lambda a, b: walk.apply(symbol, a, b), source, start or [keywords.get("start", neutral)])
        case "functools.reduce", [function, source, *start]:
            return accumulate(lambda a, b: walk.call(function, [a, b], {}), source, start)
        case "abs", [number]:
            return fold(abs, number) if isinstance(number, Constant) else widen(walk.apply("unary +", number))
        case "pow", [base, exponent]:
            return walk.apply("**", base, exponent)
        case "divmod", [a, b]:
            return Sequence([walk.apply("//", a, b), walk.apply("%", a, b)])
        case "isinstance", [value, kinds]:
            return walk.each(is_instance, value, kinds)
        case "getattr", [owner, str(attribute), *default]:
            return one_among([walk.each(lambda each: walk.attribute(each, attribute), owner), *default])
        case "setattr", [owner, str(attribute), value]:
            return walk.store_attribute(owner, attribute, value)
        case "super", _:
            return walk.current_super()
        case "functools.partial", [function, *bound]:
            return Partial(function, bound, keywords)
        case "copy.copy" | "copy.deepcopy" | "typing.cast", [*_, value]:
            return value
        case "functools.cache" | "functools.lru_cache" | "torch.compile", [function] if type_of(function) is None:
            return function or UNKNOWN
    return UNKNOWN


def compute(name: str, *arguments: Value) -> Value:
    result_type, function = NUMERIC[name]
    if all(isinstance(each, Constant) for each in arguments):
        return fold(function, *arguments)
    keeps_growth = name in ("triton.cdiv", "triton.next_power_of_2", "math.ceil", "math.floor")
    return Unknown(result_type, keeps_growth and grows(arguments[0]) and all(type(n) is int for n in arguments[1:]))


def convert(to: type, value: Value) -> Value:
    return fold(to, value) if isinstance(value, Constant) else Unknown(to, to is int and grows(value))


def make_range(bounds: list[Value]) -> Sequence:
    if all(type(bound) is int for bound in bounds) and len(bounds) <= 3 and bounds[2:] != [0]:
        numbers = list(range(*bounds)[: MOST_ITEMS + 1])
        if len(numbers) <= MOST_ITEMS:
            return Sequence(list(numbers))
    return Sequence(None, Unknown(int))


def zip_all(sources: list[Value]) -> Sequence:
    known = [items for source in sources if (items := items_of(source)) is not None]
    if len(known) < len(sources):
        return Sequence(None, Sequence([element_of(source) for source in sources]))
    return Sequence([Sequence(list(row)) for row in zip(*known, strict=False)])


def extreme(walk: "Interpreter", is_max: bool, candidates: list[Value]) -> Value:
    if all(isinstance(each, Constant) for each in candidates):
        return fold(max if is_max else min, candidates)
    if any(map(may_be_tensor, candidates)):
        return walk.apply("<", candidates[0], candidates[-1])
    types = set(map(type_of, candidates))
    return Unknown(types.pop() if len(types) == 1 else None, (any if is_max else all)(map(grows, candidates)))


def accumulate(combine: Value, source: Value, start: list[Value]) -> Value:
    items = items_of(source)
    if items is not None:
        return functools.reduce(combine, [*start, *items]) if start or items else UNKNOWN
    element = element_of(source)
    result = combine(start[0] if start else element, element)
    return result if isinstance(result, Unknown) else widen(result)


def is_instance(value: Value, kinds: Value) -> Value:
    answers = set()
    for kind in items_of(kinds) or [kinds]:
        name = kind.name if isinstance(kind, External) else ""
        known_type = type(value) if isinstance(value, (*Constant, Tensor, Sequence, Dictionary)) else type_of(value)
        if isinstance(value, Instance) and (isinstance(kind, Class) or name == "torch.Tensor"):
            answers.add(kind in value.of.ancestors())
        elif name in TYPES and known_type:
            answers.add(issubclass(known_type, TYPES[name]))
        elif name in ("builtins.list", "builtins.tuple") and known_type not in (None, Sequence):
            answers.add(False)
        else:
            return SOME_BOOL
    return True in answers


def call_method(
    walk: "Interpreter", receiver: Value, name: str, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    if any(isinstance(each, Spread) for each in arguments):
        return UNKNOWN
    match receiver, name, arguments:
        case int(), "bit_length", []:
            return receiver.bit_length()
        case str(), "lower" | "upper" | "strip", []:
            return getattr(receiver, name)()
        case Sequence(), "append" | "add", [item]:
            operators.extend(receiver, Sequence([item]), walk.region)
        case Sequence(), "extend", [more]:
            operators.extend(receiver, more, walk.region)
        case Sequence(), "insert" | "pop" | "remove" | "sort" | "reverse" | "clear", _:
            operators.extend(receiver, Sequence(arguments[1:]), None)
            return receiver.element
        case Sequence(), "copy", []:
            return operators.concatenate([receiver], walk.region, is_list=True)
        case Sequence(), "numel", []:
            return call(walk, "math.prod", [receiver], {})
        case Dictionary(), "get" | "pop" | "setdefault", [key, *default]:
            found = walk.each(lambda each: operators.look_up(receiver, each, *(default or [None])), key)
            if name != "get":
                operators.store_item(receiver, key, any_of([found, UNKNOWN]), walk.region)
            return found
        case Dictionary(), "update", _:
            walk.update(receiver, call(walk, "builtins.dict", arguments, keywords))
        case Dictionary(), "copy", []:
            return walk.update(Dictionary({}, region=walk.region), receiver)
        case Dictionary(), "keys" | "values" | "items", []:
            keys, values = Sequence([*receiver.entries]), Sequence([*receiver.entries.values()])
            if receiver.others:
                keys, values = Sequence(None), Sequence(None, operators.look_up(receiver, UNKNOWN))
            return keys if name == "keys" else values if name == "values" else zip_all([keys, values])
    return UNKNOWN
