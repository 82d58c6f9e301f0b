"""Mechanical faults in the text of Ascend C kernels. Only `__aicore__` functions change, and no line moves."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

DROP_SYNC, SHIFT_OFFSET, SHRINK_BUFFER, LOSE_TAIL = KINDS = (
    "drop a sync",
    "shift an offset",
    "shrink a buffer",
    "lose the tail",
)

# The vendor's account of --cce-auto-sync, which is on by default.
VECTOR_RULE = "the compiler orders one vector instruction after another"
SCALAR_RULE = "the compiler orders GetValue and SetValue against the other pipes"
# Its account of SetFlag.
TWIN_RULE = "a flag waits for all earlier work of its pipe, so the next queue's EnQue and DeQue order this one's too"

SYNC_CALLS = r"SetFlag|WaitFlag|PipeBarrier|SyncAll|EnQue|FreeTensor|DataCacheCleanAndInvalid|SetAtomicAdd"
FILLS = r"Duplicate|CreateVecIndex"
INSTRUCTIONS = rf"{FILLS}|Abs|Adds?|Cast|Div|Exp|Gather|LeakyRelu|Ln|Maxs?|Mins?|Muls?|Reduce(?:Max|Min|Sum)|Sqrt|Sub"

Span = tuple[int, int]


@dataclass(frozen=True)
class Mutant:
    file: Path
    kind: str
    edits: tuple[tuple[Span, str], ...]  # In the text's order.
    harmless_because: str = ""

    def apply(self, text: str) -> str:
        for (begin, end), new in reversed(self.edits):
            text = text[:begin] + new + "\n" * (text.count("\n", begin, end) - new.count("\n")) + text[end:]
        return text

    def describe(self, text: str) -> str:
        line = text.count("\n", 0, self.edits[0][0][0]) + 1
        changes = (f"{text[slice(*span)]} -> {new}" if new else f"no {text[slice(*span)]}" for span, new in self.edits)
        return f"{self.file}:{line}: " + " ".join(", ".join(changes).replace("AscendC::", "").split())


@dataclass(frozen=True)
class Call:
    name: str
    receiver: str
    span: Span
    arguments: list[Span]


class Source:
    def __init__(self, file: Path, text: str) -> None:
        self.file = file
        self.code = re.sub(r"//.*", lambda comment: " " * len(comment[0]), text)
        openings = (self.code.index("{", mark.end()) for mark in re.finditer("__aicore__", self.code))
        self.bodies = [(opening, self.pieces(opening)[1]) for opening in openings]

    def __getitem__(self, span: Span) -> str:
        return self.code[slice(*span)]

    def pieces(self, opening: int) -> tuple[list[Span], int]:
        """What commas part within the bracket at `opening`, and where the bracket ends."""
        pieces, depth, begin = [], 0, opening + 1
        for at in range(opening, len(self.code)):
            depth += (self.code[at] in "([{") - (self.code[at] in ")]}")
            if depth == 0 or (depth == 1 and self.code[at] == ","):
                pieces.append((at - len(self[begin, at].lstrip()), at))
                begin = at + 1
            if depth == 0:
                return pieces, at + 1
        raise ValueError(f"{self.file}: a bracket has no end")

    def matches(self, pattern: str) -> Iterator[re.Match[str]]:
        for begin, end in self.bodies:
            yield from re.compile(pattern).finditer(self.code, begin, end)

    def calls(self, names: str) -> list[Call]:
        calls = []
        for match in self.matches(rf"(?:AscendC::|(\w+)\.(?:template )?)({names})(?:<[^(]*>)?\("):
            arguments, end = self.pieces(match.end() - 1)
            calls.append(Call(match[2], match[1] or "", (match.start(), end), arguments))
        return calls

    def mutant(self, kind: str, *edits: tuple[Span, str], harmless_because: str = "") -> Mutant:
        return Mutant(self.file, kind, edits, harmless_because)


def dropped_syncs(source: Source) -> Iterator[Mutant]:
    """Each call alone; then a set with its wait, and an EnQue with its DeQue, which leaves nothing unpaired."""
    for call in source.calls(SYNC_CALLS):
        rule = VECTOR_RULE if "PipeBarrier<PIPE_V>" in source[call.span] else ""
        yield source.mutant(DROP_SYNC, (call.span, ""), harmless_because=rule)

    events: dict[str, list[Call]] = {}
    for call in source.calls("SetFlag|WaitFlag"):
        events.setdefault(re.findall(r"HardEvent::(\w+)", source[call.span])[0], []).append(call)
    for event, calls in events.items():
        in_pairs = all(call.name == ("SetFlag", "WaitFlag")[index % 2] for index, call in enumerate(calls))
        adjacent = in_pairs and all(not source[a.span[1], b.span[0]].strip("; \n") for a, b in pairs(calls))
        # Flags that cross a loop's end pair up only as a whole.
        for group in pairs(calls) if adjacent else [calls]:
            rule = SCALAR_RULE if "S" in event.split("_") else ""
            yield source.mutant(DROP_SYNC, *((call.span, "") for call in group), harmless_because=rule)

    enqueued: dict[str, Call] = {}
    passages = []
    for call in source.calls("EnQue|DeQue"):
        if call.name == "EnQue":
            enqueued[call.receiver] = call
        else:
            passages.append((enqueued[call.receiver], call))
    for enqueue, dequeue in passages:
        bypass = (dequeue.span, source[enqueue.arguments[0]])
        yield source.mutant(DROP_SYNC, bypass)
        has_twin = any(are_twins(source, (enqueue, dequeue), other) for other in passages)
        yield source.mutant(DROP_SYNC, (enqueue.span, ""), bypass, harmless_because=TWIN_RULE if has_twin else "")


def are_twins(source: Source, one: tuple[Call, Call], other: tuple[Call, Call]) -> bool:
    """Two queues of one declaration, with no call between their EnQues, nor between their DeQues."""
    names = f"(?:{one[0].receiver}|{other[0].receiver})"
    gaps = [source[min(a.span, b.span)[1], max(a.span, b.span)[0]] for a, b in zip(one, other, strict=True)]
    declared_together = re.search(rf"> {names}, {names};", source.code)
    return one != other and bool(declared_together) and not any("(" in gap for gap in gaps)


def pairs(calls: list[Call]) -> list[tuple[Call, Call]]:
    return list(zip(calls[::2], calls[1::2], strict=True))


def shifted_offsets(source: Source, draw: random.Random) -> Iterator[Mutant]:
    """The target or the first source of a copy or an instruction. 32 elements keep any dtype aligned."""
    for call in source.calls(rf"DataCopy|DataCopyPad|{INSTRUCTIONS}"):
        for span in call.arguments[: 1 if re.fullmatch(FILLS, call.name) else 2]:
            yield source.mutant(SHIFT_OFFSET, (span, f"{source[span]}[{draw.choice([1, 32, 32])}]"))


def shrunk_buffers(source: Source) -> Iterator[Mutant]:
    for call in source.calls("InitBuffer|Alloc"):
        span = call.arguments[-1]
        for smaller in ("/ 2", "- 32", "* 3 / 4"):
            new = f"({source[span]}) {smaller}"
            same_blocks = source[span].isdigit() and smaller != "- 32" and int(source[span]) <= 32
            rule = "a buffer's length is rounded up to 32 B" if same_blocks else ""
            yield source.mutant(SHRINK_BUFFER, (span, new), harmless_because=rule)


def lost_tails(source: Source) -> Iterator[Mutant]:
    for call in source.calls(rf"DataCopy|{INSTRUCTIONS}"):
        span = call.arguments[-1]
        yield source.mutant(LOSE_TAIL, (span, f"({source[span]}) - 1"))
    for match in source.matches(r"DataCopyExtParams \w+\{|return \{(?=1, )"):  # A row ends at a whole block.
        span = source.pieces(match.end() - 1)[0][1]
        yield source.mutant(LOSE_TAIL, (span, f"({source[span]}) / 32 * 32"))
    for match in source.matches(
        r"for \([^;]*; (\w+) < [^;]*; (?:\+\+\w+|\w+ \+= ((?:[^,()]|\(\))+))"
    ):  # The last turn.
        yield source.mutant(LOSE_TAIL, (match.span(1), f"{match[1]} + {match[2] or 1}"))
    for match in source.matches(r"\((\w+) \+ (\w+) - 1\) / \2"):  # Rounding down.
        yield source.mutant(LOSE_TAIL, (match.span(), f"{match[1]} / {match[2]}"))


def all_mutants(file: Path, text: str, draw: random.Random) -> list[Mutant]:
    source = Source(file, text)
    return [*dropped_syncs(source), *shifted_offsets(source, draw), *shrunk_buffers(source), *lost_tails(source)]
