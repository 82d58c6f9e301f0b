"""Gathers some definitions, with all that they use from the user's files, into one module. Comments are kept."""

import ast
import builtins
import re
from dataclasses import dataclass

from .module import Module, Project, SourceError
from .scopes import Definition, Import, global_names, imported_name, in_scope

Place = tuple[int, int]  # A line from 1, and a byte in it.
Meaning = str | Module  # A name in the result, or a module of the user's, which the result does not have.

GONE = b"\0"  # Stands for a line that was removed, so that line numbers hold.


@dataclass
class Piece:
    module: Module
    statement: ast.stmt
    text: str = ""


def span(node: ast.stmt | ast.expr) -> tuple[Place, Place]:
    return (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)


def can_go(module: Module, statement: ast.stmt, node: ast.stmt) -> bool:
    """True if `node` has its line to itself, and its block keeps a statement that is no import."""
    blocks = (getattr(below, "body", None) for below in ast.walk(statement))
    block = next((block for block in blocks if isinstance(block, list) and node in block), [])
    is_alone = module.text.split("\n")[node.lineno - 1].strip() == ast.unparse(node)
    return is_alone and any(not isinstance(other, Import) for other in block)


def edited_text(module: Module, statement: ast.stmt, edits: dict[tuple[Place, Place], str]) -> str:
    """The statement, with its decorators, the comment lines above it and the comment after it."""
    lines = module.text.encode().split(b"\n")
    for ((line, begin), (end_line, end)), text in sorted(edits.items(), reverse=True):
        joined = lines[line - 1][:begin] + text.encode() + lines[end_line - 1][end:]
        lines[line - 1 : end_line] = [joined] + [GONE] * (end_line - line)
    neighbours = [s for s in module.tree.body if s is not statement]
    if any(s.end_lineno == statement.lineno or s.lineno == statement.end_lineno for s in neighbours):
        shared = ast.parse(b"\n".join(line for line in lines if line != GONE))  # As in `a = 1; b = 2`.
        return ast.unparse(shared.body[module.tree.body.index(statement)])
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])]) - 1
    above = max((s.end_lineno or 0 for s in neighbours if s.lineno < statement.lineno), default=0)
    while first > above and lines[first - 1].startswith(b"#"):
        first -= 1
    return b"\n".join(line for line in lines[first : statement.end_lineno] if line != GONE).decode()


class Inliner:
    def __init__(self, project: Project, main: Module, exports: dict[str, str]) -> None:
        """`exports` has the names wanted from `main`, each with the name that it is to have."""
        self.project = project
        self.main = main
        self.exports = exports
        self.meanings: dict[tuple[Module, str], Meaning | None] = {}
        self.taken = set(exports.values())
        self.imports: dict[str, str] = {}  # Each line that imports what is not the user's, and the name it binds.
        self.pieces: dict[ast.stmt, Piece] = {}
        self.uses: dict[Module, list[Module]] = {}
        self.needs_lazy_annotations = False

    def fresh_name(self, name: str, module: Module) -> str:
        if module is self.main and name in self.exports:
            return self.exports[name]
        # Another module may mean the built-in one.
        is_builtin = hasattr(builtins, name) and len(self.project.modules) > 1
        choices = (name if at == 1 else f"{name}_{at}" for at in range(1 + is_builtin, len(self.taken) + 3))
        fresh = next(choice for choice in choices if choice not in self.taken)
        self.taken.add(fresh)
        return fresh

    def resolve(self, module: Module, name: str) -> Meaning | None:
        """None if the module does not define it, as for a built-in."""
        key = (module, name)
        if key in self.meanings:
            return self.meanings[key]
        self.meanings[key] = None
        statements = module.statements.get(name, [])
        if not statements:
            self.meanings[key] = self.resolve_starred(module, name)
        elif isinstance(statements[-1], Import):
            for statement in statements:
                if isinstance(statement, Import):
                    self.meanings[key] = self.resolve_import(module, statement, name)
        elif (local := self.guarded_local_import(module, statements, name)) is not None:
            self.meanings[key] = local
        else:
            is_imported = any(isinstance(node, Import) for node in in_scope(statements))
            self.meanings[key] = name if is_imported else self.fresh_name(name, module)
            self.taken.add(str(self.meanings[key]))
            for statement in statements:
                self.add(module, statement)
        return self.meanings[key]

    def resolve_starred(self, module: Module, name: str) -> Meaning | None:
        for statement in reversed(module.statements.get("*", [])):
            if not isinstance(statement, ast.ImportFrom):
                continue
            if (source := self.local_source(module, statement, statement.names[0])) is None:
                if not hasattr(builtins, name):
                    self.imports[ast.unparse(statement)] = "*"
            elif (meaning := self.resolve(source, name)) is not None:
                return meaning
        return None

    def local_source(self, module: Module, statement: Import, alias: ast.alias) -> Module | None:
        if isinstance(statement, ast.Import):
            source = self.project.find(alias.name if alias.asname else imported_name(alias), 0, module)
        else:
            source = self.project.find(statement.module or "", statement.level, module)
            if source is None and statement.level > 0:
                raise SourceError(f"{module.path}:{statement.lineno}: the module that it imports does not exist")
        if source is not None:
            self.uses.setdefault(module, []).append(source)
        return source

    def guarded_local_import(self, module: Module, statements: list[ast.stmt], name: str) -> Meaning | None:
        """For one of the user's modules that is imported under `try` or `if`."""
        for node in in_scope(statements):
            for alias in node.names if isinstance(node, Import) else ():
                assert isinstance(node, Import)
                if imported_name(alias) == name and self.is_local(module, node, alias):
                    return self.resolve_import(module, node, name)
        return None

    def is_local(self, module: Module, statement: Import, alias: ast.alias) -> bool:
        try:
            return self.local_source(module, statement, alias) is not None
        except SourceError:
            return False

    def member(self, module: Module, name: str, user: Module, line: int) -> Meaning:
        meaning = self.resolve(module, name)
        if meaning is None and module.is_package and (meaning := self.project.at(module.folder / name)):
            self.uses.setdefault(module, []).append(meaning)
        if meaning is None:
            raise SourceError(f"{user.path}:{line}: {module.path} does not define {name}")
        return meaning

    def resolve_import(self, module: Module, statement: Import, name: str) -> Meaning:
        meaning: Meaning = name
        for alias in (alias for alias in statement.names if imported_name(alias) == name):
            source = self.local_source(module, statement, alias)
            if source is not None:
                is_whole = isinstance(statement, ast.Import)
                meaning = source if is_whole else self.member(source, alias.name, module, statement.lineno)
                continue
            start = f"from {statement.module} " if isinstance(statement, ast.ImportFrom) else ""
            line = f"{start}import {ast.unparse(alias)}"
            is_dotted = not start and not alias.asname  # `import torch` and `import torch.nn` bind the same module.
            shares = is_dotted and any(
                known.partition(".")[0] == f"import {name}" and " as " not in known for known in self.imports
            )
            meaning = self.imports.get(line) or (name if shares else self.fresh_name(name, module))
            self.imports.setdefault(line, meaning)
        return meaning

    def add(self, module: Module, statement: ast.stmt) -> None:
        if statement in self.pieces:
            return
        piece = self.pieces[statement] = Piece(module, statement)
        self.needs_lazy_annotations |= "annotations" in module.statements
        edits: dict[tuple[Place, Place], str] = {}
        nested = self.resolve_nested_imports(module, statement, edits)
        attributes = {node.value: node for node in ast.walk(statement) if isinstance(node, ast.Attribute)}
        for name in global_names(statement):
            node: ast.expr = name
            meaning = nested[name.id] if name.id in nested else self.resolve(module, name.id)
            while isinstance(meaning, Module):
                if node not in attributes:
                    raise SourceError(
                        f"{module.path}:{node.lineno}: the module {ast.unparse(node)} is used as a value, so it cannot "
                        "be inlined. Name its members."
                    )
                node = attribute = attributes[node]
                meaning = self.member(meaning, attribute.attr, module, node.lineno)
            if meaning is not None and meaning != ast.unparse(node):
                edits[span(node)] = meaning
        for node_in_module in in_scope([statement]):
            if isinstance(node_in_module, Definition):
                self.rename_definition(module, node_in_module, edits)
        piece.text = edited_text(module, statement, edits)

    def resolve_nested_imports(
        self, module: Module, statement: ast.stmt, edits: dict[tuple[Place, Place], str]
    ) -> dict[str, Meaning | None]:
        """Imports of the user's modules go, and the others stay where they are."""
        nested: dict[str, Meaning | None] = {}
        for node in ast.walk(statement):
            if not isinstance(node, Import):
                continue
            local = [alias for alias in node.names if self.is_local(module, node, alias)]
            others = [alias for alias in node.names if alias not in local]
            nested |= {name: self.resolve_import(module, node, name) for name in map(imported_name, local)}
            nested |= {name: None for name in map(imported_name, others) if name not in module.statements}
            if local and others:
                edits[span(node)] = ast.unparse(ast.Import(others))
            elif local and can_go(module, statement, node):
                edits[(node.lineno, 0), span(node)[1]] = GONE.decode()
            elif local:
                edits[span(node)] = "pass"
        return nested

    def rename_definition(self, module: Module, node: Definition, edits: dict[tuple[Place, Place], str]) -> None:
        meaning = self.resolve(module, node.name)
        line = module.text.encode().split(b"\n")[node.lineno - 1]
        found = re.search(rb"\b(?:def|class)\s+(" + re.escape(node.name.encode()) + rb")", line)
        if found and isinstance(meaning, str) and meaning != node.name:
            edits[(node.lineno, found.start(1)), (node.lineno, found.end(1))] = meaning

    def module_order(self) -> list[Module]:
        """Each after those that it imports."""
        order: list[Module] = []
        entered: set[Module] = set()

        def visit(module: Module) -> None:
            if module not in entered:
                entered.add(module)
                for used in self.uses.get(module, []):
                    visit(used)
                order.append(module)

        visit(self.main)
        return order

    def text(self) -> str:
        for name in self.exports:
            self.resolve(self.main, name)
        lines = ["from __future__ import annotations"] * self.needs_lazy_annotations
        for line, name in sorted(self.imports.items(), key=lambda pair: (pair[0].startswith("from"), pair[0])):
            start, _, last = line.rpartition("import ")
            original, _, alias = last.partition(" as ")
            is_renamed = name != (alias or original.partition(".")[0])
            lines.append(f"{start}import {original} as {name}" if is_renamed else line)
        text = "\n".join(lines)
        order = self.module_order()
        previous = None
        for piece in sorted(self.pieces.values(), key=lambda p: (order.index(p.module), span(p.statement))):
            is_apart = previous is None or any(isinstance(s, Definition) for s in (previous, piece.statement))
            text += ("\n\n\n" if is_apart else "\n") + piece.text
            previous = piece.statement
        return text.lstrip("\n") + "\n"

    def inlined_files(self) -> list[str]:
        return sorted({str(piece.module.path) for piece in self.pieces.values() if piece.module is not self.main})
