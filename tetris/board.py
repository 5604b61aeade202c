"""The board: a width, an array of heights and one exact-size array for each column.

A *cell* is one character of a column. It holds a *square* (a piece's letter) or *air* (a space
beneath a square). A row is *full* if it has a square in every column. Column 0 is on the left,
row 0 is on the floor, and there is no ceiling.

No array here ever has spare room, and none is resized. Every change of size takes five steps:

1. Work out the new size, and *allocate* an array of just that size.
2. *Copy* what stays.
3. *Fill* in the rest.
4. *Repoint* the board to the new array.
5. *Free* the old one. Python frees an array as soon as nothing points to it, so `del old`
   stands where C++ would say `delete[] old`.

Repetition is how we allocate: `AIR * 5` is one new array of exactly five cells, all air.
`append` or a comprehension can leave spare room. A slice is only ever given as many cells as it
has, so assigning to it resizes nothing.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any, Self, SupportsIndex, TextIO

from tetris import arguments, state, text
from tetris.errors import destroyed, wrong_type
from tetris.pieces import CHAR_TYPECODE, Column, Shape
from tetris.pieces import SHAPES as STANDARD_SHAPES

AIR = array(CHAR_TYPECODE, " ")  # an array of one cell, to be repeated


class Tetris:
    """A Tetris board that takes exactly the memory that its contents need.

    `data[c]` is an array of exactly `heights[c]` characters, bottom first, or None when
    column `c` is empty. Read the three fields freely; change them only through methods.

    >>> board = Tetris(4)
    >>> board.add_piece("L", 90, 0)
    >>> board.heights
    [2, 2, 2, 0]
    >>> list(board.data[1]), board.data[3]
    ([' ', 'L'], None)
    """

    __slots__ = ("width", "heights", "data")
    SHAPES = STANDARD_SHAPES  # a subclass can name pieces of its own

    def __init__(self, width: SupportsIndex) -> None:
        """Make an empty board. O(width)."""
        self.width = arguments.width(width)
        self.heights = [0] * self.width
        self.data: list[Column] = [None] * self.width

    # Growing

    def add_piece(self, piece: str, rotation: SupportsIndex, column: SupportsIndex) -> None:
        """Drop a piece, turned clockwise by `rotation` degrees, its left edge in `column`.

        Each column that it touches is reallocated once. O(cells in those columns).

        A *shape* is a turned piece, cut into one *strip* for each of its columns. A strip is its
        *offset* from the left edge, the *gap* beneath it, and an array of its squares. For a T:

            T T T
            . T .     (offset 0, gap 1, "T"), (offset 1, gap 0, "TT"), (offset 2, gap 1, "T")
        """
        # This refuses a bad argument, or a destroyed board, before anything has changed.
        shape, left = arguments.shape_and_column(self.SHAPES, piece, rotation, column, self.width)
        landing = self._landing_row(shape, left)
        for offset, gap, squares in shape:
            c = left + offset
            old = self.data[c]
            start = landing + gap
            height = start + len(squares)
            new = AIR * height  # 1. allocate
            if old:
                new[: len(old)] = old  # 2. copy
            new[start:] = squares  # 3. fill; the cells beneath are air already
            self.data[c] = new  # 4. repoint
            self.heights[c] = height
            del old  # 5. free

    def _landing_row(self, shape: Shape, left: int) -> int:
        """A piece stops in the lowest row where every strip is above its column."""
        landing = 0
        for offset, gap, _ in shape:
            row = self.heights[left + offset] - gap  # where this strip alone would stop the piece
            if row > landing:
                landing = row
        return landing

    def place(self, squares: Iterable[tuple[SupportsIndex, SupportsIndex]], letter: str) -> None:
        """Write `letter` into empty cells, given as (column, row). Nothing falls.

        Each column that is touched is reallocated once. O(cells in those columns).
        """
        self._require_alive()
        square = arguments.letter(letter)
        rows_by_column = arguments.rows_by_column(squares, self.data)  # refuses a taken cell
        for c, rows in rows_by_column.items():
            old = self.data[c]
            height = max(self.heights[c], max(rows) + 1)
            new = AIR * height  # 1. allocate
            if old:
                new[: len(old)] = old  # 2. copy
            for row in rows:
                new[row] = square  # 3. fill
            self.data[c] = new  # 4. repoint
            self.heights[c] = height
            del old  # 5. free

    # Shrinking

    def remove_full_rows(self) -> int:
        """Delete every row that has a square in every column, and return how many went.

        O(width * lowest height) to look. If rows go, every column is reallocated: O(cells).
        """
        self._require_alive()
        if 0 in self.heights:  # with an empty column, no row is full
            return 0
        full = set()
        for row in range(min(self.heights)):
            if self._is_full(row):
                full.add(row)
        if full:
            for c in range(self.width):
                self._delete_cells(c, full)
        return len(full)

    def _is_full(self, row: int) -> bool:
        """Whether every column has a square in `row`. Every column must reach that row."""
        for column in self.data:
            if column[row] == " ":  # type: ignore[index]
                return False
        return True

    def remove_row(self, row: SupportsIndex) -> None:
        """Delete one row, full or not. O(width + cells in the columns that reach it).

        Those columns are reallocated; lower ones are kept.
        """
        self._require_alive()
        row = arguments.row(row)
        for c in range(self.width):
            if row < self.heights[c]:
                self._delete_cells(c, {row})

    def _delete_cells(self, c: int, rows: set[int]) -> None:
        """Reallocate column `c` without its cells in `rows`. It must reach all of those rows."""
        old: array[str] = self.data[c]  # type: ignore[assignment]

        # Work out the size: the cells that stay, less any air that would be left on top.
        height = len(old) - len(rows)
        top = len(old) - 1  # it moves down to the highest square that stays
        while height > 0:
            if top in rows:  # `height` has left this cell out already
                top -= 1
            elif old[top] == " ":
                top -= 1
                height -= 1
            else:
                break

        new = None  # an empty column has no array
        if height > 0:
            new = AIR * height  # 1. allocate
            old_row = new_row = 0
            while new_row < height:
                if old_row not in rows:
                    new[new_row] = old[old_row]  # 2. copy (there is nothing to fill)
                    new_row += 1
                old_row += 1
        self.data[c] = new  # 4. repoint
        self.heights[c] = height
        del old  # 5. free

    def clear(self) -> None:
        """Free every column. The width, `heights` and `data` stay. O(width)."""
        self._require_alive()
        for c in range(self.width):
            self.data[c] = None
            self.heights[c] = 0

    def destroy(self) -> None:
        """Free every array. The board cannot be used again. O(width)."""
        self.width = 0  # no live board has this width, so it marks a destroyed one
        self.heights = self.data = None  # type: ignore[assignment]

    # Changing the width

    def add_left_column(self) -> None:
        """Add an empty column 0. O(width)."""
        self._change_width(self.get_width() + 1, shift=+1)

    def add_right_column(self) -> None:
        """Add an empty last column. O(width)."""
        self._change_width(self.get_width() + 1, shift=0)

    def remove_left_column(self) -> None:
        """Remove column 0 and its squares. O(width)."""
        self._change_width(self.get_width() - 1, shift=-1)

    def remove_right_column(self) -> None:
        """Remove the last column and its squares. O(width)."""
        self._change_width(self.get_width() - 1, shift=0)

    def _change_width(self, width: int, shift: int) -> None:
        """Reallocate `heights` and `data`. Column `c` becomes column `c + shift`."""
        arguments.check_new_width(width)
        old_heights, old_data = self.heights, self.data

        # 1. allocate. That does step 3 too: an added column is filled with 0 and None.
        new_heights = [0] * width
        new_data: list[Column] = [None] * width

        # 2. copy. Only the pointers are copied, so every column keeps its array.
        for c in range(self.width):
            if 0 <= c + shift < width:
                new_heights[c + shift] = old_heights[c]
                new_data[c + shift] = old_data[c]

        # 4. repoint
        self.heights = new_heights
        self.data = new_data
        self.width = width

        # 5. free. A removed column goes too, since only the old `data` pointed to it.
        del old_heights, old_data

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
        # tounicode() gives a string, which counts its spaces much faster than an array does.
        return sum(len(column) - column.tounicode().count(" ") for column in self.data if column)

    def cell(self, column: SupportsIndex, row: SupportsIndex) -> str:
        """The letter in a cell, or a space for air and for the sky above a column. O(1)."""
        self._require_alive()
        cells = self.data[arguments.column(column, self.width)]
        row = arguments.row(row)
        return cells[row] if cells and row < len(cells) else " "

    def columns(self) -> tuple[str, ...]:
        """A string for each column, bottom first, and "" for an empty one. O(width + cells)."""
        return tuple(self._strings())

    def rows(self) -> tuple[str, ...]:
        """A string of `width` characters for each row, from row 0 up. O(width * tallest)."""
        rows = zip_longest(*self._strings(), fillvalue=" ")  # a cell of each column at a time
        return tuple(["".join(row) for row in rows])

    def _strings(self) -> list[str]:
        """The columns as strings. We call this, since a subclass may set `self.columns = 10`."""
        self._require_alive()
        return [column.tounicode() if column else "" for column in self.data]

    def landing_row(self, piece: str, rotation: SupportsIndex, column: SupportsIndex) -> int:
        """The row in which `add_piece` would put the piece's lowest square. O(1)."""
        shape, left = arguments.shape_and_column(self.SHAPES, piece, rotation, column, self.width)
        return self._landing_row(shape, left)

    def moves(self, piece: str) -> list[tuple[int, int]]:
        """Each distinct (rotation, column) that `add_piece` takes for a piece. O(width)."""
        self._require_alive()
        shapes = arguments.rotations(self.SHAPES, piece)
        moves, seen = [], []
        for rotation, shape in shapes.items():
            if shape not in seen:  # an O is the same at every rotation
                seen.append(shape)
                for column in range(self.width - len(shape) + 1):
                    moves.append((rotation, column))
        return moves

    @classmethod
    def piece_squares(cls, piece: str, rotation: SupportsIndex = 0) -> list[tuple[int, int]]:
        """A turned piece's squares, as (column, row) from its left edge and its lowest row."""
        return [
            (offset, gap + index)
            for offset, gap, cells in arguments.shape(cls.SHAPES, piece, rotation)
            for index, cell in enumerate(cells)
            if cell != " "  # a piece like a C has air between its squares
        ]

    def print(self, file: TextIO | None = None) -> None:
        """Write the board in the course's format. O(width * greatest height)."""
        arguments.text_file(file).write(f"{self}\n")

    def __str__(self) -> str:
        # The built-in print() supplies the last newline.
        return text.render(self._strings(), self.heights).removesuffix("\n")

    def __repr__(self) -> str:
        name = type(self).__name__
        if self.width == 0:
            return f"<{name} destroyed>"
        heights = ", ".join(map(str, self.heights[:20]))
        if self.width > 20:
            heights += ", ..."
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
        """A board with the same squares that shares no array with this one. O(width + cells).

        A subclass's own attributes get the same values, so the two boards share any list.
        """
        board = object.__new__(type(self))  # skip __init__, whose arrays we would only throw away
        board.width = self.get_width()
        board.heights = self.heights[:]
        board.data = [None] * self.width
        for c, column in enumerate(self.data):
            if column:
                board.data[c] = column[:]  # allocate and copy
        if type(self) is not Tetris:  # only a subclass can have more than the three fields
            state.set_attributes(board, state.attributes_of(self))
        return board

    @classmethod
    def from_text(cls, printed: str) -> Self:
        """The board in a print, or in a picture with `.` for air. O(characters + cells).

        >>> Tetris.from_text("LLL.\\nL...").columns()
        ('LL', ' L', ' L', '')
        """
        if not isinstance(printed, str):
            raise wrong_type("printed", "a string", printed)
        columns = text.parse(printed, arguments.MAX_WIDTH)
        # `_load` makes the three fields. Only a subclass's __init__ can have more to do.
        board = object.__new__(cls) if cls is Tetris else state.new_board(cls, len(columns))
        board._load(columns)
        return board

    def __getstate__(self) -> dict[str, Any]:
        return state.of(self, self._strings())

    def __setstate__(self, stored: dict[str, Any]) -> None:
        self._load(state.columns_in(stored))
        state.set_attributes(self, stored)

    def _load(self, columns: Sequence[str]) -> None:
        Tetris.__init__(self, len(columns))  # a subclass's __init__ may take other arguments
        for c, cells in enumerate(columns):
            self.data[c] = array(CHAR_TYPECODE, cells) if cells else None
            self.heights[c] = len(cells)

    # Lifetime

    def __enter__(self) -> Self:
        self._require_alive()
        return self

    def __exit__(self, *exception: object) -> None:
        self.destroy()

    def _require_alive(self) -> None:
        if self.width == 0:
            raise destroyed()
