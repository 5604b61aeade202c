"""C++ as tokens, without its comments, its directives and the text of its literals."""

import os
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_LEXEME = re.compile(
    r"""
    ^[ \t]*\#[ \t]*if[ \t]+0\b (?s:.*?) ^[ \t]*\#[ \t]*(?:else|elif|endif).*
    | ^[ \t]*\# (?: \\\n | /\*(?s:.*?)\*/ | //.* | "(?:\\.|[^"\n])*" | . )*
    | // (?: \\\n | . )* | /\* (?s:.*?) (?:\*/|\Z)
    | (?:u8|[uUL])? R"(?P<fence>[^(\s]*)\( (?s:.*?) \)(?P=fence)"
    | (?:u8|[uUL])? (?: "(?:\\(?s:.)|[^"\n])*" | '(?:\\.|[^'\n])*' )
    | (?P<code> \d(?:'?\w)* | \w+ | :: | -> | [=!+\-*/]= | \S )
    """,
    re.VERBOSE | re.MULTILINE,
)
# The preprocessor says where the lines after such a marker come from: # 12 "tetris.h" 1
_LINE_MARKER = re.compile(rb'^# (\d+) "(.*)" ?(\d?).*\n', re.MULTILINE)
_ENTERS_A_FILE, _LEAVES_A_FILE = b"1", b"2"
_ESCAPED_LETTER = re.compile(r"\\U[0-9a-f]{8}")  # how g++ writes the ö in a name


class Token(NamedTuple):
    """A word or a sign, and where the student wrote it."""

    text: str
    file: str
    line: int
    offset: int = 0  # in the text that it was read from

    @property
    def end(self) -> int:
        return self.offset + len(self.text)


def tokens_of(text: str, file: str = "", first_line: int = 1) -> list[Token]:
    tokens, line, counted = [], first_line, 0
    for found in _LEXEME.finditer(text):
        if found["code"]:
            line += text.count("\n", counted, found.start())
            counted = found.start()
            tokens.append(Token(found["code"], file, line, counted))
    return tokens


def start_of_code(text: str) -> int:
    """The offset of its first token."""
    return next((found.start() for found in _LEXEME.finditer(text) if found["code"]), len(text))


def spaced(tokens: Iterable[Token]) -> str:
    """With one space between tokens, so that a pattern need not allow for a student's layout."""
    return " ".join(token.text for token in tokens)


def own_parts(preprocessed: bytes, folder: Path) -> Iterator[tuple[str, int, str]]:
    """The file, first line and text of each part that comes from within `folder`."""
    _, *parts = _LINE_MARKER.split(preprocessed)
    inside = f"{folder}/"
    is_own = [True]  # for each file that is open; `#line` can rename one, but it stays theirs
    for start in range(0, len(parts), 4):
        number, escaped, flag, text = parts[start : start + 4]
        path = os.fsdecode(escaped.decode("unicode_escape").encode("latin-1"))
        if flag == _ENTERS_A_FILE:
            is_own.append(path.startswith(inside))
        elif flag == _LEAVES_A_FILE and len(is_own) > 1:
            is_own.pop()
        if is_own[-1]:
            name = posixpath.normpath(path.removeprefix(inside))
            yield name, int(number), _ESCAPED_LETTER.sub(_letter, text.decode(errors="replace"))


def _letter(escape: re.Match[str]) -> str:
    return chr(min(int(escape[0][2:], 16), sys.maxunicode))
