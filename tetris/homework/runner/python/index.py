"""The index of a class in Python, from its syntax tree."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import TypeVar

from tetris.homework.runner.index import Glance, SourceIndex, Sources, source_line
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import AIR, Array, Role
from tetris.script.calls import Method

Node = TypeVar("Node", bound=ast.AST)


def glance(text: str) -> Glance:
    """By the text, since a file with a syntax error has no tree and must still be found."""
    if re.search(r"(?m)^\s*class\s+(?i:Tetris)\b", text):
        return Glance(defines_class=True, methods=1 + len(re.findall(r"\bdef\b", text)))
    borrows = re.search(r"(?m)^(?:Tetris\s*=|from\s.*\simport\s.*\bTetris\b)", text)
    return Glance(borrows_class=bool(borrows))


def calls_own_method(text: str, name: str) -> bool:
    called = (node.func for node in _all_nodes(text) if isinstance(node, ast.Call))
    return any(ast.unparse(each) in (f"self.{name}", f"Tetris.{name}") for each in called)


class PythonIndex(SourceIndex):
    """Which files are used and which members exist shows only in play, so the player says."""

    def __init__(self, sources: Sources, used: Collection[str], members: Collection[str]) -> None:
        super().__init__(sources, used)
        self._members = members

    def first_line(self, method: Method) -> SourceLine | None:
        for file, function in self._definitions(method):
            return source_line(self.sources, file, function.lineno)
        return None

    def last_return(self, method: Method) -> SourceLine | None:
        for file, function in self._definitions(method):
            last = max((each.lineno for each in _returns(function) if each.value), default=0)
            return source_line(self.sources, file, last)
        return None

    def extra_members(self) -> dict[str, SourceLine | None]:
        return {name: self._first_assignment(name) for name in self._members}

    def likely_role(self, array: Array, allocated_at: SourceLine | None) -> Role | None:
        is_column = array.cells and all(cell == AIR or cell.isalpha() for cell in array.cells)
        return Role.COLUMN if is_column else None

    def _definitions(self, method: Method) -> Iterator[tuple[str, ast.FunctionDef]]:
        """The likeliest first: in the class Tetris, where a later one replaces an earlier."""
        name = "__init__" if method is Method.NEW else method
        for file, definition in self._nodes(ast.ClassDef):
            for node in reversed(definition.body) if definition.name == "Tetris" else ():
                if isinstance(node, ast.FunctionDef) and node.name == name:
                    yield file, node
        yield from (
            (file, node) for file, node in self._nodes(ast.FunctionDef) if node.name == name
        )

    def _first_assignment(self, member: str) -> SourceLine | None:
        names = member, member.removeprefix("_Tetris")  # as Python renames a private attribute
        places = [
            (file, node.lineno)
            for file, node in self._nodes(ast.Attribute)
            if node.attr in names and isinstance(node.ctx, ast.Store)
        ]
        return source_line(self.sources, *min(places)) if places else None

    def _nodes(self, kind: type[Node]) -> Iterator[tuple[str, Node]]:
        for file, lines in self.used_sources().items():
            for node in _all_nodes("\n".join(lines)):
                if isinstance(node, kind):
                    yield file, node


def _all_nodes(text: str) -> list[ast.AST]:
    # A helper that does not parse may have been imported, and passed over.
    with (
        suppress(SyntaxError, ValueError, RecursionError),
        warnings.catch_warnings(action="ignore"),
    ):
        return list(ast.walk(ast.parse(text)))
    return []


def _returns(node: ast.AST) -> Iterator[ast.Return]:
    """A function's own, without those of a function inside it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child
        elif not isinstance(child, ast.FunctionDef | ast.expr):
            yield from _returns(child)
