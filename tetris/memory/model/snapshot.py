"""A board's three fields as plain values. A snapshot can hold a wrong board."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from tetris import text

AIR = " "
# What a cell can hold that is neither air nor a square. The C++ driver fills memory with the
# last three, so that rubbish says where it came from.
NOT_A_CELL, UNWRITTEN, FROM_OUTSIDE, FROM_FREED = RUBBISH = "\0", "\xbe", "\xfb", "\xdd"
_MARKS = str.maketrans(dict.fromkeys(RUBBISH[1:], "?"))

Columns: TypeAlias = tuple[str, ...]  # a board's cells, each column bottom first
Site: TypeAlias = Hashable  # a place in a student's source, in its driver's own terms


class Field(StrEnum):
    HEIGHTS = "heights"
    DATA = "data"


class Label(NamedTuple):
    """Where an array hangs in a board: a field, or a slot of `data`."""

    field: Field
    column: int | None = None

    @property
    def is_column(self) -> bool:
        return self.column is not None

    def __str__(self) -> str:
        return f"{self.field}[{self.column}]" if self.is_column else str(self.field)


HEIGHTS, DATA = OUTER = Label(Field.HEIGHTS), Label(Field.DATA)


class Status(StrEnum):
    LIVE = "live"
    VALUE = "value"  # live and immutable, as a Python string is, so sharing it does no harm
    FREED = "freed"  # the pointer dangles
    WILD = "wild"  # the pointer was never set, or is not one that an allocation gave


class Array(NamedTuple):
    """What a pointer that is not null leads to."""

    identity: int
    size: int
    capacity: int
    cells: str = ""  # of a column
    status: Status = Status.LIVE
    site: Site = None  # where it was allocated

    @property
    def usable(self) -> bool:
        return self.status is Status.LIVE or self.status is Status.VALUE


class Snapshot(NamedTuple):
    """Zero heights and null columns are left out, so a wide board costs only what it holds.

    None stands for a width or a height that is not set to a number.
    """

    width: int | None = 0
    heights_array: Array | None = None
    data_array: Array | None = None
    heights: Mapping[int, int | None] = {}
    columns: Mapping[int, Array] = {}
    footprint: int = 0  # the bytes of the object and its arrays

    def outer(self, field: Field) -> Array | None:
        return self.heights_array if field is Field.HEIGHTS else self.data_array

    def length(self, field: Field) -> int:
        """How many entries of an outer array can be read."""
        array = self.outer(field)
        return array.size if array and array.usable else 0

    def height(self, column: int) -> int | None:
        return self.heights.get(column, 0)

    def cells(self, column: int) -> str:
        """All of a column's array, whatever its height says."""
        array = self.columns.get(column)
        return array.cells if array else ""

    def pointers(self) -> Iterator[tuple[Label, Array]]:
        """Every pointer that is not null: the columns, then the outer arrays."""
        for column, array in self.columns.items():
            yield Label(Field.DATA, column), array
        for label in OUTER:
            if outer := self.outer(label.field):
                yield label, outer

    def arrays(self) -> dict[Label, Array]:
        return {label: array for label, array in self.pointers() if array.usable}

    def contents(self) -> Columns:
        """The board as its own print would read it: each column up to its height."""
        columns = [""] * max(0, min(self.width or 0, self.length(Field.DATA)))
        for column, height in self.heights.items():
            if column < len(columns) and height and height > 0:
                columns[column] = self.cells(column)[:height]
        return tuple(columns)

    def full_rows(self) -> list[int]:
        return full_rows(self.contents()) if len(self.columns) >= (self.width or 0) else []


def full_rows(columns: Sequence[str]) -> list[int]:
    return [row for row, cells in enumerate(zip(*columns, strict=False)) if AIR not in cells]


def printed(columns: Columns) -> str:
    """In the course's format, with a question mark for what the driver filled in."""
    marked = [cells.translate(_MARKS) for cells in columns or ("",)]
    return text.render(marked, list(map(len, marked)))


def without_rows(cells: str, rows: Sequence[int]) -> str:
    """A column less some rows, which rise."""
    starts, stops = [0, *(row + 1 for row in rows)], [*rows, len(cells)]
    return "".join([cells[start:stop] for start, stop in zip(starts, stops, strict=True)])
