"""Writing to a terminal, a pipe or a file."""

import io
import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import TextIO

from tetris.errors import FormatError
from tetris.files.styled import ASCII, Line, line, plain, visible
from tetris.files.writer import replace_file, try_writing

_GAP = 3  # between the columns of a table
_NARROWEST_TABLE = 60  # in less room, whole columns would be lost


def prepare() -> None:
    """Pipes get UTF-8 and LF on every system. A terminal keeps its own encoding."""
    if sys.stdout is None:
        sys.stdout = io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="replace")


def _shown(text: str, stream: TextIO) -> str:
    """Harmless, and drawn in ASCII for a terminal that has no box-drawing characters."""
    text = visible(text)
    return text if (stream.encoding or "utf").lower().startswith("utf") else text.translate(ASCII)


def warn(message: str) -> None:
    for text in message.split("\n"):
        print(_shown(text, sys.stderr), file=sys.stderr)


def warn_of(message: str) -> None:
    """In one line, even if a name in it has a line break."""
    warn(visible(message))


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def show(lines: Sequence[Line]) -> None:
    lines = [[(_shown(text, sys.stdout), style) for text, style in spans] for spans in lines]
    if not wants_colour():
        print(plain(lines))
        return
    from rich.console import Console
    from rich.text import Text

    texts = (Text.assemble(*spans) for spans in lines)
    Console(soft_wrap=True).print(Text("\n").join(texts))


def width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 100


def table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Columns of figures are set flush right. On a narrow screen words wrap, but no figure does."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    columns = list(zip(headings, *rows, strict=True))
    room = max(width(), _NARROWEST_TABLE)
    is_cramped = sum(_GAP + max(map(len, column)) for column in columns) - _GAP > room
    for heading, *cells in columns:
        if all(re.fullmatch(r"x?[\d,./]*", cell) for cell in cells):
            least = max(map(len, [*heading.split(), *cells]), default=0)
            grid.add_column(heading, justify="right", width=least if is_cramped else None)
        else:
            grid.add_column(heading, overflow="fold")
    for row in rows:
        grid.add_row(*(Text(visible(cell)) for cell in row))
    show([line(title, "bold")])
    console = Console(width=room, color_system="auto" if wants_colour() else None)
    if console.legacy_windows and wants_colour():  # it takes colours by calls, not by escapes
        console.print(grid, end="\n\n")
        return
    with console.capture() as captured:  # Rich would answer a closed pipe in its own way
        console.print(grid)
    print(captured.get())


def target(name: str | None, *inputs: str | None) -> Path | None:
    """The file that an option names, checked before any work is done. None is standard output."""
    if name is None or name == "-":
        return None
    path = Path(name)
    if path.is_dir() or not path.parent.is_dir():
        cause = "this is a folder" if path.is_dir() else "its folder does not exist"
        raise FormatError(f"cannot write {name}: {cause}")
    if path.is_file() and any(_is_input(path, each) for each in inputs if each):
        raise FormatError(f"cannot write {name}: it is also the input")
    try:
        try_writing(path)
    except OSError as error:
        raise FormatError(f"cannot write {name}: {error.strerror}") from None
    return path


def _is_input(path: Path, given: str) -> bool:
    try:
        about = os.fstat(sys.stdin.fileno()) if given == "-" else Path(given).stat()
    except (OSError, AttributeError):  # there is no such file, or no standard input
        return False
    return os.path.samestat(about, path.stat())


def write(path: Path | None, pieces: Iterable[str]) -> None:
    """All of the pieces or, if making one of them fails, none."""
    if path:
        replace_file(path, (piece.encode() for piece in pieces))
        return
    with SpooledTemporaryFile(2**20, "w+", encoding="utf-8", newline="") as draft:
        for piece in pieces:
            draft.write(piece)
        draft.seek(0)
        shutil.copyfileobj(draft, sys.stdout)
