"""What one C++ file shows before it is built. It may not compile, so only patterns are sought."""

import re
from functools import lru_cache

from tetris.homework.runner.cpp.source.tokens import spaced, tokens_of
from tetris.homework.runner.index import BODIES_TO_WRITE, Scan
from tetris.script.calls import Method

_BODY_FOLLOWS = r"\([^;{}]*\)[^;{}]*\{"
_CLASS = re.compile(r"\b(?:class|struct) Tetris\b[^;{()]*\{")
_EMPTY_FUNCTION = re.compile(r"(\w+) \([^;{}]*\)[\w ]*\{ (?:return (?:- ?)?\d+ ; )?\}")
_DECLARED = re.compile(
    r"\b(?:class|struct|enum|namespace) (\w+)"
    r"|(?<!: )(?<!\) , )\b(\w+) (?=[(=\[]|::)"  # but no method, and no member in `: a(0), b(0)`
)
_METHOD = re.compile(rf"\bTetris :: ((?:~ )?\w+|operator =) {_BODY_FOLLOWS}")


@lru_cache(maxsize=64)
def _code(text: str) -> str:
    return spaced(tokens_of(text))


@lru_cache(maxsize=64)
def scan(text: str) -> Scan:
    if "Tetris" not in text:  # most files, and reading tokens is slow
        return Scan()
    defined = defined_methods(text)
    defines_class = bool(defined or _CLASS.search(_code(text)))
    if defines(text, Method.ADD_PIECE):  # perhaps within the class
        defined.add(Method.ADD_PIECE)
    methods, empty = BODIES_TO_WRITE & defined, set(_EMPTY_FUNCTION.findall(_code(text)))
    is_starter = methods | {Method.GET_WIDTH, Method.ADD_PIECE} <= empty
    return Scan(defines_class, methods, is_starter=is_starter)


def defined_methods(text: str) -> set[str]:
    """The course's own test program defines `print`, so that one is no sign of the class."""
    return set(_METHOD.findall(_code(text))) - {Method.PRINT}


def mentions(text: str, name: str) -> bool:
    return name in text and bool(re.search(rf"\b{re.escape(name)}\b", _code(text)))


def defines(text: str, function: str) -> bool:
    pattern = rf"\b{re.escape(function)} \([^;{{}}]*\)[\w ]*\{{"
    return function in text and bool(re.search(pattern, _code(text)))


def initialises(text: str, variable: str) -> bool:
    return bool(re.search(rf"\b{re.escape(variable)} (\[[^;=]*\] )?[={{]", _code(text)))


def outer_names(text: str) -> set[str]:
    """What it declares outside all brackets. A method counts as its class."""
    outer, depth = [], 0
    for token in tokens_of(text):
        depth -= token.text in (")", "}")
        if depth == 0:
            outer.append(token)
        depth += token.text in ("(", "{")
    return {"".join(groups) for groups in _DECLARED.findall(spaced(outer))} - {"std"}


def defines_print_without_const(text: str) -> bool:
    return bool(re.search(r"\bTetris :: print \([^)]*\) \{", _code(text)))


def boards_declared(line: str) -> list[str]:
    return re.findall(r"\bTetris (?:\* )?(\w+) [({=]", _code(line))
