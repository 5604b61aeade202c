"""The seven pieces, drawn once. Their rotations are derived from the drawings.

A *picture* is a piece's rows, top first, with a dot for a gap.
A *strip* is the part of a piece that lies in one column.
A *shape* is a piece at one rotation: its strips, left to right.
"""

from typing import TypeAlias

Picture: TypeAlias = tuple[str, ...]
Strip: TypeAlias = tuple[int, bytearray]  # the gap beneath it, then its cells
Shape: TypeAlias = tuple[Strip, ...]
Shapes: TypeAlias = dict[str, dict[int, Shape]]  # by letter, then by rotation

DRAWINGS = """
    I    OO    TTT    ZZ.    .SS    L.    .J
    I    OO    .T.    .ZZ    SS.    L.    .J
    I    ..    ...    ...    ...    LL    JJ
    I    ..    ...    ...    ...    ..    ..
"""

ROTATIONS = (0, 90, 180, 270)


def turned(picture: Picture) -> Picture:
    """Turn a picture clockwise: each column, read upward, becomes a row.

    >>> turned(("L.", "L.", "LL"))
    ('LLL', 'L..')
    """
    return tuple("".join(column) for column in zip(*reversed(picture), strict=True))


def _pictures() -> dict[str, Picture]:
    lines = [line.split() for line in DRAWINGS.strip().splitlines()]
    return {
        drawing[0].strip(".")[0]: tuple(row for row in drawing if row.strip("."))
        for drawing in zip(*lines, strict=True)
    }


def shapes_of(picture: Picture) -> dict[int, Shape]:
    shapes = {}
    for rotation in ROTATIONS:
        # The rows of the next rotation are this one's columns, bottom first.
        picture = turned(picture)
        shapes[rotation] = tuple(_strip(column) for column in picture)
    return shapes


def _strip(column: str) -> Strip:
    gap = len(column) - len(column.lstrip("."))
    return gap, bytearray(column.strip(".").replace(".", " "), "ascii")


PICTURES = _pictures()
SHAPES = {letter: shapes_of(picture) for letter, picture in PICTURES.items()}
