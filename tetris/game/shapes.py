"""A game's shapes, and the pictures that they are made from."""

from typing import NamedTuple, TypeAlias

from tetris.pieces import Picture, turned

Square: TypeAlias = tuple[int, int]  # column and row, counted upward as the board counts
Squares: TypeAlias = tuple[Square, ...]

# In a 256-colour terminal, and in one with 8.
COLOURS = {
    "red": (196, 1),
    "green": (40, 2),
    "yellow": (220, 3),
    "blue": (33, 4),
    "magenta": (201, 5),
    "cyan": (44, 6),
    "white": (252, 7),
    "grey": (244, 7),
    "orange": (208, 3),
    "brown": (130, 1),
    "pink": (218, 5),
    "purple": (99, 5),
}


class Shape(NamedTuple):
    """A kind of piece in a game, with the squares that it covers in each orientation."""

    name: str
    colour: str
    orientations: tuple[Squares, ...]  # offsets from the piece's position, in clockwise order
    letter: str = ""  # what the board stores


class ShapeList(NamedTuple):
    """The first `in_play` shapes are always dealt; crazy mode deals the rest too."""

    shapes: tuple[Shape, ...] = ()
    in_play: int = 0


def squares_of(picture: Picture) -> Squares:
    """Offsets from the picture's top left corner, so no row is positive."""
    return tuple((x, -y) for y, row in enumerate(picture) for x, c in enumerate(row) if c != ".")


def rotations_of(picture: Picture) -> tuple[Squares, ...]:
    """Four turns about the middle of the smallest square that holds the picture."""
    side = max(len(picture), len(picture[0]))
    left, above = (side - len(picture[0])) // 2, (side - len(picture) + 1) // 2
    rows = ["." * side] * above + [("." * left + row).ljust(side, ".") for row in picture]
    turns = [tuple(rows + ["." * side] * (side - len(rows)))]
    while len(turns) < 4:
        turns.append(turned(turns[-1]))
    return tuple(map(squares_of, turns))
