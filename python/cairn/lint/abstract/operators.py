"""Python's operators and indexing, on anything but tensors and tiles."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from .values import (
    MOST_ITEMS,
    UNKNOWN,
    Constant,
    Dictionary,
    External,
    Sequence,
    Slice,
    Unknown,
    Value,
    alternatives,
    any_of,
    element_of,
    grows,
    items_of,
    one_among,
    truth,
    type_of,
)

# An operator goes by its symbol. The functions of the `operator` module have the same names as the special methods.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "@": operator.matmul,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "unary -": operator.neg,
    "unary +": operator.pos,
    "~": operator.invert,
}
SYMBOLS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"},
    **{ast.MatMult: "@", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"},
    **{ast.USub: "unary -", ast.UAdd: "unary +", ast.Invert: "~", ast.Not: "not"},
}
COMPARISONS = {"==", "!=", "<", "<=", ">", ">="}
SOME_BOOL = Unknown(bool)
MOST_BITS = 256
MOST_CHARACTERS = 1000


def fold(function: Callable[..., Any], *constants: Value) -> Value:
    """The result if it is a constant of modest size. What would raise at run time is not lint's concern."""
    try:
        result = function(*constants)
    except (ArithmeticError, TypeError, ValueError):
        return UNKNOWN
    if isinstance(result, int) and result.bit_length() > MOST_BITS:
        return Unknown(int)
    if isinstance(result, str) and len(result) > MOST_CHARACTERS:
        return Unknown(str)
    return result if isinstance(result, Constant) else UNKNOWN


def negate(value: bool | None) -> Value:
    return SOME_BOOL if value is None else not value


def are_equal(a: Value, b: Value) -> bool | None:
    if isinstance(a, Constant) and isinstance(b, Constant):
        return bool(a == b)
    if isinstance(a, External) and isinstance(b, External):
        return True if a == b else None  # Two names may mean one thing.
    if a is None or b is None:
        other = b if a is None else a
        return None if isinstance(other, External) or (isinstance(other, Unknown) and not other.of_type) else False
    return None


def contains(container: Value, item: Value) -> bool | None:
    if isinstance(container, str) and isinstance(item, str):
        return item in container
    items = items_of(container)
    if items is None:
        return None
    matches = {are_equal(item, each) if len(alternatives(each)) == 1 else None for each in items}
    return True if True in matches else None if None in matches else False


def operate(symbol: str, operands: list[Value], region: object) -> Value:
    a, b = operands[0], operands[-1]
    if symbol == "not":
        return negate(truth(a))
    if symbol in ("is", "==", "is not", "!=", "in", "not in"):
        holds = contains(b, a) if symbol.endswith("in") else are_equal(a, b)
        return SOME_BOOL if holds is None else holds == (symbol in ("is", "==", "in"))
    if isinstance(a, Sequence) or isinstance(b, Sequence):
        return combine_sequences(symbol, a, b, region)
    types = {type_of(each) for each in operands}
    if str in types and symbol in ("*", "%"):
        return Unknown(str)
    is_huge = symbol in ("**", "<<") and isinstance(b, int) and b > MOST_BITS
    if all(isinstance(each, Constant) for each in operands) and not is_huge:
        return fold(FUNCTIONS[symbol], *operands)
    arguments = {getattr(each, "argument", None) for each in operands if type_of(each) is None}
    if arguments:
        return Unknown(argument=arguments.pop() if len(arguments) == 1 else None)
    if symbol in COMPARISONS:
        return SOME_BOOL
    result_type = str if str in types else float if float in types or symbol == "/" else int
    if symbol in ("//", "/", ">>", "-"):
        return Unknown(result_type, grows(a) and isinstance(b, Constant))
    return Unknown(result_type, symbol in ("+", "*") and (grows(a) or grows(b)))


def combine_sequences(symbol: str, a: Value, b: Value, region: object) -> Value:
    if symbol == "+" and isinstance(a, Sequence) and isinstance(b, Sequence):
        return concatenate([a, b], region, a.is_list)
    sequence, count = (a, b) if isinstance(a, Sequence) else (b, a)
    if symbol != "*":
        return SOME_BOOL if symbol in COMPARISONS else UNKNOWN
    if type(count) is int and abs(count) <= MOST_ITEMS:
        return concatenate([sequence] * count, region, sequence.is_list)
    return Sequence(None, element_of(sequence), region, sequence.is_list)


def concatenate(parts: list[Value], region: object, is_list: bool) -> Sequence:
    known = [items_of(part) for part in parts]
    items = [item for each in known for item in each or []]
    if None not in known and len(items) <= MOST_ITEMS:
        return Sequence(items, region=region, is_list=is_list)
    unknown = [element_of(part) for part, each in zip(parts, known, strict=True) if each is None]
    return Sequence(None, one_among([*items, *unknown]), region, is_list)


def is_key(value: Value) -> bool:
    return isinstance(value, (*Constant, External))


def look_up(dictionary: Dictionary, key: Value, *default: Value) -> Value:
    if isinstance(key, Constant) and not dictionary.others:
        return dictionary.entries.get(key, default[0] if default else UNKNOWN)
    if is_key(key) and key in dictionary.entries:
        return dictionary.entries[key]
    known = [] if isinstance(key, Constant) else dictionary.entries.values()
    return one_among([*known, *dictionary.others, *default])


def subscript(container: Value, index: Value) -> Value:
    if isinstance(container, Dictionary):
        return look_up(container, index)
    items = items_of(container)
    if not isinstance(index, Slice):
        is_known = items is not None and isinstance(index, int) and -len(items) <= index < len(items)
        return items[index] if items and is_known else element_of(container)
    bounds = index.lower, index.upper, index.step
    if items is not None and all(isinstance(bound, int | None) for bound in bounds) and index.step != 0:
        return Sequence(items[slice(*bounds)], is_list=getattr(container, "is_list", False))
    return Sequence(None, element_of(container)) if isinstance(container, Sequence) else UNKNOWN


def store_item(container: Value, index: Value, value: Value, region: object) -> None:
    """`region` is where the assignment stands. Elsewhere than where the container was made, it may not happen."""
    if isinstance(container, Dictionary):
        if not is_key(index):
            container.others = [one_among([*container.others, value])]
        elif container.region is region:
            container.entries[index] = value
        else:
            container.entries[index] = any_of([container.entries.get(index, UNKNOWN), value])
            container.others = container.others or [UNKNOWN]
    elif isinstance(container, Sequence):
        items = container.items
        if items and isinstance(index, int) and -len(items) <= index < len(items):
            items[index] = value if container.region is region else any_of([items[index], value])
        else:
            extend(container, value if isinstance(index, Slice) else Sequence([value]), None)


def extend(sequence: Sequence, more: Value, region: object) -> None:
    """With another region than the list's own, its length is no longer known."""
    longer = concatenate([sequence, more], region, is_list=True)
    if region is not None and sequence.region is region:
        sequence.items, sequence.element = longer.items, longer.element
    else:
        sequence.items, sequence.element = None, element_of(longer)
