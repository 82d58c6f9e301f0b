"""Collects the statements of one kernel in the tile IR, and prints them."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from .errors import Finding, Mistake, NotSupported, Place
from .types import Shape, dtype
from .values import Tensor

MAX_STATEMENTS = 500_000
MAX_DEPTH = 60
MAX_RANK = 8


@dataclass
class Region:
    parameters: list[Tensor]
    statements: list["Statement"] = field(default_factory=list)
    pure_results: dict[tuple[Any, ...], Tensor] = field(default_factory=dict)


@dataclass
class Statement:
    name: str
    operands: Sequence[Tensor]
    results: Sequence[Tensor]
    attributes: str
    place: Place
    regions: Sequence[Region]


@dataclass(frozen=True)
class Options:
    """The launch options that change a kernel."""

    debug: bool = False
    multibuffer: bool = True


class Builder:
    def __init__(self, place: Place, options: Options) -> None:
        self.place = place  # Of the statements that come next.
        self.callers: list[Place] = []
        self.options = options
        self.warnings: dict[tuple[str, Place], Finding] = {}
        self.globals_read: dict[tuple[int, str], tuple[dict[str, Any], Any]] = {}
        self.signals: set[tuple[Any, ...]] = set()  # What sync_block_set has sent so far.
        self.sub_vector: tuple[int, Tensor] | None = None  # Where sub_vec_id() is first called, and what it gives.
        self.body = Region([])
        self._open = [self.body]
        self._is_lowered = False
        self._value_count = 0
        self._statement_count = 0

    @property
    def current_region(self) -> Region:
        return self._open[-1]

    def new_value(self, element: dtype, shape: Shape = ()) -> Tensor:
        if len(shape) > MAX_RANK:
            raise NotSupported(f"tiles of more than {MAX_RANK} dimensions")
        self._value_count += 1
        return Tensor(f"%{self._value_count}", element, shape)

    def new_values_like(self, models: Sequence[Tensor]) -> list[Tensor]:
        return [self.new_value(model.dtype, model.shape) for model in models]

    def emit(
        self,
        name: str,
        operands: Sequence[Tensor] = (),
        results: Sequence[Tensor] = (),
        regions: Sequence[Region] = (),
        **attributes: object,
    ) -> None:
        """Attributes that are None are left out."""
        self._append(Statement(name, operands, results, self._attributes(attributes), self.place, regions))

    def pure(self, name: str, operands: Sequence[Tensor], element: dtype, shape: Shape, **attributes: object) -> Tensor:
        """A statement without effects. Like the chip's compiler, it reuses an equal one that is in scope."""
        text = self._attributes(attributes)
        key = (name, element.name, shape, text, *operands)
        for region in self._open:
            if (known := region.pure_results.get(key)) is not None:
                return known
        result = self.current_region.pure_results[key] = self.new_value(element, shape)
        self._append(Statement(name, operands, [result], text, self.place, ()))
        return result

    def constant(self, value: float, element: dtype, shape: Shape = ()) -> Tensor:
        """An integer wraps to its type."""
        if element.is_floating():
            value = float(value) or 0.0  # Triton has no constant -0.0.
        elif element.is_bool():
            value = int(value != 0)
        elif not element.is_int():
            raise Mistake(f"the number {value} cannot be a {element}")
        else:
            lowest = element.get_int_min_value()
            value = (int(value) - lowest) % (1 << element.int_bitwidth) + lowest
        result = self.pure("const", (), element, shape, value=value)
        result.constant = value
        return result

    @contextlib.contextmanager
    def inside(self, region: Region) -> Iterator[Region]:
        """Statements go to the end of `region`, which the caller then gives to `emit`."""
        if len(self._open) > MAX_DEPTH:
            raise NotSupported(f"control flow nested more than {MAX_DEPTH} deep")
        self._open.append(region)
        yield region
        self._open.pop()

    @contextlib.contextmanager
    def lowering(self) -> Iterator[None]:
        """Marks statements as the inside of a library function, which the chip's rules pass over."""
        before, self._is_lowered = self._is_lowered, True
        yield
        self._is_lowered = before

    def warn(self, kind: str, message: str, fix: str) -> None:
        self.warnings.setdefault((kind, self.place), Finding(kind, "warning", self.place, message, fix))

    def text(self, kernel: str, place: Place) -> str:
        files = {place.file: 0}
        lines = []

        def declared(values: Sequence[Tensor]) -> str:
            return ", ".join(f"{value.ir_name}: {value.ir_type}" for value in values)

        def write(head: str, regions: Sequence[Region], indent: str) -> None:
            for region in regions:
                lines.append(f"{indent}{head} ({declared(region.parameters)}) {{")
                for each in region.statements:
                    words = (
                        declared(each.results) + " =" if each.results else "",
                        each.name,
                        ", ".join(operand.ir_name for operand in each.operands),
                        each.attributes,
                        f"@{files.setdefault(each.place.file, len(files))}:{each.place.line}",
                    )
                    write(" ".join(filter(None, words)), each.regions, indent + "  ")
                head = "}"
            lines.append(indent + head)

        write(f"kernel {quoted(kernel)} multibuffer={int(self.options.multibuffer)} @0:{place.line}", [self.body], "")
        return "\n".join(["tile 1", *(f"file {quoted(file)}" for file in files), *lines, ""])

    def _attributes(self, attributes: dict[str, object]) -> str:
        words = [f"{name}={value}" for name, value in attributes.items() if value is not None]
        return " ".join([*words, "lowered=1"] if self._is_lowered else words)

    def _append(self, statement: Statement) -> None:
        self._statement_count += 1
        if self._statement_count > MAX_STATEMENTS:
            raise NotSupported(f"kernels that unroll to more than {MAX_STATEMENTS:,} operations")
        self.current_region.statements.append(statement)


def quoted(text: str) -> str:
    """A string of the IR. The stray bytes that a file's name may have become question marks."""
    return json.dumps(text.encode(errors="replace").decode())
