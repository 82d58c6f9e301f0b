"""What PyTorch's functions and methods give, and which of them leave work to PyTorch."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from ..abstract.expressions import MORE
from ..abstract.operators import FUNCTIONS, SOME_BOOL, subscript
from ..abstract.values import (
    SIZE,
    UNKNOWN,
    External,
    Memory,
    Method,
    Sequence,
    Tensor,
    Unknown,
    Value,
    alternatives,
    contents,
    integers_of,
    items_of,
    settle,
)
from ..kernel.tiles import TYPE_NAMES, bits_of, long_name
from . import allowed

if TYPE_CHECKING:
    from .interpreter import HostInterpreter as Walk

ON_DEVICE = External("torch.device.npu")
ON_HOST = External("torch.device.cpu")
SPECIAL_METHODS = {
    f"__{prefix}{function.__name__.strip('_')}__" for function in FUNCTIONS.values() for prefix in ("", "r", "i")
}
# A value with one of these attributes is a tensor.
TELLTALES = (
    allowed.QUERIES | allowed.COPIES | allowed.MOVES | allowed.VIEWS | allowed.NEW_TENSORS | allowed.CASTS.keys()
) - {"__len__", "real"} | allowed.names("shape dtype device ndim is_cuda is_npu sum mean abs exp sigmoid relu T")


def dtype_given(value: Value) -> str | None:
    if isinstance(value, Tensor):
        return value.dtype
    name = value.name.removeprefix("torch.") if isinstance(value, External) else ""
    if name not in TYPE_NAMES:
        return None
    return "bool" if name == "bool" else name if name.startswith("float8") else long_name(TYPE_NAMES[name])


def is_host(device: Value) -> bool:
    return device is None or device == ON_HOST or device == "cpu"


def sizes_of(tensor: Tensor) -> Sequence:
    return Sequence(None, SIZE) if tensor.shape is None else Sequence(list(tensor.shape))


def attribute(tensor: Tensor, name: str) -> Value:
    if name in allowed.VIEW_ATTRIBUTES:
        return tensor if name == "data" else replace(tensor, shape=None)
    known: dict[str, Value] = {
        "shape": sizes_of(tensor),
        "ndim": Unknown(int) if tensor.shape is None else len(tensor.shape),
        "dtype": External(f"torch.{tensor.dtype}") if tensor.dtype else UNKNOWN,
        "device": ON_DEVICE if tensor.memory is Memory.DEVICE else ON_HOST,
        **dict.fromkeys(["requires_grad", "is_cuda", "is_npu", "is_cpu", "is_meta", "is_sparse", "is_leaf"], SOME_BOOL),
        **dict.fromkeys(["itemsize", "nbytes"], Unknown(int)),
        **dict.fromkeys(["layout", "grad", "grad_fn", "names"], UNKNOWN),
    }
    return known.get(name, Method(tensor, name))


def query(tensor: Tensor, name: str, arguments: list[Value]) -> Value:
    match name:
        case "size":
            return subscript(sizes_of(tensor), arguments[0]) if arguments else sizes_of(tensor)
        case "stride":
            return Unknown(int) if arguments else Sequence(None, Unknown(int))
        case "numel" | "nelement":
            return SIZE if tensor.shape is None else math.prod(tensor.shape)
        case "dim" | "ndimension":
            return attribute(tensor, "ndim")
        case "element_size" if tensor.dtype:
            return max(bits_of(TYPE_NAMES[tensor.dtype]) // 8, 1)
        case "element_size" | "data_ptr" | "storage_offset" | "get_device":
            return Unknown(int)
    return SOME_BOOL if name.startswith("is_") else UNKNOWN


def compute(walk: "Walk", what: str, operands: list[Value]) -> Tensor:
    """The result of something that is not on the allow list."""
    tensors = [each for each in contents(operands) if isinstance(each, Tensor)]
    memories = {tensor.memory for tensor in tensors}
    if Memory.DEVICE in memories:
        is_padded_from_itself = any(each in ("reflect", "replicate") for each in operands)
        if what.rpartition(".")[2] in allowed.REARRANGEMENTS and not is_padded_from_itself:
            walk.report_rearrangement(what)
        else:
            walk.report_impure(what)
        return Tensor(has_host_results=is_from_host(Sequence(operands)))
    return Tensor(memory=Memory.FETCHED if Memory.FETCHED in memories else Memory.HOST)


def move(walk: "Walk", tensor: Tensor, to_host: bool) -> Tensor:
    if not to_host:
        return replace(tensor, memory=Memory.DEVICE, has_host_results=is_from_host(tensor))
    if tensor.memory is Memory.DEVICE:
        walk.report_fetch()
        return replace(tensor, memory=Memory.FETCHED)
    return tensor


def is_from_host(value: Value) -> bool:
    return any(
        isinstance(each, Tensor) and (each.has_host_results or each.memory is Memory.FETCHED)
        for each in contents([value])
    )


def convert(walk: "Walk", tensor: Tensor, arguments: list[Value], keywords: dict[str, Value]) -> Tensor:
    """Tensor.to. What is not known to be a device may be a dtype."""
    for target in map(
        settle, [*arguments[:2], *(keywords[key] for key in ("device", "dtype", MORE) if key in keywords)]
    ):
        walk.check_device(target)
        if isinstance(target, Tensor):
            tensor = replace(move(walk, tensor, target.memory is not Memory.DEVICE), dtype=target.dtype)
        elif isinstance(target, str) or target in (ON_DEVICE, ON_HOST):
            tensor = move(walk, tensor, is_host(target))
        elif target is not None and not isinstance(target, bool):
            tensor = replace(tensor, dtype=dtype_given(target))
    return tensor


def call_method(walk: "Walk", tensor: Tensor, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    first = arguments[0] if arguments else next(iter(keywords.values()), None)
    if name in allowed.QUERIES:
        return query(tensor, name, [] if first is None else [first])
    if name in allowed.COPIES:
        if name == "copy_":
            store(walk, tensor, first)
        return tensor
    if name in allowed.MOVES:
        walk.check_device(name)
        return convert(walk, tensor, arguments, keywords) if name == "to" else move(walk, tensor, name == "cpu")
    if name in allowed.CASTS or name in allowed.CASTS_BY_ARGUMENT:
        return (
            Unknown(str)
            if name == "type" and first is None
            else replace(tensor, dtype=allowed.CASTS.get(name) or dtype_given(first))
        )
    if name in allowed.VIEWS:
        may_retype = name.startswith("view") and len(arguments) <= 1 and not isinstance(first, Sequence | int | Tensor)
        return replace(tensor, shape=None, dtype=dtype_given(first) if may_retype else tensor.dtype)
    if name in allowed.SPLITS:
        return Sequence(None, replace(tensor, shape=None))
    if name in allowed.NEW_TENSORS:
        like = {"dtype": attribute(tensor, "dtype"), "device": attribute(tensor, "device")}
        return allocate(walk, name.removeprefix("new_"), arguments, like | keywords)
    if name in allowed.READS:
        return UNKNOWN if name == "item" else read_all(walk, tensor, name)
    if name == "__getitem__":
        return index(walk, tensor, first)
    return compute(walk, "an operator" if name in SPECIAL_METHODS else f"Tensor.{name}", [tensor, *arguments])


def read_all(walk: "Walk", tensor: Tensor, name: str) -> Value:
    """A NumPy array passes for a tensor on the host."""
    fetched = move(walk, tensor, to_host=True)
    return fetched if name == "numpy" else UNKNOWN


def store(walk: "Walk", target: Tensor, source: Value) -> None:
    if target.memory is Memory.DEVICE:
        target.has_host_results |= is_from_host(source)
    elif any(isinstance(each, Tensor) and each.memory is not Memory.HOST for each in alternatives(source)):
        target.memory = move(walk, Tensor(), to_host=True).memory


def index(walk: "Walk", tensor: Tensor, position: Value) -> Tensor:
    """Integers and slices give a view. A tensor or a list gathers."""
    parts = (items_of(position) or []) if isinstance(position, Sequence) and not position.is_list else [position]
    if any(isinstance(part, Tensor) or (isinstance(part, Sequence) and part.is_list) for part in parts):
        return compute(walk, "indexing by a tensor or a list", [tensor, position])
    return replace(tensor, shape=None)


def allocate(walk: "Walk", name: str, arguments: list[Value], keywords: dict[str, Value]) -> Tensor:
    first = settle(arguments[0] if arguments else keywords.get("size", keywords.get("data", UNKNOWN)))
    is_data = name in ("tensor", "as_tensor", "asarray", "from_numpy")
    if is_data and isinstance(first, Tensor):
        return convert(walk, first, [], keywords)
    shape = None
    if name in ("empty", "zeros", "ones", "rand", "randn", "full"):
        shape = integers_of(first if isinstance(first, Sequence) or not arguments else Sequence(arguments))
    usual = "float32" if shape is not None and name != "full" and MORE not in keywords else None
    device = keywords.get("device", keywords.get(MORE))
    walk.check_device(device)
    memory = Memory.HOST if is_host(device) else Memory.DEVICE
    return Tensor(dtype_given(keywords["dtype"]) if "dtype" in keywords else usual, shape, memory)


def call_function(walk: "Walk", name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    """`name` is in torch or torch_npu."""
    _, _, path = name.partition(".")
    parts, operands = path.split("."), [*arguments, *keywords.values()]
    first = settle(operands[0]) if operands else UNKNOWN
    if parts[0] in allowed.HARMLESS:
        if path == "device":
            walk.check_device(first)
            return ON_HOST if first == "cpu" else ON_DEVICE
        walk.check_device("cuda" if parts[0] == "cuda" and parts[-1] != "is_available" else None)
        return isinstance(first, Tensor) or SOME_BOOL if path == "is_tensor" else UNKNOWN
    if parts[0] == "ops" and len(parts) > 1 and parts[1] not in allowed.LIBRARY_OPERATORS:
        walk.call_other(UNKNOWN, arguments, keywords)
        return Tensor() if len(parts) > 2 else UNKNOWN
    short = parts[2] if parts[:2] == ["ops", "aten"] and len(parts) > 2 else path.removeprefix("Tensor.")
    if short in allowed.ALLOCATIONS:
        return allocate(walk, short, arguments, keywords)
    if short in allowed.GENERATORS:
        made = allocate(walk, short, arguments, keywords)
        if made.memory is Memory.DEVICE:
            walk.report_impure(f"{name} on the device", "Make it on the host and copy it over, or use tl.arange.")
        return made
    if short in allowed.ALLOCATIONS_LIKE or short in allowed.METHODS:
        walk.learn_tensor(first)
        tensor = first if isinstance(first, Tensor) else Tensor()
        if short in allowed.METHODS:
            return call_method(walk, tensor, short, arguments[1:], keywords if arguments else {})
        fresh = Tensor(tensor.dtype, tensor.shape, Memory.DEVICE if tensor.memory is Memory.DEVICE else Memory.HOST)
        return convert(walk, fresh, [], keywords)
    walk.learn_tensor(first)
    if path == "nn.functional.dropout" and keywords.get("training", (arguments[2:] or [True])[0]) is not True:
        return first
    if any(isinstance(each, Tensor) for each in contents(operands)):
        return compute(walk, name, operands)
    if any(each == UNKNOWN for each in contents(operands[:1])):
        walk.report_impure(name, is_sure=False)
    return UNKNOWN
