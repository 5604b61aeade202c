"""Marks in our copy of the source, by which the driver learns what the compiler does not tell it.

native/prelude.h defines them. They add no line, so every line keeps its number.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tetris.homework.runner.cpp.source.outline import Function, Outline, closing_bracket
from tetris.homework.runner.cpp.source.tokens import Token, tokens_of
from tetris.homework.runner.index import Sources

_NUMBER_WORDS = {"bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"}
_NOT_A_TYPE = {
    *("return", "delete", "throw", "goto", "else", "do", "case", "new", "sizeof", "operator"),
    *("using", "typedef", "static", "extern", "register", "thread_local", "constexpr", "auto"),
    *("class", "struct", "union", "enum", "namespace", "co_return", "co_yield", "not", "compl"),
}
_DEFINES_A_TYPE = ("class", "struct", "union", "enum")
_MACRO = re.compile(r"\s*#\s*define\s+(\w+)")


class _Mark(NamedTuple):
    """Text to be put in."""

    offset: int
    text: str


def marked(sources: Sources, returnless: Collection[tuple[str, int]] = ()) -> Sources:
    """`returnless` has the file and last line of each function that can end with no `return`."""
    defined = (_MACRO.match(text) for lines in sources.values() for text in lines)
    not_types = _NOT_A_TYPE | {found[1] for found in defined if found}
    result = {}
    for name, lines in sources.items():
        text, outline = "\n".join(lines), Outline()
        marks: list[_Mark] = []
        outline.read(tokens_of(text, name))
        for function in outline.functions:
            if "constexpr" in function.head:
                continue
            marks += _unset_locals(function.body, not_types)
            end = function.body[-1]
            if (name, end.line) in returnless and _gives_a_value(function):
                marks.append(_Mark(end.offset, f" __TETRIS_NO_RETURN({_stand_in(function)}) "))
        for mark in sorted(marks, key=lambda mark: mark.offset)[::-1]:
            text = text[: mark.offset] + mark.text + text[mark.offset :]
        result[name] = text.split("\n")
    return result


def _gives_a_value(function: Function) -> bool:
    """A `main` needs no return. The compiler thinks it does, because we rename it."""
    is_void = "void" in function.head and "*" not in function.head
    return not is_void and function.name not in ("main", function.owner, f"~{function.owner}")


def _stand_in(function: Function) -> str:
    """A `return` for the missing one, as each compiler would do something else without it."""
    head = set(function.head)
    if "auto" in head:
        return ""  # its type depends on what it returns
    if function.name == "operator=":
        return "return *this;"
    if head & {"&", "*"}:
        return "return __tetris_Rubbish();"
    if head & _NUMBER_WORDS and "<" not in head:
        return "return *static_cast<long*>(__tetris_rubbish());"
    return "return {};"


def _unset_locals(body: list[Token], not_types: Collection[str]) -> Iterator[_Mark]:
    words = [token.text for token in body]
    start = 1
    while start < len(words):
        in_for = words[start - 2 : start] == ["for", "("]
        if in_for or words[start - 1] in (";", "{", "}", ":"):
            if words[start] in _DEFINES_A_TYPE and "{" in words[start : start + 3]:
                start = closing_bracket(body, words.index("{", start))  # its members are no locals
            else:
                yield from _declaration(body, start, in_for, not_types)
        start += 1


def _declaration(
    body: list[Token], start: int, in_for: bool, not_types: Collection[str]
) -> Iterator[_Mark]:
    """The marks for the statement at `start`, if it declares a local with no value."""
    first, is_number = _after_type(body, start, not_types)
    if first is None:
        return
    declarators, end = _declarators(body, first)
    words = [token.text for token in body[first:end]]
    for declarator in declarators:
        name = _name_if_unset(declarator)
        if not name or words.count(name) > 1:  # the statement itself may give it a value
            continue
        if in_for and is_number:
            yield _Mark(body[end].offset, f" __TETRIS_UNSET_IN_FOR({name})")
        elif not in_for:
            mark = "__TETRIS_UNSET" if is_number else "__TETRIS_UNSET_IF_PLAIN"
            yield _Mark(body[end].end, f" {mark}({name})")


def _after_type(
    body: list[Token], start: int, not_types: Collection[str]
) -> tuple[int | None, bool]:
    """Where the type at `start` ends, if there is one, and whether it is one of C++'s numbers."""
    position = start + (body[start].text == "const")
    if body[position].text in _NUMBER_WORDS:
        while body[position].text in _NUMBER_WORDS:
            position += 1
        return position, True
    name = body[position].text
    if name in not_types or not name.isidentifier():
        return None, False
    position += 1
    while body[position].text == "::":
        name, position = body[position + 1].text, position + 2
    if name == "array" and body[position].text == "<":
        return closing_bracket(body, position) + 1, False
    # `a * b;` may be a product, unless `a` is named as types are.
    may_point = body[position].text == "*" and (name.istitle() or name.endswith("_t"))
    return (position if may_point or body[position].text.isidentifier() else None), False


def _declarators(body: list[Token], position: int) -> tuple[list[list[str]], int]:
    """The rest of a statement, cut at its commas and with empty brackets, and where it ends."""
    found: list[list[str]] = [[]]
    while position < len(body) and body[position].text not in (")", "}"):
        word = body[position].text
        if word == ";":
            return found, position
        if word == ",":
            found.append([])
        else:
            found[-1].append(word)
        position = closing_bracket(body, position) + 1 if word in ("(", "[", "{") else position + 1
    return [], 0


def _name_if_unset(declarator: list[str]) -> str:
    words = [word for word in declarator if word not in ("*", "[")]
    return words[0] if len(words) == 1 and words[0].isidentifier() else ""
