"""The ASCII print, and its inverse. Columns are given bottom first.

A *print* is the rows, a line of dashes and the heights. A *picture* is only the rows, with a dot
for air, as people type a board.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from tetris.errors import FormatError, quoted

SHOWN_SPACE = "·"  # how our diagrams and comparisons show a space; no board can hold one
FLOOR = re.compile(r"([ \t]*)-+[ \t]*")  # a print's line of dashes, and its indentation
DOT_HINT = "a dot is air only in a picture, which has no dashes and no heights"
_BAND_CELLS = 2**22
_FORMS = (
    "give a print, with its dashes and heights, "
    "or a picture whose cells are all A to Z, # or a dot for air"
)


def render(columns: Sequence[str], heights: Sequence[int]) -> str:
    """The whole print, with the empty line before it and the one after."""
    return "".join(chunks(columns, heights))


def chunks(columns: Sequence[str], heights: Sequence[int]) -> Iterator[str]:
    """The print, a few million characters at a time, however large the board."""
    width = len(columns)
    occupied = {c: cells.encode("latin-1", "replace") for c, cells in enumerate(columns) if cells}
    yield "\n"
    yield from _bands(width, occupied, b" ")
    yield "-" * width + "\n"
    # Written downward, a height is one more column: its last digit is at the foot.
    digits = {c: str(height).encode()[::-1] for c, height in enumerate(heights) if height}
    yield from _bands(width, digits or {0: b"0"}, b"0")
    yield "\n"


def _bands(width: int, columns: Mapping[int, bytes], foot: bytes) -> Iterator[str]:
    """The lines of some columns, top first. Where there is no column, the last line has `foot`."""
    tallest, rows = max(map(len, columns.values()), default=0), max(1, _BAND_CELLS // width)
    for top in range(tallest, 0, -rows):
        bottom = max(0, top - rows)
        band = bytearray(b" " * width + b"\n") * (top - bottom)
        if bottom == 0:
            band[-width - 1 : -1] = foot * width
        for c, cells in columns.items():
            if len(cells) > bottom:  # in the lines laid end to end, a column is every n-th byte
                band[c :: width + 1] = cells[bottom:top].ljust(top - bottom)[::-1]
        yield band.decode("latin-1")


def parse(printed: str, max_width: int) -> list[str]:
    """The columns of one board, from its print or its picture. Errors count lines from 1."""
    typed = re.split(r"\r\n|\r|\n", printed.removeprefix("\ufeff").replace("\xa0", " "))
    lines = [line.replace(SHOWN_SPACE, " ").rstrip(" \t") for line in typed]
    floors = [index for index, line in enumerate(lines) if FLOOR.fullmatch(line)]
    if not floors:
        return _read_picture(typed, max_width)
    floor = floors[-1]  # an earlier one can only be a row of '-' squares
    indent = lines[floor].rstrip("-")
    width = len(lines[floor]) - len(indent)
    _check_width(floor, width, max_width)

    used = [index for index, line in enumerate(lines) if line]
    for index in used:
        lines[index] = _checked(lines[index], index, indent, width)
    heights = _read_heights(lines, range(floor + 1, used[-1] + 1), width)
    columns = _read_columns(lines, range(used[0], floor), heights, used[-1])
    return [cells.decode() for cells in columns]


def _read_picture(lines: Sequence[str], max_width: int) -> list[str]:
    """The columns in a picture's lines.

    A space is never air here: at either end of a row, it could not be told from a margin.
    """
    used = [index for index, line in enumerate(lines) if line.strip()]
    if not used:
        raise FormatError(f"no board here: {_FORMS}")
    rows = [line.strip().replace(SHOWN_SPACE, ".") for line in lines[used[0] : used[-1] + 1]]
    width = len(rows[0])
    _check_width(used[0], width, max_width)
    for index, row in enumerate(rows, used[0]):
        if odd := re.search("[^A-Z#.]", row):
            raise _error(index, f"{quoted(row)} holds {odd[0]!r}; {_FORMS}")
        if len(row) != width:
            sizes = f"{quoted(row)} is {len(row)} wide, but line {used[0] + 1} is {width}"
            raise _error(index, f"{sizes}; {_FORMS}")
    # With no dot at all, spaces around the rows may well be meant for air, as in `rows()`.
    if not any("." in row for row in rows) and not _is_only_indented(lines):
        raise _error(used[0], f"the spaces around {quoted(rows[0])} may be air or not; {_FORMS}")
    cells = "".join(reversed(rows)).replace(".", " ")
    return [cells[column::width].rstrip() for column in range(width)]


def _is_only_indented(lines: Sequence[str]) -> bool:
    """Whether any spaces are a triple-quoted string's: after a line break, alike on each row."""
    rows = [line for line in lines if line.strip()]
    is_even = len({len(row) - len(row.lstrip()) for row in rows}) == 1
    return is_even and not lines[0].startswith(" ") and not any(row.endswith(" ") for row in rows)


def _check_width(index: int, width: int, max_width: int) -> None:
    if width > max_width:
        raise _error(index, f"a board's width must be 1 to {max_width:,}, not {width}")


def _read_columns(
    lines: list[str], span: range, heights: list[int], heights_line: int
) -> list[bytearray]:
    columns = [bytearray() for _ in heights]
    for row, index in enumerate(reversed(span)):
        for square in re.finditer("[^ ]", lines[index]):
            column = square.start()
            if row >= heights[column]:
                hint = f"; {DOT_HINT}" if square[0] == "." else ""
                raise _error(
                    index,
                    f"column {column} has a square in row {row}, "
                    f"but line {heights_line + 1} gives its height as {heights[column]}{hint}",
                )
            air = b" " * (row - len(columns[column]))
            columns[column] += air + square[0].encode()
    for column, (cells, height) in enumerate(zip(columns, heights, strict=True)):
        if len(cells) != height:
            raise _error(
                heights_line,
                f"the height of column {column} is given as {height}, "
                f"but its squares make it {len(cells)}",
            )
    return columns


def _checked(line: str, index: int, indent: str, width: int) -> str:
    if not line.startswith(indent):
        raise _error(index, "it is indented less than the line of dashes")
    line = line.removeprefix(indent)
    if odd := re.search("[^ -~]", line):
        raise _error(index, f"a cell is a space or a visible ASCII character, not {odd[0]!r}")
    if len(line) > width:
        raise _error(
            index,
            f"{quoted(line)} is {len(line)} wide, but the dashes make the width {width}; "
            "give one board, with no caption",
        )
    return line


def _read_heights(lines: list[str], span: range, width: int) -> list[int]:
    if not span:
        raise _error(span.start - 1, "the heights must follow the dashes; a picture has neither")
    for index in span:
        if index - span.start >= 18 or not re.fullmatch("[0-9 ]+", lines[index]):
            raise _error(index, f"expected the digits of the heights, not {quoted(lines[index])}")
    heights = []
    for column, digits in enumerate(zip(*(lines[i].ljust(width) for i in span), strict=True)):
        number = "".join(digits).lstrip()
        if not number.isdigit():
            raise _error(span[-1], f"the height of column {column} lacks a digit")
        heights.append(int(number))
    return heights


def _error(index: int, cause: str) -> FormatError:
    return FormatError(f"line {index + 1}: {cause}")
