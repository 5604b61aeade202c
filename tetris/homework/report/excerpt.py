"""A student's line with those around it, in syntax colours."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from tetris.files.styled import shortened
from tetris.homework.judge.findings import Finding

_AROUND = 2  # lines on each side
_LONGEST_SPAN = 14
_LONGEST = 200  # characters of one line
_READ_AHEAD = 200  # lines before those shown, where a long comment or string may begin
_OPENS_LONG_TEXT = re.compile(r"/\*|'''|\"\"\"|#\s*if")


class Colour(StrEnum):
    """What a piece of source is. The values are classes of the page's style sheet."""

    PLAIN = ""
    KEYWORD = "keyword"
    LITERAL = "literal"
    COMMENT = "comment"


class ShownLine(NamedTuple):
    """One line of an excerpt."""

    number: int
    pieces: list[tuple[str, Colour]]
    is_blamed: bool


def excerpt_of(finding: Finding, sources: Mapping[str, list[str]]) -> list[ShownLine]:
    """Its whole span, if that is short. If the file is not at hand, only the line itself."""
    source, span = finding.source, finding.span
    assert source
    lines, blamed = sources.get(source.file), source.line
    if not lines or blamed > len(lines):
        return [
            ShownLine(blamed, coloured_lines(source.file, [source.text])[0], finding.marks_a_line)
        ]
    if not span or len(span) > _LONGEST_SPAN:
        span = range(blamed - _AROUND * finding.marks_a_line, blamed + _AROUND + 1)
    earlier = range(max(1, span[0] - _READ_AHEAD), span[0])
    start = next((n for n in earlier if _OPENS_LONG_TEXT.search(lines[n - 1])), max(1, span[0]))
    shown = [
        ShownLine(number, pieces, number == blamed and finding.marks_a_line)
        for number, pieces in enumerate(
            coloured_lines(source.file, lines[start - 1 : span[-1]]), start
        )
        if number in span
    ]
    while not shown[0].pieces and not shown[0].is_blamed:
        del shown[0]
    while not shown[-1].pieces and not shown[-1].is_blamed:
        del shown[-1]
    return shown


def coloured_lines(file: str, lines: list[str]) -> list[list[tuple[str, Colour]]]:
    # Late, as a report with no finding needs none of it.
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, Keyword, Literal, Operator, is_token_subtype

    colours = {
        Comment.Preproc: Colour.KEYWORD,
        Comment.PreprocFile: Colour.LITERAL,
        Comment: Colour.COMMENT,
        Keyword: Colour.KEYWORD,
        Operator.Word: Colour.KEYWORD,
        Literal: Colour.LITERAL,
    }
    lexer = get_lexer_by_name("python" if file.lower().endswith(".py") else "cpp", stripnl=False)
    text = "".join(f"{shortened(each.rstrip().expandtabs(4), _LONGEST)}\n" for each in lines)
    coloured: list[list[tuple[str, Colour]]] = [[]]
    for token, piece in lexer.get_tokens(text):
        matches = (each for kind, each in colours.items() if is_token_subtype(token, kind))
        colour = next(matches, Colour.PLAIN)
        for number, part in enumerate(piece.split("\n")):
            if number:
                coloured.append([])
            if part:
                coloured[-1].append((part, colour))
    return coloured[: len(lines)]
