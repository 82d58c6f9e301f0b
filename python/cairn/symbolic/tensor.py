"""The stand-in for a tensor. Unlike a node it can change, and share its elements with its views."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import torch

from . import operators  # noqa: F401  Fills the registry.
from .dtypes import shown
from .graph import Node, Part, Step, broadcast
from .names import is_plain_name
from .operators.creation import constant_tensor
from .primitives import view, viewed
from .promotion import converted, written_into
from .recording import Refusal, current, reference_frame
from .registry import OPERATORS, Operator, Pieces
from .sequences import product
from .symbols import Value, pinned, text

KEYWORD_ALIASES = {"axis": "dim", "keepdims": "keepdim"}
IGNORED_KEYWORDS = {"device", "requires_grad", "layout", "pin_memory", "memory_format", "non_blocking", "_stacklevel"}
RESHAPES = {"reshape", "flatten"}
KEEP_ORDER = RESHAPES | {"unflatten", "squeeze", "unsqueeze"}

NEED_VALUES = dict.fromkeys(["item", "tolist", "numpy", "equal", "allclose"], "Python would need a tensor's values")
NEED_VALUES |= dict.fromkeys(
    ["nonzero", "argwhere", "masked_select", "unique", "unique_consecutive", "bincount"],
    "the shape of its result depends on the values",
)


def refusal_of(name: str) -> Refusal:
    return Refusal(f"{name}: {NEED_VALUES.get(name, 'no decomposition into the primitives of a sketch')}")


class Tensor:
    device = torch.device("cpu")
    layout = torch.strided
    requires_grad = is_cuda = is_nested = is_sparse = is_meta = False
    is_input = False  # Its clone has the same node, but may be changed.

    def __init__(self, node: Node, base: "Tensor | None" = None, steps: tuple[Step, ...] = ()) -> None:
        self._node = node
        self._recording = current()
        self._base = base
        self._steps = steps
        self._base_node = None if base is None else base.node

    @property
    def node(self) -> Node:
        if self._base is not None and self._base.node is not self._base_node:
            self._base_node = self._base.node
            self._node = viewed(self._base_node, self._steps)
        return self._node

    def view_with(self, node: Node, source: Node) -> "Tensor":
        """`node` is a view of `source`, which is what this tensor held at the time."""
        steps: list[Step] = []
        step = node
        while step is not source:
            if step.op != "view":  # Indexing with a tensor copies.
                return Tensor(node)
            steps.insert(0, (step.function, step.detail))
            step = step.args[0]
        if self.node is not source:
            node = viewed(self.node, steps)
        return Tensor(node, self if self._base is None else self._base, (*self._steps, *steps))

    def overwrite(self, value: Node, name: str) -> "Tensor":
        old = self.node
        root = self if self._base is None else self._base
        if root.is_input:
            raise Refusal(f"{name} changes the input {root.node.detail}")
        if broadcast(old.example, value.example) != old.example:
            raise ValueError(f"{name}: a result of shape {list(value.example)} does not fit {list(old.example)}")
        value = converted(value, old.dtype)
        if not value.extent:
            value = view("expand", value, old.shape) if old.extent else value
        if self._base is not None:
            functions = [function for function, _ in self._steps]
            if any(step in RESHAPES and set(functions[:at]) - KEEP_ORDER for at, step in enumerate(functions)):
                raise Refusal(f"{name} changes a reshaped view, which may or may not be a copy")
            whole = written_into(root.node, Part(value, self._steps), True) if self._steps else value
            root._node = self._base_node = whole
        self._node = value
        return self

    @property
    def dtype(self) -> Any:
        return shown(self.node.dtype)

    @property
    def shape(self) -> Value:
        return self.node.shape

    @property
    def ndim(self) -> Value:
        return self.node.rank

    @property
    def data(self) -> "Tensor":
        return self

    def dim(self) -> Value:
        return self.node.rank

    def size(self, dim: Value = None) -> Value:
        return self.shape if dim is None else self.node.size(dim)

    def numel(self) -> Value:
        return product(self.shape)

    ndimension, nelement = dim, numel

    def requires_grad_(self, requires_grad: bool = True) -> "Tensor":
        return self

    def is_contiguous(self, **_: object) -> bool:
        return True

    def __len__(self) -> int:
        return int(pinned(self.size(0)))

    def __iter__(self) -> Iterator["Tensor"]:
        return iter(invoke("unbind", (self,), {}))

    def __getitem__(self, index: Any) -> Any:
        return invoke("Tensor.getitem", (self, index), {})

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(value, Tensor) and value._base is not None and not has_tensor(index):
            target = self[index]
            if target._base is value._base and text(target._steps) == text(value._steps):
                return  # `x[i] += v` has written through the view already.
        self.overwrite(invoke("Tensor.setitem", (self, index, value), {}).node, "setitem")

    def __bool__(self) -> bool:
        raise Refusal("bool(tensor): the control flow depends on the values")

    def __float__(self) -> float:
        raise refusal_of("item")

    def __int__(self) -> int:
        raise refusal_of("item")

    __index__ = __int__

    def __hash__(self) -> int:
        return id(self)

    def __repr__(self) -> str:
        return "tensor"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or not hasattr(torch.Tensor, name):
            raise AttributeError(f"'Tensor' object has no attribute {name!r}")
        key = f"Tensor.{name}" if find(f"Tensor.{name}") else name
        if not callable(getattr(torch.Tensor, name)):
            return invoke(key, (self,), {})
        return lambda *args, **kwargs: invoke(key, (self, *args), kwargs)

    @classmethod
    def __torch_function__(cls, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        """For a function that the reference took hold of before it was traced, and for methods of real tensors."""
        name = getattr(function, "__name__", str(function))
        if name in SPECIAL_METHODS:
            return SPECIAL_METHODS[name](*args)
        if getattr(torch.Tensor, name, None) is function and find(f"Tensor.{name}"):
            return invoke(f"Tensor.{name}", args, kwargs or {})
        return invoke(ORIGINALS.get(id(function), name), args, kwargs or {})


ORIGINALS: dict[int, str] = {}  # The registry's name for each function of PyTorch, by its id.


def has_tensor(index: Any) -> bool:
    return any(isinstance(x, (Tensor, torch.Tensor, list)) for x in (index if isinstance(index, tuple) else [index]))


def find(name: str) -> Operator | None:
    return OPERATORS.get(name.removesuffix("_"))


def to_nodes(value: Any) -> Any:
    if isinstance(value, Tensor):
        if value._recording is not current():
            raise Refusal("it keeps a computed tensor from one call to the next")
        return value.node
    if isinstance(value, torch.Tensor):
        return constant_tensor(value)
    if isinstance(value, Pieces):
        value = tuple(value)
    if isinstance(value, (list, tuple)):
        return (list if isinstance(value, list) else tuple)(map(to_nodes, value))
    return value


def to_tensors(value: Any, wrap: Callable[[Node], Tensor]) -> Any:
    if isinstance(value, Node):
        return wrap(value)
    if isinstance(value, Pieces):
        return Pieces(value.length, lambda at: wrap(value.piece(at)))
    if isinstance(value, tuple):
        members = [to_tensors(member, wrap) for member in value]
        return type(value)(*members) if hasattr(value, "_fields") else tuple(members)
    return value


def name_nodes() -> None:
    """After the variables that hold them."""
    for name, value in reference_frame().f_locals.items():
        if isinstance(value, Tensor) and not value._node.name and value._node.op != "input" and is_plain_name(name):
            value._node.name = name


def invoke(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Calls the operator of that name in the registry, or its in-place form."""
    label = name.removeprefix("Tensor.").removeprefix("F.")
    found = find(name)
    if found is None:
        raise refusal_of(label)
    name_nodes()
    kwargs = {KEYWORD_ALIASES.get(key, key): value for key, value in kwargs.items() if key not in IGNORED_KEYWORDS}
    if "input" in kwargs and "input" not in found.parameters:
        args = (kwargs.pop("input"), *args)
    target = kwargs.pop("out", None)
    is_inplace = (dict(zip(found.parameters, args, strict=False)) | kwargs).get("inplace") and "dropout" not in name
    if name.endswith("_") or is_inplace:
        target = args[0]
    if target is not None and (found.is_view or not isinstance(target, Tensor)):
        raise refusal_of(label)

    given, named = to_nodes(args), {key: to_nodes(value) for key, value in kwargs.items()}
    try:
        result = found.function(*given, **named)
    except TypeError:
        try:
            inspect.signature(found.function).bind(*given, **named)
        except TypeError as mismatch:
            raise Refusal(f"{label}: not with these arguments ({mismatch})") from None
        raise
    except Refusal as refusal:
        raise Refusal(f"{label}: {str(refusal).removeprefix(label + ': ')}").with_traceback(
            refusal.__traceback__
        ) from None
    if target is not None:
        return target.overwrite(result, label)
    if found.is_view and isinstance(args[0], Tensor):
        return to_tensors(result, lambda node: args[0].view_with(node, given[0]))
    return to_tensors(result, Tensor)


def _special_methods() -> dict[str, Callable[..., Any]]:
    def method(name: str, is_reflected: bool = False) -> Callable[..., Any]:
        def call(*args: Any) -> Any:
            if name in ("eq", "ne") and args[1] is None:
                return name == "ne"
            return invoke(name, args[::-1] if is_reflected else args, {})

        return call

    binary = {name: name for name in ("add", "sub", "mul", "pow", "matmul")}
    binary |= {"truediv": "div", "floordiv": "floor_divide", "mod": "remainder"}
    binary |= {name: f"bitwise_{name}" for name in ("and", "or", "xor")}
    binary |= {"lshift": "bitwise_left_shift", "rshift": "bitwise_right_shift"}
    others = {name: name for name in ("eq", "ne", "lt", "le", "gt", "ge", "neg", "abs")}
    methods = {f"__{sign}__": method(name) for sign, name in (binary | others).items()}
    methods |= {f"__r{sign}__": method(name, is_reflected=True) for sign, name in binary.items()}
    methods |= {f"__i{sign}__": method(f"{name}_") for sign, name in binary.items() if name != "matmul"}
    return methods | {"__invert__": method("bitwise_not"), "__pos__": method("positive")}


SPECIAL_METHODS = _special_methods()
for _name, _method in SPECIAL_METHODS.items():
    setattr(Tensor, _name, _method)
SPECIAL_METHODS["__getitem__"] = Tensor.__getitem__
