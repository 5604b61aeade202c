"""The three rule sets, as data.

The originals count y downward. Their tables are turned into the board's upward rows here.
"""

import random
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tetris.game.shape_file import parse_shapes
from tetris.game.shapes import Shape, ShapeList, Square, squares_of
from tetris.pieces import MAX_SIDE

LEFT, RIGHT, DOWN, TURN, TURN_BACK, DROP = "left", "right", "down", "turn", "turn back", "drop"
PAUSE = "pause"


def _uniformly(seed: int, shapes: int) -> Iterator[int]:
    generator = random.Random(str(seed))  # so that -1 is not 1
    return (generator.randrange(shapes) for _ in count())


class Rules(NamedTuple):
    """All that one rule set decides: the size of the well, the shapes, keys, speed and points."""

    name: str
    width: int
    height: int
    shapes: ShapeList
    keys: Mapping[str, tuple[str, ...]]  # for each action; an arrow key is its direction
    spawn: Callable[[Shape], Square]
    milliseconds: Callable[[int, int], int]  # for a row, from the level and the speed
    deal: Callable[[int, int], Iterator[int]] = _uniformly
    usual_seed: Callable[[], int] = lambda: random.SystemRandom().getrandbits(64)
    points: Callable[[int, int], int] | None = None  # for a clear, from its rows and the speed
    points_per_level: int | None = None
    speeds: range = range(1, 2)
    preview: bool = True
    # If a piece could not fall, a turn into that place is refused, and a new one ends the game.
    must_be_able_to_fall: bool = False
    limit: int | None = None  # the game ends when a piece locks in this row or higher
    takes_shapes: bool = False


def _blocky_shape(name: str, colour: str, *others: Square) -> Shape:
    squares, orientations = [(0, 0), *others], []
    for _ in range(4):
        orientations.append(tuple((dx, -dy) for dx, dy in squares))
        squares = [(-dy, dx) for dx, dy in squares]
    return Shape(name, colour, tuple(orientations), "%")


def _blocky_order(seed: int, shapes: int) -> Iterator[int]:
    state = seed
    while True:
        state = (state * 137 + 17) % 2**32
        yield state % shapes


BLOCKY = Rules(
    name="blocky",
    width=11,
    height=15,
    shapes=ShapeList(
        (
            _blocky_shape("ell", "orange", (1, 0), (2, 0), (0, 1)),
            _blocky_shape("reverse ell", "blue", (1, 0), (2, 0), (0, -1)),
            _blocky_shape("line", "cyan", (-1, 0), (1, 0), (2, 0)),
            _blocky_shape("tee", "magenta", (-1, 0), (0, -1), (1, 0)),
            _blocky_shape("ess", "green", (0, -1), (1, 0), (1, 1)),
            _blocky_shape("reverse ess", "red", (0, -1), (-1, 0), (-1, 1)),
        ),
        in_play=6,
    ),
    keys={
        LEFT: ("a", "left"),
        RIGHT: ("d", "right"),
        DOWN: ("s", "down"),
        TURN: ("e", "up"),
        TURN_BACK: ("w",),
    },
    # The centre starts in the top row, and comes down until the piece is inside the board.
    spawn=lambda shape: (5, 14 - max(dy for _, dy in shape.orientations[0])),
    milliseconds=lambda level, speed: 500,
    deal=_blocky_order,
    usual_seed=lambda: 0xABCDFF97,
    preview=False,
)


def _easyx_shape(name: str, letter: str, colour: str, *rows: str) -> Shape:
    pictures = zip(*(row.split() for row in rows), strict=True)
    return Shape(name, colour, tuple(map(squares_of, pictures)), letter)


EASYX = Rules(
    name="easyx",
    width=15,
    height=30,
    shapes=ShapeList(
        (
            _easyx_shape(
                "bar", "I", "green", ".#. ... .#. ...", ".#. ### .#. ###", ".#. ... .#. ..."
            ),
            _easyx_shape("L", "L", "cyan", ".#. ... ##. ..#", ".#. ### .#. ###", ".## #.. .#. ..."),
            _easyx_shape("square", "O", "magenta", "##. ##. ##. ##.", "##. ##. ##. ##."),
            _easyx_shape(
                "T", "T", "yellow", "### ..# .#. #..", ".#. .## ### ##.", "... ..# ... #.."
            ),
            _easyx_shape(
                "Z", "Z", "brown", "##. .#. ##. .#.", ".## ##. .## ##.", "... #.. ... #.."
            ),
        ),
        in_play=5,
    ),
    keys={
        LEFT: ("left", "a"),
        RIGHT: ("right", "d"),
        DOWN: ("down", "s"),
        TURN: ("up", "w"),
        PAUSE: ("space",),
    },
    # The pictures are the middle of a 5 by 5 box whose corner starts at x = 5, y = 0.
    spawn=lambda shape: (6, 28),
    milliseconds=lambda level, speed: max(100, 500 - 20 * level),
    points=lambda rows, speed: 10 * rows,
    points_per_level=50,
    must_be_able_to_fall=True,
)


def _centred_on_the_line(shape: Shape) -> Square:
    columns, rows = zip(*shape.orientations[0], strict=True)
    return (9 - min(columns) - max(columns)) // 2, 20 - min(rows)


FALLING_BLOCKS = Rules(
    name="falling-blocks",
    width=10,
    height=20 + MAX_SIDE,
    shapes=parse_shapes(Path(__file__).with_name("shapes.toml").read_text("utf-8")),
    keys={
        LEFT: ("left", "a"),
        RIGHT: ("right", "d"),
        DOWN: ("down", "s"),
        TURN: ("up", "r"),
        DROP: ("5",),
    },
    spawn=_centred_on_the_line,
    milliseconds=lambda level, speed: 900 - 90 * speed,
    points=lambda rows, speed: 10 * rows * rows * speed,
    speeds=range(1, 10),
    limit=20,
    takes_shapes=True,
)

RULES = {rules.name: rules for rules in (FALLING_BLOCKS, EASYX, BLOCKY)}
