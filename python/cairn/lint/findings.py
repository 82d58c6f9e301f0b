"""What lint reports, in the form of the emulator's findings."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple


class Place(NamedTuple):
    file: str
    line: int


Note = tuple[Place, str]
Key = tuple[Place, str]


@dataclass(frozen=True)
class Finding:
    kind: str
    is_error: bool
    place: Place
    message: str
    fix: str = ""
    rule: str = ""
    kernel: str = ""
    notes: tuple[Note, ...] = ()

    @property
    def key(self) -> Key:
        return self.place, self.kind

    def as_doubtful(self, why: str) -> "Finding":
        if not self.is_error:
            return self
        return replace(self, is_error=False, notes=(*self.notes, (Place("", 0), why)))

    def as_event(self) -> dict[str, Any]:
        return {
            "event": "finding",
            "kind": self.kind,
            "severity": "error" if self.is_error else "warning",
            **self.place._asdict(),
            "kernel": self.kernel,
            "core": -1,
            "on_cube_core": False,
            "message": self.message[:1000],
            "fix": self.fix,
            "count": 1,
            "rule": self.rule,
            "notes": [{**place._asdict(), "message": text[:1000]} for place, text in self.notes],
        }


class Findings:
    """One for each kind and line: the first error, else the first warning."""

    def __init__(self) -> None:
        self.by_key: dict[Key, Finding] = {}

    def add(self, finding: Finding) -> None:
        known = self.by_key.get(finding.key)
        if known is None or finding.is_error > known.is_error:
            self.by_key[finding.key] = finding

    def add_alternatives(self, alternatives: list["Findings"], why: str) -> None:
        """Only one alternative need be taken, so their errors stand only if each has one."""
        all_fail = all(any(finding.is_error for finding in each.sorted()) for each in alternatives)
        for each in alternatives:
            for finding in each.sorted():
                self.add(finding if all_fail else finding.as_doubtful(why))

    def sorted(self) -> list[Finding]:
        return [self.by_key[key] for key in sorted(self.by_key)]
