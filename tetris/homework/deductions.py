"""What an assignment can take off a score, beyond the points of the cases that fail."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from tetris.memory.model.mistake import Kind


class Cap(StrEnum):
    """A ceiling on the score, which stays until the class shows that it can do something.

    The values are the keys of `[caps]`.
    """

    NO_BOARD = "no-board"
    NO_REALLOCATION = "no-reallocation"
    NO_FREE = "no-free"

    @property
    def lifted_when(self) -> str:
        return _LIFTED_WHEN[self]


_LIFTED_WHEN = {
    Cap.NO_BOARD: "the constructor sets the three fields",
    Cap.NO_REALLOCATION: "add_piece moves a column that grows into a new array of its new size",
    Cap.NO_FREE: "some method frees an array that the board is done with",
}


class Minimum(StrEnum):
    """The one key of `[penalties]` that is no kind of finding."""

    PER_AREA = "least-per-method"  # the errors in an area's methods cost at least this much


Deduction: TypeAlias = Kind | Minimum | Cap


def tidy(points: float) -> float:
    """Without the noise of floating point, and an integer if it is whole."""
    points = round(points, 6)
    return int(points) if points == int(points) else points


class Adjustment(NamedTuple):
    """Points that the instructor adds to one score, or takes off it."""

    points: float
    reason: str


class SetScore(NamedTuple):
    """A score that the instructor sets outright. None is "no grade"."""

    score: float | None
    reason: str

    @property
    def withheld(self) -> str:
        return ": ".join(filter(None, ["the instructor withholds it", self.reason.rstrip(".")]))


class Amount(NamedTuple):
    """Points, or else a share of the total, which suits any total."""

    number: float
    is_percent: bool = False
    is_on_at_0: bool = False  # a penalty that takes no points, and still makes a note an error

    def points(self, total: float) -> float:
        return tidy(total * self.number / 100) if self.is_percent else self.number

    def __str__(self) -> str:
        """As the file has it."""
        if self.is_on_at_0:
            return '"error"'
        return f'"{self.number:g}%"' if self.is_percent else str(self.number)


ONLY_AN_ERROR = Amount(0, is_on_at_0=True)
CAPS: Mapping[Cap, Amount] = {
    Cap.NO_BOARD: Amount(50, is_percent=True),
    Cap.NO_REALLOCATION: Amount(50, is_percent=True),
    Cap.NO_FREE: Amount(60, is_percent=True),
}
PENALTIES: Mapping[Kind | Minimum, Amount] = {
    Minimum.PER_AREA: Amount(5, is_percent=True),
    Kind.FORBIDDEN_CONTAINER: Amount(20, is_percent=True),
    Kind.EXTRA_MEMBER: Amount(5, is_percent=True),
}
