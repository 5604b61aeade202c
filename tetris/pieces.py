"""The seven pieces, drawn once, and pieces of your own. Rotations are derived from the drawings.

A *picture* is a piece's rows, top first, with a dot where it has no square.
A *strip* is the part of a piece that lies in one column. Its *offset* is how far it is from the
piece's left edge, and its *gap* how far above the piece's lowest row it starts.
"""

import sys
from array import array
from typing import TypeAlias

from tetris.errors import FormatError, quoted, wrong_type

CHAR_TYPECODE = "w" if sys.version_info >= (3, 13) else "u"  # makes an array of characters

Picture: TypeAlias = tuple[str, ...]
Column: TypeAlias = "array[str] | None"  # of a board: its cells, or None if it has none
Strip: TypeAlias = tuple[int, int, "array[str]"]  # its offset, its gap and its cells


class Shape(tuple[Strip, ...]):
    """A piece at one rotation: its strips, left to right.

    It is a class so that a shape can be told from anything else that is put into `SHAPES`.
    """

    __slots__ = ()


Shapes: TypeAlias = dict[str, dict[int, Shape]]  # by letter, then by rotation

DRAWINGS = """
    I    OO    TTT    ZZ.    .SS    L.    .J
    I    OO    .T.    .ZZ    SS.    L.    .J
    I    ..    ...    ...    ...    LL    JJ
    I    ..    ...    ...    ...    ..    ..
"""

ROTATIONS = (0, 90, 180, 270)
MAX_SIDE = 5  # of a picture


def turned(picture: Picture) -> Picture:
    """Turn a picture clockwise: each column, read upward, becomes a row.

    >>> turned(("L.", "L.", "LL"))
    ('LLL', 'L..')
    """
    return tuple("".join(column) for column in zip(*reversed(picture), strict=True))


def _pictures() -> dict[str, Picture]:
    lines = [line.split() for line in DRAWINGS.strip().splitlines()]
    pictures = {}
    for drawing in zip(*lines, strict=True):
        picture = tuple(row for row in drawing if row.strip("."))  # without the empty rows
        letter = "".join(picture).replace(".", "")[0]
        pictures[letter] = picture
    return pictures


def shapes_of(picture: Picture) -> dict[int, Shape]:
    shapes = {}
    for rotation in ROTATIONS:
        # The rows of the next rotation are this one's columns, bottom first.
        picture = turned(picture)
        shapes[rotation] = Shape(_strip(offset, cells) for offset, cells in enumerate(picture))
    return shapes


def _strip(offset: int, column: str) -> Strip:
    gap = len(column) - len(column.lstrip("."))
    return offset, gap, array(CHAR_TYPECODE, column.strip(".").replace(".", " "))


PICTURES = _pictures()
SHAPES = {letter: shapes_of(picture) for letter, picture in PICTURES.items()}


def with_pieces(**pictures: str) -> Shapes:
    """The seven pieces and these, for a subclass's `SHAPES`. `#` is a square, and `.` is none.

    >>> from tetris import Tetris
    >>> class Cups(Tetris):
    ...     SHAPES = with_pieces(U="#.#\\n###")
    >>> Cups(3).moves("U")
    [(0, 0), (90, 0), (90, 1), (180, 0), (270, 0), (270, 1)]
    """
    return SHAPES | {letter: shapes_of(read_picture(letter, t)) for letter, t in pictures.items()}


def read_picture(letter: str, text: str) -> Picture:
    """A drawing in `#` and `.`, without its margins."""
    if not (len(letter) == 1 and "A" <= letter <= "Z"):
        raise FormatError(f"a piece's letter must be one of A to Z, not {quoted(letter)}")
    if not isinstance(text, str):
        raise wrong_type(f"the picture of {letter}", "a string", text)
    squares = _drawn_squares(letter, text)
    columns = range(min(x for x, _ in squares), max(x for x, _ in squares) + 1)
    rows = range(min(y for _, y in squares), max(y for _, y in squares) + 1)
    if max(len(columns), len(rows)) > MAX_SIDE:
        raise FormatError(
            f"the picture of {letter} is {len(columns)} by {len(rows)}; "
            f"the limit is {MAX_SIDE} by {MAX_SIDE}"
        )
    if not _is_joined(squares):
        raise FormatError(f"the squares of {letter} must be joined, side to side")
    return tuple("".join(letter if (x, y) in squares else "." for x in columns) for y in rows)


def _drawn_squares(letter: str, text: str) -> set[tuple[int, int]]:
    squares = set()
    for y, row in enumerate(text.expandtabs().replace("\xa0", " ").splitlines()):
        for x, cell in enumerate(row.rstrip()):
            if cell in ("#", letter):
                squares.add((x, y))
            elif cell not in (".", " "):
                raise FormatError(f"the picture of {letter} may hold # and . only, not {cell!r}")
    if not squares:
        raise FormatError(f"the picture of {letter} has no squares; draw them with #")
    return squares


def _is_joined(squares: set[tuple[int, int]]) -> bool:
    reached = [min(squares)]
    for x, y in reached:  # the list grows as we go
        for neighbour in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
            if neighbour in squares and neighbour not in reached:
                reached.append(neighbour)
    return len(reached) == len(squares)
