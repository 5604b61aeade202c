"""Lines of styled text, which a terminal can colour and anything else can print plain."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

Span: TypeAlias = tuple[str, str]  # text, and a style such as "bold red" or ""
Line: TypeAlias = list[Span]

_STAND_INS = {"\t": "→", "\xa0": "⍽", "\x7f": "␡"}

# For terminals that cannot show the characters on the left.
ASCII = str.maketrans(
    "·→⍽␀␛…⋮↑●┏━┓┃┗┛┌─┐│└┘╌╎╔═╗║╚╝╭╮╰╯┊✕░", ".>_0e~:^*######+-+|++.:!!!!!!++++~x-"
)


def line(text: str = "", style: str = "") -> Line:
    return [(text, style)]


def visible(text: str) -> str:
    """Swap each character that a terminal would hide or obey for one that it shows."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else _stand_in(c) for c in text)


def _stand_in(character: str) -> str:
    if character in _STAND_INS:
        return _STAND_INS[character]
    return chr(0x2400 + ord(character)) if character < " " else "\ufffd"


def cell_width(text: str) -> int:
    """How many of a terminal's cells the text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # late, so that plain text needs nothing installed

    return cell_len(text)


def shortened(text: str, limit: int = 70) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def some(words: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    first, rest = words[:3], words[3:]
    return joined([*first, f"{len(rest):,} more"] if rest else first)


def plain(lines: Iterable[Line]) -> str:
    return "\n".join(visible("".join(text for text, _ in spans)).rstrip(" ") for spans in lines)
