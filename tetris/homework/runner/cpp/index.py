"""What can be read from C++ source without compiling it."""

import re
from collections.abc import Iterator

_NOT_CODE = re.compile(
    r"""//(?:[^\n\\]|\\.)* | /\*.*?(?:\*/|\Z) | R"([^(\s]*)\(.*?\)\1"
    | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.){1,4}'
    | ^[ \t]*\#[ \t]*if[ \t]+0\b.*?^[ \t]*\#[ \t]*(?:endif|else)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_CLASS = re.compile(r"\b(?:class|struct)\s+Tetris\b[^;{()]*\{")
_DEFINITION = re.compile(r"\bTetris\s*::\s*(~?\w+|operator\s*=)\s*\([^;{}]*\)[^;{}]*\{")
_KINDS = "vector|deque|list|forward_list|(?:unordered_)?(?:multi)?(?:map|set)|stack|queue|priority_queue|valarray"  # noqa: E501
_CONTAINER = re.compile(
    rf"\bstd\s*::\s*({_KINDS})\b|(?<![\w.>])({_KINDS})\s*<[\w\s:,*<>]+>\s*[\w&*({{>:]"
)
_NOT_A_FIELD = re.compile(r"\b(?:static|typedef|using|friend|enum|template|operator)\b|\(")


def code_of(lines: list[str]) -> str:
    """Comments and literals become spaces, so that every line keeps its number."""
    return _NOT_CODE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), "\n".join(lines))


def line_number(code: str, offset: int) -> int:
    return code.count("\n", 0, offset) + 1


def declares_class(code: str) -> bool:
    return bool(_CLASS.search(code))


def defined_methods(code: str) -> set[str]:
    """The course's own test program defines `print`, so that one is no sign of the class."""
    return {found[1].replace(" ", "") for found in _DEFINITION.finditer(code)} - {"print"}


def has_main(code: str) -> bool:
    return bool(re.search(r"\bmain\s*\([^;{}]*\)\s*\{", code))


def containers(code: str) -> Iterator[tuple[str, int]]:
    """Each use of a standard container that grows by itself, and its line."""
    for found in _CONTAINER.finditer(code):
        yield f"std::{found[1] or found[2]}", line_number(code, found.start())


def data_members(code: str) -> Iterator[tuple[str, int]]:
    """Each field of the class that is not static, and its line."""
    opening = _CLASS.search(code)
    if not opening:
        return
    code = re.sub(r"(?m)^[ \t]*#.*", lambda found: " " * len(found[0]), code)
    depth, statement = 0, list[tuple[str, int]]()
    for token in re.finditer(r"\w+|::|\S", code[opening.end() :]):
        text = token[0]
        if text in ("{", "}"):
            depth += 1 if text == "{" else -1
            if depth < 0:
                return
            if depth == 0 and "(" in _words(statement).partition("=")[0] + _operator(statement):
                statement = []  # a method's body has ended
        elif depth == 0 and text == ";":
            for name, offset in _declared(statement):
                yield name, line_number(code, opening.end() + offset)
            statement = []
        elif depth == 0 and text == ":" and _words(statement) in ("public", "private", "protected"):
            statement = []
        elif depth == 0:
            statement.append((text, token.start()))


def _words(statement: list[tuple[str, int]]) -> str:
    return " ".join(text for text, _ in statement)


def _operator(statement: list[tuple[str, int]]) -> str:
    return "(" * any(text == "operator" for text, _ in statement)


def _declared(statement: list[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    head = _words(statement).partition("=")[0]
    if _NOT_A_FIELD.search(head) or re.fullmatch(r"(?:struct|class|union)(?: \w+)?", head):
        return
    nesting, name, initialiser = 0, None, False
    for text, offset in [*statement, (",", 0)]:
        nesting += (text in "([" or (text == "<" and not initialiser)) - (
            text in ")]" or (text == ">" and not initialiser)
        )
        if nesting == 0 and text == ",":
            if name:
                yield name
            name, initialiser = None, False
        elif nesting == 0 and text in ("=", ":"):
            initialiser = True
        elif nesting == 0 and not initialiser and text.isidentifier():
            name = text, offset
