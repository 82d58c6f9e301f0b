"""Makes gdb at home in a kernel. `cairn run --gdb` loads it; for a program of your own, `source` it before `run`."""

import os
import re
import struct
from typing import NamedTuple

import gdb

TOOLKIT = os.path.dirname(os.path.realpath(__file__))
EMULATOR = "libascendcl.so"
ELEMENT_NAMES = {"_Float16": "half", "__bf16": "bfloat16_t"}
SHOWN_ELEMENTS = 16
ROW_ELEMENTS = 8
MEMORY_UB = 1
FAULT_SIGNALS = "SIGSEGV SIGBUS SIGFPE SIGILL"
GREETING = """\
Cairn: `run` starts the program, and stops at the first error.
  break LINE if $block() == 3    stops in one block
  tensor NAME [FIRST [COUNT]]    prints the elements of a LocalTensor or GlobalTensor
"""


def read_words(address, count):
    return struct.unpack(f"={count}Q", gdb.selected_inferior().read_memory(address, 8 * count))


def read_pointer(symbol):
    return int(gdb.parse_and_eval(f"*(unsigned long*)&{symbol}"))


class Core(NamedTuple):
    """CairnDebugCore of src/emu/debugger.cpp."""

    next: int
    stack_begin: int
    stack_end: int
    ub: int
    ub_bytes: int
    block_index_address: int


def current_core():
    """The core whose stack holds the selected frame or a caller of it, or None in host code."""
    cores = []
    try:
        address = read_pointer("cairnDebugCores")
    except gdb.error:  # The emulator is not loaded yet.
        return None
    while address:
        cores.append(Core(*read_words(address, len(Core._fields))))
        address = cores[-1].next
    for frame in frames_from(gdb.selected_frame()):  # A signal's handler has a stack of its own.
        pointer = int(frame.read_register("sp"))
        for core in cores:
            if core.stack_begin <= pointer < core.stack_end:
                return core
    return None


def frames_from(frame):
    while frame is not None:
        yield frame
        frame = frame.older()


def source_of(frame):
    table = frame.find_sal().symtab
    return os.path.realpath(table.fullname()) if table else ""


def is_cairns(frame):
    library = os.path.basename(gdb.solib_name(frame.pc()) or "")
    is_fibers_end = frame.pc() == 0 or library.startswith("libboost_context")
    return is_fibers_end or library == EMULATOR or source_of(frame).startswith(TOOLKIT + os.sep)


def is_users(frame):
    path = source_of(frame)
    return os.path.exists(path) and not is_cairns(frame) and not path.startswith(("/usr/include/", "/usr/lib/"))


class Tensor:
    """The elements of a LocalTensor or a GlobalTensor."""

    NAME = re.compile(r"AscendC::(Local|Global)Tensor<")

    @classmethod
    def of(cls, value):
        """None if the value is no tensor."""
        if value.type.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            value = value.referenced_value()
        match = cls.NAME.match(value.type.strip_typedefs().tag or "")
        return cls(value, is_local=match[1] == "Local") if match else None

    def __init__(self, value, is_local):
        self.element = value.type.strip_typedefs().template_argument(0).strip_typedefs()
        if str(self.element).startswith("AscendC::TensorTrait<"):
            self.element = self.element.template_argument(0).strip_typedefs()
        ref = value["address_"]["whole"]["ref"] if is_local else value["ref_"]
        offset = int(ref["address"])
        self.address = None
        if not is_local:
            self.address = offset or None
            self.count = int(value["count_"])  # 0 if SetGlobalBuffer was not told.
            self.place = f"GM at {offset:#x}"
            return
        self.count = int(value["address_"]["whole"]["bytes"]) // self.element.sizeof
        self.place = f"UB at {offset}"
        core = current_core()
        if core and int(ref["memory"]) == MEMORY_UB and 0 <= offset < core.ub_bytes:
            self.address = core.ub + offset
            self.count = min(self.count, (core.ub_bytes - offset) // self.element.sizeof)

    def format(self, index):
        data = bytes(
            gdb.selected_inferior().read_memory(self.address + index * self.element.sizeof, self.element.sizeof)
        )
        name = str(self.element)
        if name == "__bf16":
            return f"{struct.unpack('<f', bytes(2) + data)[0]:g}"
        if self.element.code == gdb.TYPE_CODE_FLT:
            return f"{struct.unpack({2: '<e', 4: '<f', 8: '<d'}[len(data)], data)[0]:.{3 + len(data)}g}"
        value = gdb.Value(data, self.element)
        return str(int(value) if self.element.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR) else value)

    def to_string(self):
        """What `print` shows."""
        if self.address is None:
            return f"tensor of {self.element} with no memory"
        head = f"{ELEMENT_NAMES.get(str(self.element), self.element)}[{self.count or ''}] in {self.place}"
        try:
            shown = [self.format(index) for index in range(min(self.count or SHOWN_ELEMENTS, SHOWN_ELEMENTS))]
        except gdb.MemoryError:
            return head + ", unreadable"
        return f"{head} = {{{', '.join(shown)}{'' if len(shown) == self.count else ', ...'}}}"


class TensorCommand(gdb.Command):
    """Print elements of a LocalTensor or a GlobalTensor: tensor EXPRESSION [FIRST [COUNT]]."""

    def __init__(self):
        super().__init__("tensor", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, text, from_tty):
        words = gdb.string_to_argv(text)
        if not 1 <= len(words) <= 3:
            raise gdb.GdbError("Usage: tensor EXPRESSION [FIRST [COUNT]]")
        try:
            tensor = Tensor.of(gdb.parse_and_eval(words[0]))
            if tensor is None or tensor.address is None:
                raise gdb.GdbError(f"{words[0]} is not a tensor with memory.")
            self.show(tensor, *(int(gdb.parse_and_eval(word)) for word in words[1:]))
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None

    @staticmethod
    def show(tensor, first=0, count=8 * ROW_ELEMENTS):
        if first < 0 or 0 < tensor.count <= first:
            raise gdb.GdbError(f"The tensor has no element {first}.")
        end = min(first + count, tensor.count or first + count)
        for row in range(first, end, ROW_ELEMENTS):
            elements = (tensor.format(index) for index in range(row, min(row + ROW_ELEMENTS, end)))
            gdb.write(f"[{row}] {' '.join(elements)}\n")


class BlockFunction(gdb.Function):
    """GetBlockIdx() of the running block, or -1 in host code."""

    def __init__(self):
        super().__init__("block")

    def invoke(self):
        core = current_core()
        return read_words(core.block_index_address, 1)[0] if core else -1


class ErrorStop(gdb.Breakpoint):
    """Stops once a run for each line with an error, however many cores meet it."""

    def __init__(self):
        super().__init__("cairnErrorFound", internal=True)
        self.silent = True
        self.seen = set()
        self.text = ""
        gdb.events.stop.connect(self.show)

    def stop(self):
        pointer = gdb.Value(read_pointer("cairnDebugError")).cast(gdb.lookup_type("char").pointer())
        self.text = pointer.string("utf-8", "replace")
        place = (gdb.selected_inferior().pid, self.text.partition(": error: ")[0])
        is_new = place not in self.seen
        self.seen.add(place)
        return is_new

    def show(self, event):
        if self not in getattr(event, "breakpoints", ()):
            return
        gdb.write("\n" + self.text)
        frame = next(filter(is_users, frames_from(gdb.newest_frame())), None)
        if frame is not None:
            frame.select()
            gdb.execute("frame")


def watch_for_errors(event):
    if os.path.basename(event.new_objfile.filename) == EMULATOR:
        gdb.events.new_objfile.disconnect(watch_for_errors)
        ErrorStop()


class UsersFrames:
    """Leaves Cairn's own frames out of `bt`. `bt -no-filters` shows them."""

    name = "cairn"
    priority = 100
    enabled = True

    def filter(self, frames):
        return (frame for frame in frames if not is_cairns(frame.inferior_frame()))


def set_up():
    for command in (
        "set environment CAIRN_DEBUGGER 1",
        "set environment CAIRN_THREADS 1",
        "set breakpoint pending on",
        "set print thread-events off",
        # In a kernel these are the emulator's: it opens an allocation, or makes a finding. In host code they stop.
        f"handle {FAULT_SIGNALS} nostop noprint pass",
        f"catch signal {FAULT_SIGNALS}",
        "condition $bpnum $block() < 0",
        "skip -gfile include/cairn/*.h",
        "skip -gfile include/cairn/ascendc/*.h",
    ):
        gdb.execute(command, to_string=True)
    gdb.pretty_printers.append(Tensor.of)
    gdb.frame_filters[UsersFrames.name] = UsersFrames()
    gdb.events.new_objfile.connect(watch_for_errors)
    gdb.write(GREETING)


BlockFunction()
TensorCommand()
set_up()
