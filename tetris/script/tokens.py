"""Cut one line of a script into tokens."""

import re
from typing import NamedTuple

NAME, NUMBER, STRING, SIGN, END = "name", "number", "string", "sign", "end"

_TOKEN = re.compile(
    r"""
    \s*+(?:
      (?P<name>[^\W\d]\w*)
    | (?P<number>[-+−–]?[0-9][\w.]*)
    | (?P<string>
          "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+'
        # Word processors pair curly quotes unreliably, and may curl only one of the two.
        | ["“”„](?:[^"“”\\]|\\.)*+["“”]
        # In Python 3.11.2, `*+` goes wrong round a look-ahead, so this has `(?>` instead.
        | ['‘’‚`´](?>(?:[^'‘’`´\\]+|\\.|(?<=\w)’(?=\w))*)['‘’`´])
    | (?P<comment>(?:\#|//).*|/\*.*?\*/)
    | (?P<open_comment>/\*.*)
    | (?P<open_quote>["'“”„‘’‚`´])
    | (?P<sign>==|<<|::|\+=|.)
    )""",
    re.VERBOSE | re.DOTALL,
)
_KEPT = frozenset({NAME, NUMBER, STRING, SIGN})
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", '"': '"', "'": "'"}


class LineError(Exception):
    """A fault at an offset in a line. The caller knows which line."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(cause)
        self.offset = offset


class Token(NamedTuple):
    """A name, number, string or sign, and where it starts in its line."""

    kind: str
    text: str
    offset: int


def tokenize(line: str, in_comment: bool) -> tuple[list[Token], bool]:
    """The tokens, and whether the line ends inside a /* comment */."""
    start = 0
    if in_comment:
        start = line.find("*/") + 2
        if start == 1:
            return [Token(END, "", 0)], True
    tokens, end, kind = [], len(line.rstrip()), None
    for match in _TOKEN.finditer(line, start, end):
        kind = match.lastgroup
        if kind in _KEPT:
            tokens.append(Token(kind, match[kind], match.start(kind)))
        elif kind == "open_quote":
            raise LineError(match.start(kind), "this quote is never closed")
    tokens.append(Token(END, "", end))
    return tokens, kind == "open_comment"


def number(token: Token) -> int:
    if token.text.isdecimal() and len(token.text) <= 18:
        return int(token.text)
    text = token.text.replace("−", "-").replace("–", "-")
    if not re.fullmatch(r"[-+]?[0-9](?:_?[0-9]){0,17}", text):
        raise LineError(token.offset, "a number must be an integer of at most 18 digits")
    return int(text)


def string(token: Token) -> str:
    body = token.text[1:-1]
    if body.isprintable() and "\\" not in body:
        return body
    if control := re.search(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]", body):
        raise LineError(
            token.offset + 1 + control.start(),
            f"text cannot hold the control character {control[0]!r}",
        )

    def unescape(match: re.Match[str]) -> str:
        if match[1] not in _ESCAPES:
            raise LineError(
                token.offset + 1 + match.start(),
                rf"""the escapes are \n \t \\ \" and \', not {match[0]}""",
            )
        return _ESCAPES[match[1]]

    return re.sub(r"\\(.)", unescape, body)
