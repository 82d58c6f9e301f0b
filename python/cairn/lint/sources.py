"""Finding and parsing the user's files, and the files of theirs that those import."""

import ast
import codecs
import io
import os
import sys
import tokenize
import warnings
from dataclasses import dataclass
from pathlib import Path

MOST_FILE_BYTES = 2 * 2**20
MOST_FILES = 5000
MOST_NESTING = 400
LEFT_OUT_FOLDERS = {"build", "dist", "__pycache__", "site-packages", "node_modules"}
NEVER_LOCAL = {"torch", "torch_npu", "triton", "numpy", *sys.stdlib_module_names}


class SourceError(Exception):
    """Its text names the file, the place and the cause."""


@dataclass(frozen=True, eq=False)
class Source:
    path: Path  # A file, or a folder that is a package without __init__.py.
    text: str
    tree: ast.Module

    @property
    def is_package(self) -> bool:
        return self.path.name == "__init__.py" or self.path.is_dir()

    @property
    def folder(self) -> Path:
        return self.path if self.path.is_dir() else self.path.parent

    @property
    def name(self) -> str:
        return self.folder.name if self.is_package else self.path.stem


def list_files(paths: list[str]) -> list[Path]:
    """The named files, and the Python files in the named folders, but for build outputs and environments."""
    files: list[Path] = []
    for path in map(Path, paths):
        if not path.is_dir():
            if not path.is_file():
                raise SourceError(f"{path}: no such file or folder")
            if path.suffix != ".py":
                raise SourceError(f"{path}: lint reads Python files, whose names end in .py")
            files.append(path)
            continue
        before = len(files)
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not is_left_out(Path(folder, name)))
            found = [Path(folder, name) for name in sorted(names) if name.endswith(".py") and name[0] != "."]
            files += filter(Path.is_file, found)
            if len(files) > MOST_FILES:
                raise SourceError(f"{path}: has over {MOST_FILES} Python files. Name a folder inside it")
        if len(files) == before:
            raise SourceError(f"{path}: has no Python file")
    return files


def is_left_out(folder: Path) -> bool:
    return folder.name in LEFT_OUT_FOLDERS or folder.name[0] == "." or (folder / "pyvenv.cfg").exists()


def decode(content: bytes) -> str:
    """Only ASCII matters to the analysis, so comments in an undeclared encoding do no harm."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    try:
        return content.decode(tokenize.detect_encoding(io.BytesIO(content).readline)[0])
    except (SyntaxError, UnicodeError, LookupError):
        return content.decode("utf-8-sig", "replace")


def parse(path: Path) -> Source:
    if path.is_dir():
        return Source(path, "", ast.Module([], []))
    try:
        with path.open("rb") as file:
            content = file.read(MOST_FILE_BYTES + 1)
    except OSError as error:
        raise SourceError(f"{path}: cannot read: {error.strerror}") from None
    if len(content) > MOST_FILE_BYTES:
        raise SourceError(f"{path}: is over {MOST_FILE_BYTES >> 20} MiB")
    text = decode(content).replace("\r\n", "\n").replace("\r", "\n")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text, str(path))
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise SourceError(f"{path}:{line}: SyntaxError: {cause}") from None
    except (RecursionError, MemoryError):
        raise SourceError(f"{path}: is nested too deeply to parse") from None
    level: list[ast.AST] = [tree]
    for _ in range(MOST_NESTING):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise SourceError(f"{path}:{getattr(level[0], 'lineno', 1)}: is nested over {MOST_NESTING} deep")
    return Source(path, text, tree)


class Sources:
    """Each file is parsed once, and keeps the name by which it was first given."""

    def __init__(self) -> None:
        self.by_path: dict[str, Source] = {}

    def load(self, path: Path) -> Source:
        key = os.path.realpath(path)
        if key not in self.by_path:
            self.by_path[key] = parse(Path(os.path.normpath(path)))
        return self.by_path[key]

    def at(self, place: Path) -> Source | None:
        """The package or module at this path, which has no suffix."""
        for path in (place / "__init__.py", Path(f"{place}.py")):
            if os.path.isfile(path):
                return self.load(path)
        return self.load(place) if os.path.isdir(place) and any(place.glob("*.py")) else None

    def find(self, name: str, level: int, importer: Source) -> Source | None:
        """None for a module that is not the user's. Absolute names start beside the importer, or its top package."""
        parts = name.split(".") if name else []
        if level > 0:
            return self.at(importer.folder.joinpath(*[".."] * (level - 1), *parts))
        if parts[0] in NEVER_LOCAL:
            return None
        top = importer.folder
        while (top / "__init__.py").is_file() and top.resolve() != top.resolve().parent:
            top = top / ".."
        return self.at(top.joinpath(*parts)) or self.at(importer.folder.joinpath(*parts))
