"""Writes docs/api.md, from the list of declarations that `make` installs and the headers' comments.

A header's first comment line is its title, and a `///` comment just above a name's declaration is the name's note.
"""

import re
import sysconfig
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
WIDTH = 120
INTRODUCTION = """# The supported API

`tools/api_page.py` generates this page from the headers. It lists what a kernel and its host code can name, by the
header that declares it. `kernel_operator.h` and the vendor's other paths lead to these headers. A class's members
follow it in brackets.

[Vector instructions](vector-instructions.md), [the cube core](cube.md), [Matmul](matmul.md) and
[the high-level APIs](high-level.md) say how the calls behave, and which of their forms are refused.
"""
LACKING = """## Not supported

Using one of these names or headers ends as "not supported by Cairn", with exit code 3. A `*` stands for any text, and
does not cover the names above.
"""


class Declaration(NamedTuple):
    """A line of declarations.txt; src/toolchain/declarations.h has the kinds."""

    header: str
    comes_with_kernel_operator: str
    kind: str
    scope: str
    name: str


def toolkit() -> Path:
    return Path(sysconfig.get_path("platlib"), "cairn", "toolkit")


def read_declarations() -> list[Declaration]:
    version, *lines = (toolkit() / "declarations.txt").read_text().splitlines()
    assert version == "cairn-declarations 1", version
    return [Declaration(*line.split("\t")) for line in lines]


def is_public(entry: Declaration) -> bool:
    is_own = re.search(r"cairn|detail", entry.scope + entry.name, re.I) is not None
    opened = ("cairn::builtins", "cairn::sdk::raw", "cairn::sdk::undocumented")
    is_builtin = entry.scope in opened and entry.name[0] != "k"
    return entry.kind in "nd" and (is_builtin or not is_own)


def paragraph(text: str, indent: str = "") -> str:
    return textwrap.fill(text, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False) + "\n"


def find_notes(source: str, names: set[str]) -> dict[str, str]:
    """Only of declarations at the start of a line, which members are not."""
    notes: dict[str, str] = {}
    for comment, code in re.findall(r"^((?:/// .*\n)+)(?:template <.*\n(?: .*>\n)?)?(.*)", source, re.M):
        head = code if code.startswith("CAIRN_") else re.split(r"[(={]|(?<!:):(?!:)", code)[0]
        words = [word for word in re.findall(r"\w+", head) if word in names]
        if words and not re.match(r"CAIRN_(EXPORT|\w+_CALL) ", code):
            name = words[0] if code.startswith(("CAIRN_", "#")) else words[-1]
            notes.setdefault(name, " ".join(line[4:] for line in comment.splitlines()))
    return notes


def as_text(comment: str) -> str:
    """Outside code, angle brackets and stars would be markup."""
    pieces = comment.split("`")
    pieces[::2] = [re.sub(r"([<*])", r"\\\1", piece) for piece in pieces[::2]]
    return "`".join(pieces)


class Page:
    def __init__(self) -> None:
        self.names: dict[str, list[Declaration]] = defaultdict(list)
        self.members: dict[str, set[str]] = defaultdict(set)
        self.bases: dict[str, set[str]] = defaultdict(set)
        for entry in read_declarations():
            owner = entry.scope.rpartition("::")[2]
            if is_public(entry):
                self.names[entry.header].append(entry)
            elif entry.kind == "b":
                self.bases[owner].add(entry.name)
            elif entry.kind == "m":
                self.members[owner].add(entry.name)

    def members_of(self, owner: str) -> set[str]:
        return self.members[owner].union(*(self.members_of(base) for base in self.bases[owner] - {owner}))

    def describe(self, name: str) -> str:
        members = self.members_of(name) - self.bases[name]
        # Cairn's own methods are in lower case, where the vendor's are not.
        if sum(member[0].isupper() for member in members) * 2 > len(members):
            members = {member for member in members if member[0].isupper()}
        return f"`{name}` ({', '.join(sorted(members))})" if members else f"`{name}`"

    def section(self, header: str) -> str:
        source = (ROOT / "sdk" / "include" / header).read_text()
        title = re.split(r"\.(?: |$)", source.splitlines()[0].strip("/* "))[0]
        title = re.sub(r",? and the emulator's entry points.*", "", title)
        names = {entry.name for entry in self.names[header]}
        parts = [f"## {header.removeprefix('cairn/')}\n", paragraph(as_text(title) + ".")]
        parts.append(paragraph(", ".join(self.describe(name) for name in sorted(names))))
        notes = sorted(find_notes(source, names).items())
        return "\n".join(parts + ["".join(paragraph(f"- `{n}`: {as_text(t)}", "  ") for n, t in notes)] * bool(notes))


def lacking() -> str:
    groups = (ROOT / "sdk" / "toolkit" / "unsupported.txt").read_text().split("\n\n")[1:]
    items = []
    for title, _, names in (group.partition("\n") for group in groups):
        if names.split():
            items.append(paragraph(f"- {title[2:]}: " + ", ".join(f"`{name}`" for name in names.split()), "  "))
    return "".join(items)


def render() -> str:
    page = Page()
    headers = sorted(page.names, key=lambda header: (not header.startswith("cairn/"), header))
    return "\n".join([INTRODUCTION, *map(page.section, headers), LACKING, lacking()])


if __name__ == "__main__":
    (ROOT / "docs" / "api.md").write_text(render())
