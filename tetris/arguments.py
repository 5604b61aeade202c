"""Checks on the board's arguments, kept apart so that board.py shows only the arrays.

They raise before anything has changed. Most return their argument in the form that the board
needs: a plain `int` for a row, a shape for a piece.
"""

import io
import operator
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from tetris.errors import (
    ArgumentTypeError,
    PlacementError,
    WidthError,
    destroyed,
    quoted,
    wrong_type,
)
from tetris.pieces import Column, Shape, Shapes

MAX_WIDTH = 1_000_000
MAX_PLACED_CELLS = 10_000_000


def integer(value: Any, name: str) -> int:
    """An `int`, or anything that stands for one, such as a NumPy integer."""
    if type(value) is int:
        return value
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
    shapes: Shapes, piece: Any, rotation: Any, left: Any, board_width: int
) -> tuple[Shape, int]:
    """The shape that `add_piece` drops, and its leftmost column."""
    # A plain, legal call takes one lookup. The checks below would cost as much as the drop.
    try:
        strips = shapes[piece][rotation]
        if (
            type(strips) is Shape
            and type(rotation) is int
            and type(left) is int
            and 0 <= left <= board_width - len(strips)
        ):
            return strips, left
    except (LookupError, TypeError):
        pass

    if board_width == 0:
        raise destroyed()
    piece, rotation, left = _piece(piece, shapes), _rotation(rotation), integer(left, "column")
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
    if isinstance(value, str) and value.isascii() and _has_piece(shapes, value.upper()):
        return value.upper()
    if not (shapes and all(_has_piece(shapes, each) for each in shapes)):
        raise ArgumentTypeError(
            'SHAPES must be made by tetris.with_pieces, as in SHAPES = with_pieces(U="#.#\\n###")'
        )
    allowed = f"one of the letters {', '.join(shapes)}"
    if not isinstance(value, str):
        raise wrong_type("piece", allowed, value)
    hint = {
        "0": ": that is the digit zero; did you mean the letter 'O'?",
        "1": ": that is the digit one; did you mean the letter 'I'?",
    }.get(value, "")
    raise PlacementError(f"piece must be {allowed}, not {quoted(value)}{hint}")


def _has_piece(shapes: Shapes, letter: str) -> bool:
    try:
        return type(shapes[letter][0]) is Shape
    except (LookupError, TypeError):
        return False


def _rotation(value: object) -> int:
    degrees = integer(value, "rotation")
    if degrees % 90 == 0:
        return degrees
    message = f"rotation must be a multiple of 90 (0, 90, 180, 270), not {quoted(degrees)}"
    if abs(degrees) <= 3:
        message += f": it is in degrees, not quarter turns; did you mean {degrees * 90}?"
    raise PlacementError(message)


def letter(value: object) -> str:
    """The character that `place` stores."""
    allowed = "one visible ASCII character"
    if not isinstance(value, str):
        raise wrong_type("letter", allowed, value)
    if len(value) != 1 or not "!" <= value <= "~":
        raise PlacementError(f"letter must be {allowed}, not {quoted(value)}")
    return value


def rows_by_column(squares: Any, data: Sequence[Column]) -> dict[int, set[int]]:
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
        cells = data[x] or ""
        if y < len(cells) and cells[y] != " ":
            raise PlacementError(f"column {x}, row {y} must be empty, but holds {cells[y]!r}")
        if y in rows.setdefault(x, set()):
            raise PlacementError(f"column {x}, row {quoted(y)} is given twice; give it once")
        rows[x].add(y)
    growth = sum(max(0, max(ys) + 1 - len(data[x] or "")) for x, ys in rows.items())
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
