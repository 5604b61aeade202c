"""A board's three fields as plain values. A snapshot can hold a wrong board."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from tetris import text

FIELDS = ("width", "heights", "data")
AIR = " "
# What a cell can hold that is neither air nor a square. The C++ driver fills memory with the
# last three, so that rubbish says where it came from.
NOT_A_CELL, UNWRITTEN, FROM_OUTSIDE, FROM_FREED = RUBBISH = "\0", "\xbe", "\xfb", "\xdd"
_MARKS = str.maketrans(dict.fromkeys(RUBBISH[1:], "?"))

Columns: TypeAlias = tuple[str, ...]  # a board's cells, each column bottom first
Site: TypeAlias = Hashable  # a place in a student's source, in its driver's own terms


class Field(StrEnum):
    """The two fields of a board that point to *outer* arrays, with an entry for each column."""

    HEIGHTS = "heights"
    DATA = "data"


class Role(StrEnum):
    """What an array is for."""

    COLUMN = "column"
    HEIGHTS = "heights"
    DATA = "data"


class Label(NamedTuple):
    """Where an array hangs in a board: a field, or a slot of `data`."""

    field: Field
    column: int | None = None

    @property
    def is_column(self) -> bool:
        return self.column is not None

    @property
    def role(self) -> Role:
        return Role.COLUMN if self.is_column else Role(self.field)

    def __str__(self) -> str:
        return f"{self.field}[{self.column}]" if self.is_column else str(self.field)


HEIGHTS, DATA = OUTER = Label(Field.HEIGHTS), Label(Field.DATA)


class Owner(NamedTuple):
    """The board that points to an array, and from where."""

    board: str
    label: Label


class Status(StrEnum):
    """Whether what a pointer leads to may be used."""

    LIVE = "live"
    VALUE = "value"  # live and immutable, as a Python string is, so sharing it does no harm
    FREED = "freed"  # the pointer dangles
    WILD = "wild"  # the pointer was never set, or is not one that an allocation gave


_USABLE = Status.LIVE, Status.VALUE


class Array(NamedTuple):
    """What a pointer that is not null leads to."""

    identity: int  # positive, unless the pointer is wild or the array a shared string
    size: int
    capacity: int
    cells: str = ""  # of a column
    status: Status = Status.LIVE
    site: Site = None  # where it was allocated

    # Only a recording fills these in. In a snapshot, the board itself says as much.
    role: Role = Role.COLUMN
    numbers: tuple[int | None, ...] | None = None  # its entries, read as heights
    pointers: "tuple[Array | None, ...] | None" = None  # its entries, read as `data`
    owner: Owner | None = None
    name: str = ""  # of a local that points to it

    @property
    def usable(self) -> bool:
        return self.status in _USABLE

    @property
    def has_identity(self) -> bool:
        return self.identity > 0

    @property
    def entries(self) -> "Sequence[str | int | Array | None]":
        """Its cells, numbers or pointers, as its role says."""
        if self.role is Role.COLUMN:
            return self.cells
        return (self.numbers if self.role is Role.HEIGHTS else self.pointers) or ()

    def targets(self) -> "list[tuple[int, Array]]":
        """For a `data`, the index of each pointer that is not null, and what it leads to."""
        if self.role is not Role.DATA:
            return []
        return [(index, target) for index, target in enumerate(self.pointers or ()) if target]


class Snapshot(NamedTuple):
    """A board's three fields as plain values.

    Zero heights and null columns are left out, so a wide board costs only what it holds.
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

    def known_height(self, column: int) -> int | None:
        """None also where `heights` is freed, unset or too short to say."""
        return self.height(column) if column < self.length(Field.HEIGHTS) else None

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
            if column < len(columns) and (height or 0) > 0:
                columns[column] = self.cells(column)[:height]
        return tuple(columns)

    def full_rows(self) -> list[int]:
        return full_rows(self.contents()) if len(self.columns) >= (self.width or 0) else []


Snapshots: TypeAlias = Mapping[str, Snapshot]  # by the boards' names


def full_rows(columns: Sequence[str]) -> list[int]:
    """Those with a square in every column. `zip` stops at the lowest column's top."""
    return [row for row, cells in enumerate(zip(*columns, strict=False)) if AIR not in cells]


def printed(columns: Columns) -> str:
    """In the course's format, with a question mark for what the driver filled in."""
    marked = [cells.translate(_MARKS) for cells in columns or ("",)]
    return text.render(marked, list(map(len, marked)))


def without_rows(cells: str, rows: Sequence[int]) -> str:
    """A column less some rows, which rise."""
    starts, stops = [0, *(row + 1 for row in rows)], [*rows, len(cells)]
    return "".join([cells[start:stop] for start, stop in zip(starts, stops, strict=True)])
