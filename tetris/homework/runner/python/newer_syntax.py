"""Find what the browser's Python reads and a grader's older one would refuse."""

import ast
import re
import tokenize
from collections.abc import Iterator
from io import StringIO

_OLDEST = (3, 11)  # on which the command runs
_RISK = "If your homework is graded with Python 3.11, this file will not load, and gets no grade."
_NEWER_F_STRING = (
    "Before Python 3.12, the braces of an f-string cannot hold its own kind of quote, a backslash, "
    "a comment, a line break, or a space after a conversion such as !r"
)
_SPACED_CONVERSION = re.compile(r"![rsa]\s")


def newer_syntax(text: str) -> list[tuple[int, str]]:
    """Lines and warnings. There are none if it does not parse here either: the report says that."""
    try:
        ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    found = dict.fromkeys(_newer_f_strings(text), _NEWER_F_STRING)
    try:
        ast.parse(text, feature_version=_OLDEST)
    except SyntaxError as error:
        found[error.lineno or 1] = error.msg[0].upper() + error.msg[1:]
    return [(line, f"{cause}. {_RISK}") for line, cause in sorted(found.items())]


def _newer_f_strings(text: str) -> Iterator[int]:
    """`ast.parse` overlooks these. An older Python ends a string before it looks at the braces."""
    quotes: list[str] = []  # of the f-strings that are open, outermost first
    for token in tokenize.generate_tokens(StringIO(text).readline):
        if quotes and token.string == "!" and _SPACED_CONVERSION.match(token.line, token.start[1]):
            yield token.start[0]
        kind = tokenize.tok_name[token.type]
        around = quotes[:-1] if kind in ("FSTRING_MIDDLE", "FSTRING_END") else quotes
        for quote in around:
            forbidden = [quote, "\\", "\n"] if len(quote) == 1 else [quote, "\\"]
            if kind == "COMMENT" or any(each in token.string for each in forbidden):
                yield token.start[0]
        if kind == "FSTRING_START":
            quotes.append(token.string.lstrip("fFrR"))
        elif kind == "FSTRING_END":
            quotes.pop()
