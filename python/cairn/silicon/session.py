"""The judge's commands to one device. Each method named in COMMANDS takes a request and gives the reply."""

import collections
import contextlib
import os
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch

from ..worker import calling
from ..worker.server import Message, describe_exception
from ..worker.values import decode
from . import baseline
from .device import HARNESS_OPERATORS, POISON_BYTE, Device, Downloader, raw_bytes
from .operators import CopyCounter, OperatorGuard
from .probes import make_probe
from .tampering import Seal

COMMANDS = ("open", "describe", "begin", "call", "probe", "end")
HELD_SHARE_OF_MEMORY = 0.25


class Memory(NamedTuple):
    """Descriptors of shared memory."""

    inputs: int
    outputs: int


@dataclass
class Input:
    offset: int  # In the judge's memory.
    tensor: torch.Tensor
    original: torch.Tensor  # A copy that the operator never sees.


class CalledCodeFailed(Exception):
    """Its cause came from the submission or the task, and not from the harness."""


def overlap(one: torch.Tensor, other: torch.Tensor) -> bool:
    """Both are contiguous."""
    starts = [torch.Tensor.data_ptr(tensor) for tensor in (one, other)]
    return bool(max(starts) < min(starts[0] + one.nbytes, starts[1] + other.nbytes))


class Session:
    device: Device

    def __init__(self) -> None:
        self.guard: OperatorGuard | None = None  # Only a submission's worker has these two.
        self.seal: Seal | None = None
        self.profiling = contextlib.ExitStack()
        self.profile = bytearray()
        self.held: collections.deque[list[torch.Tensor]] = collections.deque()
        self.output_sizes: list[int] = []

    def handle(self, request: Message, memory: Memory) -> Message:
        assert request["command"] in COMMANDS
        if self.guard:
            self.guard.refused.clear()
        try:
            with torch.no_grad():
                reply: Message = getattr(self, request["command"])(request, memory)
        except CalledCodeFailed as failed:
            reply = self.describe_failure(failed.__cause__ or failed, is_harness=False)
        except Exception as error:
            reply = self.describe_failure(error, is_harness=True)
        return reply | {"replaced": self.seal.broken() if self.seal else []}

    def describe_failure(self, error: BaseException, is_harness: bool) -> Message:
        reply = describe_exception(error) | {
            "out_of_device_memory": isinstance(error, torch.OutOfMemoryError),
            "in_harness": is_harness,
            "refused": self.guard.refused if self.guard else [],
            "device_works": False,
        }
        if is_harness:
            reply["traceback"] = "".join(traceback.format_exception(error))
        with contextlib.suppress(Exception):  # After a fault every call to the device fails.
            self.device.drain()
            reply["device_works"] = True
        return reply

    @contextlib.contextmanager
    def called_code(self) -> Iterator[None]:
        with self.guard.complete() if self.guard else contextlib.nullcontext():
            try:
                yield
            except BaseException as error:  # A call to sys.exit is a failure like any other.
                raise CalledCodeFailed from error

    def open(self, request: Message, memory: Memory) -> Message:
        self.device = Device(request["target"], request["device"])
        if "allowed" in request:
            target = self.device.target
            self.guard = OperatorGuard(target.dispatch_key, request["allowed"], HARNESS_OPERATORS)
            self.seal = Seal(self.device.backend, target.profiler_modules)
        facts: Message = self.device.facts()
        return facts

    def describe(self, request: Message, memory: Memory) -> Message:
        with self.called_code():
            return calling.describe(request)

    def begin(self, request: Message, memory: Memory) -> Message:
        is_steady = self.device.warm_up()
        self.profiling.enter_context(self.device.target.profile(self.profile.extend))
        return {"steady": is_steady}

    def end(self, request: Message, memory: Memory) -> Message:
        """Ends the case. The profile, if one was begun, is the command's output."""
        self.held.clear()
        self.output_sizes.clear()
        self.profile.clear()
        self.device.drain()
        self.profiling.close()
        self.device.backend.empty_cache()
        with open(memory.outputs, "wb", closefd=False) as outputs:
            outputs.write(self.profile)
        return {}

    def probe(self, request: Message, memory: Memory) -> Message:
        """A call of known work. Without a name it is empty, and each of the harness's kernels follows it."""
        if not request["name"]:
            self.device.mark()
            self.device.mark()
            self.device.make_ready()
            torch.equal(*map(raw_bytes, self.device.markers))
            self.device.poison_free_memory([1 << 20])
            self.device.drain()
            return {}
        work, size = make_probe(self.device, request["name"])
        self.measure(work)
        return {"size": size}

    def call(self, request: Message, memory: Memory) -> Message:
        inputs, arguments = self.upload(request["arguments"], memory.inputs)
        with self.called_code():
            if self.guard:
                operator = calling.bind(request, arguments, self.device.place.type)
            else:
                operator = baseline.bind(request, arguments, self.device.place)
        # The first call's outputs are only guessed at.
        self.device.poison_free_memory(self.output_sizes or [given.tensor.nbytes for given in inputs])
        result, reply = self.measure(operator)

        # A mode that the submission left on would run its code here.
        with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
            with self.called_code():
                outputs = calling.outputs_of(result)
            plain = [tensor for _, tensor in outputs if type(tensor) is torch.Tensor and not tensor.is_cpu]
            if self.guard:
                reply |= self.capture(outputs, inputs, Downloader(self.device, memory.outputs))
            self.output_sizes = [tensor.nbytes for tensor in plain]
            self.hold([given.tensor for given in inputs] + plain)
            self.device.drain()
        return reply

    def upload(self, encoded: Any, descriptor: int) -> tuple[list[Input], dict[str, Any]]:
        """The host's copy is gone when it returns."""
        inputs: list[Input] = []

        def to_device(tensor: torch.Tensor, offset: int) -> torch.Tensor:
            original = tensor.to(self.device.place)
            inputs.append(Input(offset, original.clone(), original))
            return inputs[-1].tensor.detach()  # The operator may give its own another shape or storage.

        arguments = decode(encoded, descriptor, to_device)
        self.device.drain()
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), descriptor)
        return inputs, arguments

    def measure(self, operator: Callable[[], object]) -> tuple[object, Message]:
        """Runs it between two markers."""
        counter = CopyCounter()
        is_counted = self.guard and not self.device.target.profile_shows_copies
        is_cold = self.device.make_ready()
        self.device.mark()
        with self.called_code():
            with counter if is_counted else contextlib.nullcontext():
                result = operator()
            self.device.drain()
        self.device.mark()
        copies = {"bytes_to_host": counter.bytes_to_host, "bytes_to_device": counter.bytes_to_device}
        return result, {"cold": is_cold, **copies}

    def capture(
        self, outputs: list[tuple[int, torch.Tensor | None]], inputs: list[Input], downloader: Downloader
    ) -> Message:
        encoded = []
        fresh = []
        for place, tensor in outputs:
            output = calling.refuse_output(tensor, self.device.place.type)
            if output is None and tensor is not None:
                aliased = [given.offset for given in inputs if overlap(tensor, given.tensor)]
                with self.called_code():  # It fails for a lazily negated or conjugated view.
                    raw_bytes(tensor)
                output = {"tensor": downloader.encode(tensor), "aliases_input": bool(aliased)}
                output |= {"input_offset": aliased[0]} if aliased else {}
                fresh += [] if aliased else [tensor]
            encoded.append({"place": place, **(output or {})})
        changed = [
            {"offset": given.offset, "tensor": downloader.encode(given.tensor)}
            for given in inputs
            if given.tensor.numel() > 0 and not torch.equal(raw_bytes(given.tensor), raw_bytes(given.original))
        ]
        for tensor in fresh:  # So that no later call finds an answer there.
            raw_bytes(tensor).fill_(POISON_BYTE)
        return {"outputs": encoded, "changed_inputs": changed}

    def hold(self, tensors: list[torch.Tensor]) -> None:
        """While a call's tensors live, the next call's lie at other addresses."""
        self.held.append(tensors)
        budget = HELD_SHARE_OF_MEMORY * self.device.properties.total_memory
        while len(self.held) > 1 and sum(tensor.nbytes for call in self.held for tensor in call) > budget:
            self.held.popleft()
