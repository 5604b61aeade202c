"""Checks on the board's arguments, kept apart so that board.py shows only the arrays.

They raise before anything has changed. Most return their argument in the form that the board
needs: a plain `int` for a row, a shape for a piece.
"""

import io
import operator
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from tetris.errors import FormatError, PlacementError, WidthError, quoted, wrong_type
from tetris.pieces import Shape, Shapes

MAX_WIDTH = 1_000_000
MAX_PLACED_CELLS = 10_000_000
STATE_VERSION = 1


def integer(value: Any, name: str) -> int:
    """An `int`, or anything that stands for one, such as a NumPy integer."""
    if not isinstance(value, bool):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise wrong_type(name, "an integer", value)


def width(value: object) -> int:
    number = integer(value, "width")
    if not 1 <= number <= MAX_WIDTH:
        raise WidthError(f"a board's width must be 1 to {MAX_WIDTH:,}, not {quoted(number)}")
    return number


def check_new_width(value: int) -> None:
    if value == 0:
        raise WidthError("cannot remove the last column: a board's width must be at least 1")
    width(value)


def column(value: object, board_width: int) -> int:
    number = integer(value, "column")
    if not 0 <= number < board_width:
        raise PlacementError(
            f"on a board of width {board_width} a column must be 0 to {board_width - 1}, "
            f"not {quoted(number)}"
        )
    return number


def row(value: object) -> int:
    number = integer(value, "row")
    if number < 0:
        raise PlacementError(f"a row must be 0 (the floor) or more, not {quoted(number)}")
    return number


def shape_and_column(
    shapes: Shapes, piece: object, rotation: object, left: object, board_width: int
) -> tuple[Shape, int]:
    """The shape that `add_piece` drops, and its leftmost column."""
    # Plain arguments skip the conversions, which would cost as much as the drop.
    if type(piece) is not str or piece not in shapes:
        piece = _piece(piece, shapes)
    if type(rotation) is not int or rotation % 90:
        rotation = _rotation(rotation)
    if type(left) is not int:
        left = integer(left, "column")
    strips = shapes[piece][rotation % 360]
    last = board_width - len(strips)
    if 0 <= left <= last:
        return strips, left
    size = f"{piece!r} at {quoted(rotation)} degrees is {len(strips)} wide"
    if last < 0:
        raise PlacementError(f"{size}, so it fits in no column of a board of width {board_width}")
    allowed = f"0 to {last}" if last > 0 else "0"
    raise PlacementError(
        f"{size}, so on a board of width {board_width} its column must be "
        f"{allowed}, not {quoted(left)}"
    )


def rotations(shapes: Shapes, piece: object) -> dict[int, Shape]:
    return shapes[_piece(piece, shapes)]


def shape(shapes: Shapes, piece: object, rotation: object) -> Shape:
    return rotations(shapes, piece)[_rotation(rotation) % 360]


def _piece(value: object, shapes: Shapes) -> str:
    allowed = f"one of the letters {', '.join(shapes)}"
    if not isinstance(value, str):
        raise wrong_type("piece", allowed, value)
    if value.isascii() and value.upper() in shapes:
        return value.upper()
    hint = {
        "0": ": that is the digit zero; did you mean the letter 'O'?",
        "1": ": that is the digit one; did you mean the letter 'I'?",
    }.get(value, "")
    raise PlacementError(f"piece must be {allowed}, not {quoted(value)}{hint}")


def _rotation(value: object) -> int:
    degrees = integer(value, "rotation")
    if degrees % 90 == 0:
        return degrees
    message = f"rotation must be a multiple of 90 (0, 90, 180, 270), not {quoted(degrees)}"
    if abs(degrees) <= 3:
        message += f": it is in degrees, not quarter turns; did you mean {degrees * 90}?"
    raise PlacementError(message)


def letter(value: object) -> int:
    """The byte that `place` stores."""
    allowed = "one visible ASCII character"
    if not isinstance(value, str):
        raise wrong_type("letter", allowed, value)
    if len(value) != 1 or not "!" <= value <= "~":
        raise PlacementError(f"letter must be {allowed}, not {quoted(value)}")
    return ord(value)


def rows_by_column(squares: Any, data: Sequence[bytearray | None]) -> dict[int, set[int]]:
    """The rows that `place` fills in each column. Those cells must be empty."""
    if not isinstance(squares, Iterable) or isinstance(squares, str):
        raise wrong_type("squares", "(column, row) pairs", squares)
    rows: dict[int, set[int]] = {}
    for square in squares:
        try:
            x, y = square
        except (TypeError, ValueError):
            raise wrong_type("each square", "a (column, row) pair", square) from None
        x, y = column(x, len(data)), row(y)
        cells = data[x] or b""
        if y < len(cells) and chr(cells[y]) != " ":
            raise PlacementError(f"column {x}, row {y} must be empty, but holds {chr(cells[y])!r}")
        if y in rows.setdefault(x, set()):
            raise PlacementError(f"column {x}, row {quoted(y)} is given twice; give it once")
        rows[x].add(y)
    growth = sum(max(0, max(ys) + 1 - len(data[x] or b"")) for x, ys in rows.items())
    if growth > MAX_PLACED_CELLS:
        raise PlacementError(
            f"one place() may add {MAX_PLACED_CELLS:,} cells, air included, not {quoted(growth)}"
        )
    return rows


def text_file(value: Any) -> TextIO:
    """Where `print` writes."""
    file: TextIO = sys.stdout if value is None else value
    if not hasattr(file, "write") or isinstance(value, io.RawIOBase | io.BufferedIOBase):
        raise wrong_type("file", "a file open for writing text", value)
    return file


def pickled_columns(state: object) -> list[str]:
    """The columns in a pickled state."""
    match state:
        case {"version": version} if version != STATE_VERSION:
            raise FormatError(
                f"this board was pickled in format {quoted(version)}, and this release reads "
                f"format {STATE_VERSION}: upgrade dynamic-tetris"
            )
        case {"version": _, "columns": list(columns)} if all(map(_is_column, columns)):
            return columns
    raise FormatError(f"not the state of a pickled board: {quoted(state)}")


def _is_column(cells: object) -> bool:
    return isinstance(cells, str) and cells.isascii() and cells.isprintable() and cells[-1:] != " "
