"""The same board with spare room in its columns, as `vector` and `list` have. Read board.py first.

A column's *capacity* is the length of its array. Its lowest `heights[c]` cells are in use, and the
others are *spare*. Most drops only fill spare cells. When a column runs out, it takes the five
steps of board.py, but asks for twice the room. So the copying is rare: the arrays that it has
outgrown, 4 + 8 + 16 + ..., add up to less than the one that it has now.

Start with `add_piece` and `_with_room`. The other methods only keep the spare cells out of sight.
A spare cell holds a space, so that it is air already if a piece lands above it.
"""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, inf
from typing import Self, SupportsIndex

from tetris import arguments, state
from tetris.board import AIR, Tetris
from tetris.errors import FormatError

FIRST_CAPACITY = 4  # under a rule that multiplies


@dataclass(frozen=True)
class Growth:
    """How an array that is too small grows: its capacity is multiplied, or has cells added."""

    factor: float | Fraction = 1
    added: int = 0

    def __post_init__(self) -> None:
        is_sound = 1 <= self.factor < inf and isinstance(self.added, int) and self.added >= 0
        if not is_sound or (self.factor == 1 and self.added == 0):
            raise FormatError("to grow, give a factor above 1, or a whole number of cells to add")

    def grown(self, capacity: int, height: int) -> int:
        """The capacity that replaces one too small for `height`. With no array yet, pass 0."""
        if capacity == 0:
            capacity = self.added if self.added else FIRST_CAPACITY
        while capacity < height:
            capacity = ceil(capacity * self._factor) + self.added  # for doubling: capacity * 2 + 0
        return capacity

    @cached_property
    def _factor(self) -> Fraction:
        """The factor exactly as it is written. In floats, 50 * 1.1 would round up to 56."""
        return Fraction(str(self.factor))


class DoublingTetris(Tetris):
    """A Tetris board whose columns double when they are full, and never shrink.

    >>> board = DoublingTetris(1)
    >>> for _ in range(3):
    ...     board.add_piece("I", 0, 0)
    >>> board.heights[0], len(board.data[0])
    (12, 16)
    """

    __slots__ = ()
    GROWTH = Growth(factor=2)  # a subclass can name another rule, such as Growth(added=100)

    def add_piece(self, piece: str, rotation: SupportsIndex, column: SupportsIndex) -> None:
        """Drop a piece. One call can copy whole columns, but a cell costs O(1) *amortised*."""
        shape, left = arguments.shape_and_column(self.SHAPES, piece, rotation, column, self.width)
        landing = self._landing_row(shape, left)
        for offset, gap, squares in shape:
            c = left + offset
            start = landing + gap
            height = start + len(squares)
            cells = self._with_room(c, height)  # 1. allocate and 2. copy, but only if we must
            cells[start:height] = squares  # 3. fill
            self.data[c] = cells  # 4. repoint. That is 5. free too, if there was an old array
            self.heights[c] = height

    def _with_room(self, c: int, height: int) -> "array[str]":
        """Column `c`'s own array if `height` cells fit in it, and otherwise a larger copy."""
        old = self.data[c]
        if old and height <= len(old):
            return old
        new = AIR * self.GROWTH.grown(len(old) if old else 0, height)  # 1. allocate
        if old:
            for row in range(self.heights[c]):
                new[row] = old[row]  # 2. copy, but not the spare cells
        return new

    def place(self, squares: Iterable[tuple[SupportsIndex, SupportsIndex]], letter: str) -> None:
        """Write `letter` into empty cells, given as (column, row). Nothing falls."""
        self._require_alive()
        square = arguments.letter(letter)
        for c, rows in arguments.rows_by_column(squares, self.data).items():
            height = max(self.heights[c], max(rows) + 1)
            cells = self._with_room(c, height)
            for row in rows:
                cells[row] = square
            self.data[c] = cells
            self.heights[c] = height

    def _delete_cells(self, c: int, rows: set[int]) -> None:
        """Move column `c`'s other cells down over those in `rows`, within the same array."""
        cells: array[str] = self.data[c]  # type: ignore[assignment]
        height = 0
        for row in range(self.heights[c]):
            cell = cells[row]
            cells[row] = " "  # it is spare, unless a cell moves into it
            if row not in rows:
                cells[height] = cell
                height += 1
        while height > 0 and cells[height - 1] == " ":  # air on top becomes spare
            height -= 1
        self.heights[c] = height

    def clear(self) -> None:
        """Make every cell spare. No array is freed. O(width + cells)."""
        self._require_alive()
        for c, cells in enumerate(self.data):
            if cells:
                for row in range(self.heights[c]):
                    cells[row] = " "
            self.heights[c] = 0

    def copy(self) -> Self:
        """A board that shares no array with this one. Its room goes by the heights alone."""
        board = object.__new__(type(self))  # a subclass's __init__ may take other arguments
        state.set_attributes(board, state.attributes_of(self))
        board._load(self._strings())
        return board

    def _load(self, columns: Sequence[str]) -> None:
        """Become a board with these columns. Copies, pickles and `from_text` all come here."""
        Tetris.__init__(self, len(columns))
        for c, column in enumerate(columns):
            if column:
                cells = self._with_room(c, len(column))
                for row in range(len(column)):
                    cells[row] = column[row]
                self.data[c] = cells
                self.heights[c] = len(column)

    def _strings(self) -> list[str]:
        """The columns as strings, without their spare cells."""
        return [cells.rstrip(" ") for cells in super()._strings()]

    def __eq__(self, other: object) -> bool:
        """Spare room does not count, so this board can equal an exact one."""
        if not isinstance(other, Tetris):
            return NotImplemented
        return self._strings() == other._strings()
