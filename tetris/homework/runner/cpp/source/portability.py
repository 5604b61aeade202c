"""Changes to our copy of the source, for code that was written with another compiler.

None adds a line, so every line keeps its number.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tetris.homework.runner.index import Sources

_ERROR_AT = r"(?m)^(?P<file>[^:\n]+):(?P<line>\d+):\d+: (?:fatal )?error: "
_NO_HEADER = re.compile(_ERROR_AT + r"'?(?P<header>.+?)(?:: No such file|' file not found)")
_REFUSED_ARRAY = re.compile(_ERROR_AT + "variable-sized object may not be init")
_ZEROED_ARRAY = re.compile(  # tops[width] = {0}
    r"(?P<array>\b(?P<name>\w+)\s*(?:\[(?:[^\[\]]|\[[^\[\]]*\])+\]\s*)+)=?\s*"
    r"(?:\{\s*)+(?:0|false|NULL|nullptr|'\\0')?(?:\s*\})+(?=\s*[,;])"
)


class Change(NamedTuple):
    """A new text for one line."""

    file: str
    line: int
    text: str
    header: str = ""  # that the line no longer includes


def with_comments_ended(sources: Sources) -> Sources:
    """In Shift-JIS a letter can end in the byte of `\\`, which would join the next line to it."""
    return {
        name: [re.sub(r"(//.*[^\x00-\x7f])\\$", r"\1", text) for text in lines]
        for name, lines in sources.items()
    }


def changes_for(said: str, sources: Sources) -> Iterator[Change]:
    """Those that may answer the compiler's complaint.

    A header that is not there is left out, since most `pch.h` and `<Windows.h>` are only habit.
    And only g++ takes `int tops[width] = {0};`, so for Clang the array is zeroed by a call.
    """
    for error in (*_NO_HEADER.finditer(said), *_REFUSED_ARRAY.finditer(said)):
        file, line, header = error["file"], int(error["line"]), error.groupdict().get("header", "")
        for old in sources.get(file, [])[line - 1 : line]:
            if header:
                new = re.sub(r"#\s*include\s*(<.*?>|\".*?\")", "", old)
            else:
                new = _ZEROED_ARRAY.sub(r"\g<array>__TETRIS_ZEROED(\g<name>)", old)
            if new != old:
                yield Change(file, line, new, header)
