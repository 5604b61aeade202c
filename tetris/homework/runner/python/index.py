"""The index of a class in Python, from its syntax tree."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

from tetris.homework.runner.index import (
    BODIES_TO_WRITE,
    Arm,
    Scan,
    SourceIndex,
    Sources,
    Span,
    source_line,
)
from tetris.homework.runner.python.control_flow import arms_of, loops_of
from tetris.homework.runner.reach import names_reached
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import AIR, FIELDS, Array, Role
from tetris.script.calls import Method

Node = TypeVar("Node", bound=ast.AST)


@lru_cache(maxsize=64)
def scan(text: str) -> Scan:
    """By the text, since a file with a syntax error has no tree and must still be found."""
    methods = frozenset(re.findall(r"\bdef\s+(\w+)", text)) & BODIES_TO_WRITE
    if re.search(r"(?m)^\s*class\s+(?i:Tetris)\b", text):
        return Scan(True, methods | {Method.NEW}, is_starter=_is_starter(text))
    borrows = re.search(r"(?m)^(?:Tetris\s*=|from\s.*\simport\s.*\bTetris\b)", text)
    return Scan(False, methods, borrows_class=bool(borrows))


def _is_starter(text: str) -> bool:
    functions = [node for node in _all_nodes(text) if isinstance(node, ast.FunctionDef)]
    bodies = {each.name: each.body for each in functions if each.name in BODIES_TO_WRITE}
    return {Method.GET_WIDTH, Method.ADD_PIECE} <= bodies.keys() and all(
        _is_a_placeholder(each, Method(name)) for name, body in bodies.items() for each in body
    )


def outer_names(text: str) -> set[str]:
    """The functions, classes and variables that it defines with no indentation."""
    found = re.findall(r"(?m)^(?:(?:def|class)\s+(\w+)|(\w+)\s*(?::[^=\n]+)?=)", text)
    return {"".join(groups) for groups in found}


def parses(text: str) -> bool:
    return any(_all_nodes(text))


def calls_own_method(text: str, name: str) -> bool:
    called = (node.func for node in _all_nodes(text) if isinstance(node, ast.Call))
    return any(ast.unparse(each) in (f"self.{name}", f"Tetris.{name}") for each in called)


class PythonIndex(SourceIndex):
    """Which files are used and which members exist shows only in play, so the player says."""

    how_to_set_a_field = "Write `self.{}`."

    def __init__(self, sources: Sources, used: Collection[str], members: Collection[str]) -> None:
        super().__init__(sources, used)
        self._members = members

    def span(self, method: Method) -> Span | None:
        for file, function in self._definitions(method):
            first = source_line(self.sources, file, function.lineno)
            return first and Span(first, range(function.lineno, (function.end_lineno or 0) + 1))
        return None

    def is_stub(self, method: Method) -> bool:
        for _, function in self._definitions(method):
            return all(_is_a_placeholder(statement, method) for statement in function.body)
        return False

    def function_at(self, line: SourceLine) -> str:
        around = [
            (node.lineno, node.name)
            for file, node in self._nodes(ast.FunctionDef)
            if file == line.file and node.lineno <= line.line <= (node.end_lineno or 0)
        ]
        return max(around)[1] if around else ""

    def loops(self, file: str) -> list[range]:
        return loops_of(_all_nodes("\n".join(self.sources.get(file, []))))

    def arms(self, file: str) -> list[Arm]:
        return arms_of(_all_nodes("\n".join(self.sources.get(file, []))))

    def parameters(self, method: Method) -> list[str]:
        for _, function in self._definitions(method):
            return [each.arg for each in function.args.args[1:]]
        return []

    def count_calls(self, function: str) -> int:
        called = (ast.unparse(node.func) for _, node in self._nodes(ast.Call))
        return sum(name.rpartition(".")[2] == function for name in called)

    def called_by(self, method: Method) -> set[str]:
        functions = [each for _, each in self._nodes(ast.FunctionDef)]
        for _, function in self._definitions(method):
            return names_reached(function, functions, _names_called)
        return set()

    def unused_fields(self) -> list[str]:
        used = {node.attr.strip("_") for _, node in self._nodes(ast.Attribute)}
        return [name for name in FIELDS if name not in used]

    def hidden_fields(self, method: Method) -> dict[str, SourceLine | None]:
        for file, function in self._definitions(method):
            nodes = list(ast.walk(function))
            names = [node for node in nodes if isinstance(node, ast.Name)]
            read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
            stored = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
            fields = {n.attr.strip("_") for n in stored if isinstance(n, ast.Attribute)}
            parameters = {each.arg for each in function.args.args}
            return {
                name.id.strip("_"): source_line(self.sources, file, name.lineno)
                for name in names
                if name in stored
                and name.id.strip("_") in set(FIELDS) - fields
                and name.id not in read - parameters  # one that is used may be handed on
            }
        return {}

    def methods(self) -> dict[str, SourceLine | None]:
        return {
            node.name: source_line(self.sources, file, node.lineno)
            for file, definition in self._nodes(ast.ClassDef)
            for node in definition.body
            if definition.name == "Tetris" and isinstance(node, ast.FunctionDef)
        }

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
            for node in _nodes_by_type("\n".join(lines)).get(kind, ()):
                yield file, node


@lru_cache(maxsize=8)
def _nodes_by_type(text: str) -> dict[type, list[Any]]:
    found: dict[type, list[Any]] = {}
    for node in _all_nodes(text):
        found.setdefault(type(node), []).append(node)
    return found


@lru_cache(maxsize=8)
def _all_nodes(text: str) -> list[ast.AST]:
    # A helper that does not parse may have been imported, and passed over.
    with (
        suppress(SyntaxError, ValueError, RecursionError),
        warnings.catch_warnings(action="ignore"),
    ):
        return list(ast.walk(ast.parse(text)))
    return []


def _names_called(function: ast.FunctionDef) -> set[str]:
    calls = (node for node in ast.walk(function) if isinstance(node, ast.Call))
    return {ast.unparse(call.func).removeprefix("self.") for call in calls}


def _is_a_placeholder(statement: ast.stmt, method: Method) -> bool:
    """Such as `pass`, a docstring or `return -1`. The starter's constructor also sets blanks."""
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(ast.Constant() | ast.UnaryOp(operand=ast.Constant())):
            return True
        case ast.Raise():
            return "NotImplemented" in ast.unparse(statement)
        case ast.Assign([ast.Attribute()], value):
            return method is Method.NEW and ast.unparse(value) in ("0", "[]", "None")
    return False
