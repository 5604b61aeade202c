"""What the judge finds in one call."""

from enum import Enum
from typing import NamedTuple

from tetris.homework.judge.cases import Case
from tetris.memory.model.kinds import Kind
from tetris.memory.model.snapshot import Label, Site
from tetris.script.legal import Game

NOTES = frozenset(
    {
        Kind.EMPTY_ARRAY,
        Kind.STALE_POINTER,
        Kind.RECOPIED,
        Kind.SPARE_CAPACITY,
        Kind.RESIZED_IN_PLACE,
        Kind.FORBIDDEN_CONTAINER,
        Kind.EXTRA_MEMBER,
    }
)
ABOUT_SIZES = NOTES | {Kind.OVERSIZED_ARRAY, Kind.UNDERSIZED_ARRAY}
ABOUT_SAFETY = frozenset(
    {
        Kind.UNINITIALISED,
        Kind.LEAK,
        Kind.DOUBLE_FREE,
        Kind.OUT_OF_BOUNDS,
        Kind.USE_AFTER_FREE,
        Kind.BAD_FREE,
    }
)


class Variety(Enum):
    """Tells apart mistakes of one kind."""

    PLAIN = "plain"
    NOTHING_DONE = "nothing done"
    WRONG_LETTER = "wrong letter"


class Spot(NamedTuple):
    """The part of a board that is wrong."""

    label: Label | None  # None is the width
    row: int | None = None  # of a cell; without it, the height or the pointer itself


class Symptom(NamedTuple):
    kind: Kind
    detail: str
    spoils: bool = False  # the call did not do its job
    variety: Variety = Variety.PLAIN
    site: Site = None  # of the fault, or else of the array's allocation
    cause: str | None = None  # of a fault; None for what only the snapshots show
    spot: Spot | None = None
    array: int | None = None
    prints: tuple[str, str] | None = None  # expected and actual
    beside: Kind | None = None  # for a stray access, how the board was wrong after it


class Occurrence(NamedTuple):
    """A symptom after the last of `calls`."""

    symptom: Symptom
    case: Case
    calls: Game
    assisted: frozenset[int] = frozenset()  # calls whose right result was put into the fields
    graded: bool = True  # it is not from a game that --seed added
