"""A user's Python file, and the other files of theirs that it imports."""

import ast
import importlib.util
import sys
from pathlib import Path

from .scopes import Import, bound_names, changed_name

NEVER_LOCAL = {"torch", "torch_npu", "numpy", *sys.stdlib_module_names}


class SourceError(Exception):
    """Its text names the file, the place and the cause."""


def is_main_block(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)


def read_source(path: Path) -> str:
    try:
        content = path.read_bytes()
        is_wide = content[:2] in (b"\xff\xfe", b"\xfe\xff")
        return importlib.util.decode_source(content.decode("utf-16").encode() if is_wide else content)
    except (OSError, UnicodeError, SyntaxError) as error:
        raise SourceError(f"{path}: cannot read: {getattr(error, 'strerror', error)}") from None


class Module:
    def __init__(self, path: Path, text: str | None = None) -> None:
        """`path` is a file, or a folder that is a package without __init__.py."""
        self.path = path
        self.folder = path if path.is_dir() else path.parent
        self.is_package = path.is_dir() or path.name == "__init__.py"
        self.text = text if text is not None else "" if path.is_dir() else read_source(path)
        try:
            self.tree = ast.parse(self.text, str(path))
        except SyntaxError as error:
            raise SourceError(f"{path}:{error.lineno or 1}: SyntaxError: {error.msg}") from None
        self.statements: dict[str, list[ast.stmt]] = {}  # Those that bind each name, or change its value.
        for statement in self.tree.body:
            for name in () if is_main_block(statement) else sorted(bound_names([statement])):
                self.statements.setdefault(name, []).append(statement)
            earlier = self.statements.get(changed_name(statement) or "")
            if earlier and earlier[-1] is not statement and not isinstance(earlier[0], Import):
                earlier.append(statement)


class Project:
    """Finds a module as Python would from the main file, from the top of its package, or from the current folder."""

    def __init__(self, main: Module, current_folder: Path) -> None:
        top = main.folder
        while (top / "__init__.py").is_file() and top != top.parent:
            top = top.parent
        self.roots = [top, main.folder, *(f for f in main.folder.parents if f.is_relative_to(current_folder))]
        self.modules = {main.path: main}

    def at(self, place: Path) -> Module | None:
        for path in (place / "__init__.py", place.with_name(place.name + ".py"), place):
            if path.is_dir() if path is place else path.is_file():
                if path not in self.modules:
                    self.modules[path] = Module(path)
                return self.modules[path]
        return None

    def find(self, name: str, level: int, importer: Module) -> Module | None:
        """None for a module that is not the user's."""
        parts = name.split(".") if name else []
        if level > 0:
            package = importer.folder
            for _ in range(level - 1):
                package = package.parent
            return self.at(package.joinpath(*parts))
        if parts[0] in NEVER_LOCAL:
            return None
        for root in self.roots:
            found = self.at(root.joinpath(*parts))
            # As in Python, an installed package comes before a plain folder of its name.
            if found and (found.path.is_file() or importlib.util.find_spec(parts[0]) is None):
                return found
        return None
