"""The board: a width, an array of heights and one exact-size array for each column.

A *cell* is one byte of a column. It holds a *square* (a piece's letter) or *air* (a space).
Column 0 is on the left, row 0 is on the floor, and there is no ceiling.

No array here ever has spare room, and none is resized. To change a size we work out the
new size, allocate once, copy, fill and repoint. Python frees the old array at the moment
that nothing points to it, which is where C++ would say `delete[]`.

Repetition is how we allocate: `AIR * 5` is one new array of exactly five cells, all air.
`append` or a comprehension would leave spare room.
"""

import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Self, SupportsIndex, TextIO, TypeAlias

from tetris import arguments, text
from tetris.errors import DestroyedError
from tetris.pieces import SHAPES

AIR = bytearray(b" ")
AIR_BYTE = AIR[0]  # one cell, read from a bytearray, is an integer
ZERO = array("q", [0])
SKY = sys.maxsize  # a row above every column

# Rows that stay when others are deleted: start, stop, and how far they fall.
Stretch: TypeAlias = tuple[int, int, int]


class Tetris:
    """A Tetris board that takes exactly the memory that its contents need.

    `data[c]` is a bytearray of exactly `heights[c]` cells, bottom first, or None when
    column `c` is empty. Read the three fields freely; change them only through methods.

    >>> board = Tetris(4)
    >>> board.add_piece("L", 90, 0)
    >>> list(board.heights)
    [2, 2, 2, 0]
    >>> board.data
    [bytearray(b'LL'), bytearray(b' L'), bytearray(b' L'), None]
    """

    __slots__ = ("width", "heights", "data")
    SHAPES = SHAPES  # a subclass can name pieces of its own

    def __init__(self, width: SupportsIndex) -> None:
        """Make an empty board. O(width)."""
        self.width = arguments.width(width)
        self.heights = ZERO * self.width
        self.data: list[bytearray | None] = [None] * self.width

    # Growing

    def add_piece(self, piece: str, rotation: SupportsIndex, column: SupportsIndex) -> None:
        """Drop a piece, turned clockwise by `rotation` degrees, its left edge in `column`.

        Each column that it touches is reallocated once. O(cells in those columns).
        """
        self._require_alive()
        shape, left = arguments.drop(self.SHAPES, piece, rotation, column, self.width)
        heights, data = self.heights, self.data

        # The piece's bottom stops in the lowest row where every strip clears its column.
        landing = 0
        for c, (gap, _) in enumerate(shape, left):
            if heights[c] - gap > landing:
                landing = heights[c] - gap

        for c, (gap, squares) in enumerate(shape, left):
            start = landing + gap
            height = start + len(squares)  # work out the size
            new = AIR * height  # allocate
            if old := data[c]:
                new[: len(old)] = old  # copy
            new[start:] = squares  # fill
            data[c] = new  # repoint; the old array is freed as soon as `old` moves on
            heights[c] = height

    def place(self, squares: Iterable[tuple[SupportsIndex, SupportsIndex]], letter: str) -> None:
        """Write `letter` into empty cells, given as (column, row). Nothing falls.

        Each column that is touched is reallocated once. O(cells in those columns).
        """
        self._require_alive()
        square = arguments.letter(letter)
        for c, rows in arguments.empty_squares(squares, self.data).items():
            height = max(self.heights[c], max(rows) + 1)
            new = AIR * height
            if old := self.data[c]:
                new[: len(old)] = old
            for row in rows:
                new[row] = square
            self.data[c] = new
            self.heights[c] = height

    # Shrinking

    def remove_full_rows(self) -> int:
        """Delete every row that has no air, and return how many went.

        O(width * lowest height) to look. If rows go, every column is reallocated: O(cells).
        """
        self._require_alive()
        if not all(self.data):  # an empty column leaves a hole in every row
            return 0
        return self._delete_rows(self._full_rows())

    def _full_rows(self) -> Iterator[int]:
        for row in range(min(self.heights)):
            for column in self.data:
                if not column or column[row] == AIR_BYTE:
                    break
            else:
                yield row

    def remove_row(self, row: SupportsIndex) -> None:
        """Delete one row, full or not. O(width + cells in the columns that reach it).

        Those columns are reallocated; lower ones are kept.
        """
        self._require_alive()
        self._delete_rows([arguments.row(row)])

    def _delete_rows(self, rows: Iterable[int]) -> int:
        """Give each column a new array without `rows`, which rise. Returns how many they are."""
        stretches: list[Stretch] = []
        start = deleted = lowest = 0
        for row in rows:
            if start < row:
                stretches.append((start, row, deleted))
            if not deleted:
                lowest = row
            start, deleted = row + 1, deleted + 1
        if not deleted:
            return 0
        stretches.append((start, SKY, deleted))
        stretches.reverse()

        for c, old in enumerate(self.data):
            if old and len(old) > lowest:
                new = _shrunk(old, stretches)
                self.data[c] = new  # repoint
                self.heights[c] = len(new) if new else 0
        return deleted

    def clear(self) -> None:
        """Free every column. The width, `heights` and `data` stay. O(width)."""
        self._require_alive()
        for c in range(self.width):
            self.data[c] = None
            self.heights[c] = 0

    def destroy(self) -> None:
        """Free every array. The board cannot be used again. O(width)."""
        self.width = 0
        self.heights = self.data = None  # type: ignore[assignment]

    # Changing the width. `+` and slicing each build a new outer array of exactly the right
    # size. They copy the references in `data`, so the columns are reused, not copied.

    def add_left_column(self) -> None:
        """Add an empty column 0. O(width)."""
        self.width = arguments.width(self.get_width() + 1)
        self.heights = ZERO + self.heights
        self.data = [None] + self.data

    def add_right_column(self) -> None:
        """Add an empty last column. O(width)."""
        self.width = arguments.width(self.get_width() + 1)
        self.heights = self.heights + ZERO
        self.data = self.data + [None]

    def remove_left_column(self) -> None:
        """Drop column 0 and its squares. O(width)."""
        self.width = arguments.narrower(self.get_width())
        self.heights = self.heights[1:]
        self.data = self.data[1:]

    def remove_right_column(self) -> None:
        """Drop the last column and its squares. O(width)."""
        self.width = arguments.narrower(self.get_width())
        self.heights = self.heights[:-1]
        self.data = self.data[:-1]

    # Looking

    def get_width(self) -> int:
        """The number of columns. O(1)."""
        self._require_alive()
        return self.width

    def get_max_height(self) -> int:
        """The height of the tallest column. O(width)."""
        self._require_alive()
        return max(self.heights)

    def count_squares(self) -> int:
        """The number of cells that are not air. O(width + cells)."""
        self._require_alive()
        return sum(len(column) - column.count(AIR) for column in self.data if column)

    def cell(self, column: SupportsIndex, row: SupportsIndex) -> str:
        """The letter in a cell, or a space for air and for the sky above a column. O(1)."""
        self._require_alive()
        cells = self.data[arguments.column(column, self.width)]
        row = arguments.row(row)
        return chr(cells[row]) if cells and row < len(cells) else " "

    def landing_row(self, piece: str, rotation: SupportsIndex, column: SupportsIndex) -> int:
        """The row in which `add_piece` would put the piece's lowest square. O(1)."""
        self._require_alive()
        shape, left = arguments.drop(self.SHAPES, piece, rotation, column, self.width)
        return max(self.heights[c] - gap for c, (gap, _) in enumerate(shape, left))

    def moves(self, piece: str) -> list[tuple[int, int]]:
        """Each distinct (rotation, column) that `add_piece` takes for a piece. O(width)."""
        self._require_alive()
        shapes = arguments.rotations(self.SHAPES, piece)
        return [
            (rotation, column)
            for rotation, shape in shapes.items()
            if not any(shape == shapes[less] for less in range(0, rotation, 90))
            for column in range(self.width - len(shape) + 1)
        ]

    @classmethod
    def piece_squares(cls, piece: str, rotation: SupportsIndex = 0) -> list[tuple[int, int]]:
        """A turned piece's squares, as (column, row) from its left edge and its lowest row."""
        return [
            (column, row)
            for column, (gap, cells) in enumerate(arguments.shape(cls.SHAPES, piece, rotation))
            for row, cell in enumerate(cells, gap)
            if cell != AIR_BYTE
        ]

    def print(self, file: TextIO | None = None) -> None:
        """Write the board in the course's format. O(width * greatest height)."""
        arguments.text_file(file).write(f"{self}\n")

    def __str__(self) -> str:
        self._require_alive()
        # The built-in print() supplies the last newline.
        return "".join(text.pieces(self.data, self.heights)).removesuffix("\n")

    def __repr__(self) -> str:
        name = type(self).__name__
        if self.width == 0:
            return f"<{name} destroyed>"
        heights = ", ".join(map(str, self.heights[:20])) + (", ..." if self.width > 20 else "")
        return f"<{name} width={self.width} heights=[{heights}] squares={self.count_squares()}>"

    def _repr_svg_(self) -> str | None:
        """Jupyter shows a board as its memory diagram."""
        from tetris.memory.step import board_picture  # late, so that `import tetris` stays small

        return board_picture(self) if self.width else None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tetris):
            return NotImplemented
        return self.get_width() == other.get_width() and self.data == other.data

    # Copying and storing. copy.copy and copy.deepcopy go through the pickled state.

    def copy(self) -> Self:
        """A board with the same squares that shares no array with this one. O(width + cells)."""
        board = object.__new__(type(self))
        board.width = self.get_width()
        board.heights = self.heights[:]
        board.data = [None] * self.width
        for c, column in enumerate(self.data):
            if column:
                board.data[c] = bytearray(column)  # allocate and copy
        return board

    @classmethod
    def from_text(cls, printed: str) -> Self:
        """The board whose print is `printed`. O(characters + cells)."""
        if not isinstance(printed, str):
            raise arguments.wrong_type("printed", "a string", printed)
        board = object.__new__(cls)
        board._load(text.parse(printed, arguments.MAX_WIDTH))
        return board

    def __getstate__(self) -> dict[str, object]:
        return {"version": arguments.STATE_VERSION, "columns": self._strings()}

    def __setstate__(self, state: object) -> None:
        self._load(arguments.pickled_columns(state))

    def _strings(self) -> list[str]:
        self._require_alive()
        return [column.decode() if column else "" for column in self.data]

    def _load(self, columns: Sequence[str]) -> None:
        Tetris.__init__(self, len(columns))
        for c, cells in enumerate(columns):
            self.data[c] = bytearray(cells, "ascii") if cells else None
            self.heights[c] = len(cells)

    # Lifetime

    def __enter__(self) -> Self:
        self._require_alive()
        return self

    def __exit__(self, *exception: object) -> None:
        self.destroy()

    def _require_alive(self) -> None:
        if self.width == 0:
            raise DestroyedError(
                "this board was destroyed and cannot be used again: "
                "make a new one, or call clear() to empty a board and keep it"
            )


def _shrunk(old: bytearray, stretches: list[Stretch]) -> bytearray | None:
    """A new column with only these stretches of `old`, which are listed from the top down."""
    # Work out the size: go down to the first square that stays, so no air is left on top.
    top = len(old)
    for start, stop, fall in stretches:
        if top > stop:
            top = stop
        while top > start and old[top - 1] == AIR_BYTE:
            top -= 1
        if top > start:
            height = top - fall
            break
    else:
        return None  # no square stays, so there is nothing to allocate

    new = AIR * height  # allocate
    # A slice of a bytearray would be one more array. A slice of a view is only a window.
    source, target = memoryview(old), memoryview(new)
    for start, stop, fall in stretches:
        if stop > top:
            stop = top
        if start < stop:
            target[start - fall : stop - fall] = source[start:stop]  # copy
    return new
