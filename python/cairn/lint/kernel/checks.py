"""The chip's rules for what a kernel does."""

from ..abstract.values import Constant, Value
from ..findings import Finding, Findings, Note, Place
from ..rules import Rules
from .buffers import Buffer, Lifetimes
from .tiles import Shape, Tile, bits_of, describe, dtype_named, element_count, is_float, long_name

NARROWEST_BITS = 8
USUAL_BITS = 32
MOST_NOTES = 6


class Checks:
    """Collects the findings on one specialisation of a kernel. Its owner keeps `place` and `doubt` current."""

    def __init__(self, rules: Rules, kernel: str, definition: Place) -> None:
        self.rules, self.kernel, self.definition = rules, kernel, definition
        self.findings = Findings()
        self.context: tuple[Note, ...] = ()  # Ends the notes of each finding.
        self.place = definition
        self.doubt = ""  # Why the code at `place` may not be compiled at all.

    def finding(self, kind: str, is_error: bool, message: str, fix: str, notes: tuple[Note, ...] = ()) -> Finding:
        found = Finding(kind, is_error, self.place, message, fix, kernel=self.kernel, notes=(*notes, *self.context))
        return found.as_doubtful(self.doubt) if self.doubt else found

    def report(self, kind: str, is_error: bool, message: str, fix: str, notes: tuple[Note, ...] = ()) -> None:
        self.findings.add(self.finding(kind, is_error, message, fix, notes))

    def check_type(self, operation: str, dtype: str | None, shape: Shape = None) -> None:
        if dtype is None:
            return
        if dtype in self.rules.tables["refused_types"]:
            self.report("unsupported-type", True, f"the chip has no {long_name(dtype)}", "Use float32 or float16.")
            return
        fix = self.rules.fix_for("refused", operation, dtype, len(shape or ()))
        if operation in self.rules.tables["floating_only"] and not is_float(dtype):
            fix = "Cast to float32 first."
        if fix:
            self.report("unsupported-type", True, f"{operation} does not take {long_name(dtype)}", fix)
        elif fix := self.rules.fix_for("undocumented", operation, dtype, len(shape or ())):
            self.report(
                "undocumented-type", False, f"{operation} of {long_name(dtype)} is documented as unsupported", fix
            )

    def slowness(self, operation: str, dtype: str | None, shape: Shape, axis: Value = None) -> tuple[Finding, ...]:
        if not shape:
            return ()
        fix = self.rules.fix_for("slow", operation, dtype, len(shape), axis in (-1, len(shape) - 1))
        message = f"{operation} of {describe(dtype, shape)} becomes a scalar loop"
        return (self.finding("slow-scalar", False, message, fix),) if fix else ()

    def check_size(self, shape: Shape) -> None:
        count, most = element_count(shape) or 0, self.rules.tables["max_tile_elements"]
        if count > most:
            message = f"a tile of {describe(None, shape)} has {count} elements, and the most is {most}"
            self.report("tile-too-large", True, message, "Use a smaller block, and loop.")

    def check_rank(self, operation: str, shape: Shape) -> None:
        most = self.rules.tables["max_ranks"].get(operation)
        if most and shape and len(shape) > most:
            message = f"{operation} takes at most {most} dimensions, not {len(shape)}"
            self.report("unsupported-rank", True, message, "Reshape, to merge dimensions.")

    def check_addresses(self, operation: str, pointer: Tile) -> None:
        if pointer.buffer and 1 < pointer.buffer.elements == element_count(pointer.shape):
            message = f"{operation} has a computed address for each element, so a scalar loop moves them"
            self.report("slow-scalar", False, message, "Move whole rows, and gather from them in UB.")
        alignment = self.rules.tables["row_alignment_bytes"]
        sizes = [size for size in pointer.shape or () if size != 1]
        if len(sizes) < 2 or sizes[-1] is None:
            return
        row_bytes = sizes[-1] * (max(bits_of(pointer.dtype), 8) if pointer.dtype else USUAL_BITS) // 8
        if row_bytes % alignment:
            message = (
                f"the rows of {describe(pointer.dtype, pointer.shape)} are padded to a multiple of {alignment} bytes"
            )
            self.report("unaligned-row", False, message, "Choose such a length for the last axis.")

    def check_keywords(self, operation: str, given: dict[str, Value]) -> None:
        for row in self.rules.tables["keywords"]:
            value = given.get(row["keyword"])
            value = dtype_named(value) or value
            if operation in row["operations"] and value and isinstance(value, Constant) and value not in row["allowed"]:
                message = f"{row['keyword']}={value!r} is documented as unsupported in {operation}"
                self.report(row["kind"], row["is_error"], message, row["fix"])

    def check_cube(self, factors: list[Tile], result: Tile) -> None:
        factor_bytes = sum(each.buffer.size(NARROWEST_BITS) for each in factors if each.buffer)
        for what, need, memory, capacity in [
            ("result", 4 * (element_count(result.shape and result.shape[-2:]) or 0), "L0C", self.rules.l0c_bytes),
            ("factors", factor_bytes if len(result.shape or ()) == 2 else 0, "L1", self.rules.l1_bytes),
        ]:
            if need > capacity:
                message = f"dot needs {need} bytes of {memory} for its {what}, and a core has {capacity}"
                self.report("cube-overflow", True, message, "Use smaller blocks.")

    def check_capacity(self, lifetimes: Lifetimes, uses_cube: bool, is_multibuffered: bool) -> None:
        capacity = self.rules.ub_bytes
        least = lifetimes.fullest(lambda buffer: 0 if buffer.is_scratch else buffer.size(NARROWEST_BITS))
        usual = lifetimes.fullest(lambda buffer: buffer.size(USUAL_BITS))
        need = sum(buffer.size(USUAL_BITS) for buffer in usual)
        least_need = sum(buffer.size(NARROWEST_BITS) for buffer in least)
        if uses_cube:  # Its two vector cores may each take half of every tile.
            capacity *= 2
        doubled = [buffer for buffer in lifetimes.needed() if buffer.is_copied_in_loop]
        doubled_need = need + sum(buffer.size(USUAL_BITS) for buffer in doubled)
        if least_need > capacity and not uses_cube:
            self.report_capacity("ub-overflow", True, least_need, least, NARROWEST_BITS)
        elif need > capacity:
            self.report_capacity("ub-overflow", False, need, usual, USUAL_BITS)
        elif is_multibuffered and not uses_cube and doubled_need > capacity:
            self.report_capacity("no-double-buffer", False, doubled_need, doubled, USUAL_BITS)

    def report_capacity(self, kind: str, is_error: bool, need: int, buffers: list[Buffer], assumed_bits: int) -> None:
        self.place = self.definition
        message = f"the tiles need at least {need} bytes of the unified buffer, which has {self.rules.ub_bytes}"
        if any(buffer.is_scratch for buffer in buffers):
            message = message.replace("at least", "about")
        if kind == "no-double-buffer":
            message = f"copies will not overlap computing: with second buffers {message}"
        if any(buffer.bits is None for buffer in buffers):
            message += f", if the elements of unknown type have {assumed_bits} bits"
        largest = sorted(buffers, key=lambda buffer: -buffer.size(assumed_bits))[:MOST_NOTES]
        notes = tuple((each.place, f"{each.description}, {each.size(assumed_bits)} bytes") for each in largest)
        self.report(kind, is_error, message, "Use a smaller block, and loop over the rest inside the kernel.", notes)
