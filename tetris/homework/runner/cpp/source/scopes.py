"""The locals of one C++ function, from the tokens of its body."""

import re

from tetris.homework.runner.cpp.source.outline import closing_bracket
from tetris.homework.runner.cpp.source.tokens import Token, spaced
from tetris.memory.model.snapshot import FIELDS

_DECLARES = re.compile(r"\b(?:int|unsigned|long|size_t|char|auto)(?: \*| const)*$")


def hiding_fields(body: list[Token]) -> list[Token]:
    """Where a local takes a field's name, unless `this->` shows that the writer knew."""
    code = spaced(body)
    return [
        body[position]
        for name in FIELDS
        for position in _declarations(name, body)[:1]
        if f"this -> {name} " not in code and f"Tetris :: {name} " not in code
    ]


def leaving(local: str, body: list[Token], line: int) -> Token | None:
    """The brace that ends a local's scope, or else the one jump past the statement that frees it.

    None if the function hands the local back, or if it is not clear which way is taken.
    """
    declared = [each for each in _declarations(local, body) if body[each].line <= line]
    if not declared or f"return {local} ;" in spaced(body):
        return None
    start = declared[-1]
    openings = (n for n in reversed(range(start)) if body[n].text == "{")
    end = next(end for n in openings if (end := closing_bracket(body, n)) > start)
    frees = [n for n in range(start, end) if _is_freed(local, body, n)]
    if not frees:
        return body[end]
    jumps = _jumps_out(body, start, frees[-1])
    return jumps[0] if len(jumps) == 1 else None


def _jumps_out(body: list[Token], start: int, end: int) -> list[Token]:
    """A `break` or `continue` of a loop that begins after `start` stays inside."""
    jumps, loop_end = [], start
    for position in range(start, end):
        word = body[position].text
        if word in ("for", "while"):
            after = closing_bracket(body, position + 1) + 1
            if body[after].text == "{":
                loop_end = max(loop_end, closing_bracket(body, after))
        elif word == "return" or (word in ("break", "continue") and position > loop_end):
            jumps.append(body[position])
    return jumps


def _declarations(name: str, body: list[Token]) -> list[int]:
    return [
        position
        for position, token in enumerate(body)
        if token.text == name and _DECLARES.search(spaced(body[max(0, position - 4) : position]))
    ]


def _is_freed(local: str, body: list[Token], position: int) -> bool:
    statement = spaced(body[position : position + 5])
    return statement.startswith((f"delete [ ] {local} ;", f"delete {local} ;", f"free ( {local} )"))
