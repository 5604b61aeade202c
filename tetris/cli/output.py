"""Writing to a terminal or a pipe."""

import codecs
import io
import os
import sys
from collections.abc import Sequence

from tetris.styled import ASCII, Line, plain, visible


def prepare() -> None:
    """Pipes get UTF-8 and LF on every system. A terminal gets what it can show."""
    codecs.register_error("tetris-ascii", _as_ascii)
    if sys.stdout is None:
        sys.stdout = io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="tetris-ascii")


def _as_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(ASCII)
    return text.encode("ascii", "replace").decode(), error.end


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def show(lines: Sequence[Line]) -> None:
    if not wants_colour():
        print(plain(lines))
        return
    from rich.console import Console
    from rich.text import Text

    texts = (Text.assemble(*((visible(text), style) for text, style in line)) for line in lines)
    Console(soft_wrap=True).print(Text("\n").join(texts))
