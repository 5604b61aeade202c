"""Changes to our copy of the source, so that in a browser it means what it does under g++.

None adds a line, so every line keeps its number.
"""

import posixpath
import re
from functools import lru_cache

_TYPE_WORD = r"(?:long|double|int|signed|unsigned|const|volatile)\b"
_PART = re.compile(
    rf"""
    \#[ \t]*include[ \t]*"(?P<path>[^"\n]*)"
    | //.* | /\*(?s:.*?)\*/ | "(?:\\.|[^"\n])*" | '(?:\\.|[^'\n])*'
    | (?P<type> {_TYPE_WORD} (?:\s+{_TYPE_WORD})* )
    | (?P<number> \.?\d (?:[\w.]|'\w)* )
    | \w+
    """,
    re.VERBOSE,
)
_LONG_NUMBER = re.compile(r"(?i)(0x[\da-f']+|0b[01']+|[\d']+)(u?l|lu)")


@lru_cache(maxsize=64)
def rewritten(text: str, path: str, *, widens_long: bool) -> str:
    """`path` is the file's own. With `widens_long`, a `long` has 8 bytes, as it has on Linux."""

    def changed(part: re.Match[str]) -> str:
        if part["path"] and "../" in part["path"]:  # the compiler's folders do not know `..`
            whole = posixpath.normpath(posixpath.join(posixpath.dirname(path), part["path"]))
            return part[0].replace(part["path"], whole)
        if widens_long and _is_long(part):
            return re.sub(r"\blong\b|[lL](?=[uU]?$)", _doubled, part[0])
        return part[0]

    return _PART.sub(changed, text)


def first_long(text: str) -> int | None:
    """The number of the first line that has a `long`, or a number such as `1L`."""
    found = next(filter(_is_long, _PART.finditer(text)), None)
    return text.count("\n", 0, found.start()) + 1 if found else None


def _is_long(part: re.Match[str]) -> bool:
    if part["number"]:
        return bool(_LONG_NUMBER.fullmatch(part[0]))
    words = (part["type"] or "").split()
    return words.count("long") == 1 and "double" not in words


def _doubled(long: re.Match[str]) -> str:
    return "long long" if long[0] == "long" else 2 * long[0]
