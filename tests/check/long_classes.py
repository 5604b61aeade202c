"""Two long classes with a branch for each orientation, and ten separate slips for each."""

from typing import NamedTuple

from tests.mutants.boards import Board


class Slip(NamedTuple):
    """It changes the first `old` that comes after `after`, and keeps every line's number."""

    after: str
    old: str
    new: str

    def start_in(self, source):
        return source.index(self.old, source.index(self.after))

    def line_in(self, source):
        return source.count("\n", 0, self.start_in(source)) + 1


CPP, PYTHON = Board("cpp_long", ("destroy",)), Board("board_long.py", ("clear", "copy"))
SLIPS = {
    CPP: [
        Slip("'T' && rotation == 90", "heights[position] - 1;", "heights[position];"),
        Slip("void Tetris::remove_left_column", "delete [] data[0];", ""),
        Slip("'S' && (rotation == 90", "base = heights[position + 1];", "base = heights[position];"),
        Slip("void Tetris::remove_row", "new_height > 0 && data", "new_height > 1 && data"),
        Slip("'L' && rotation == 180", "grow(position + 1, base + 3);", "grow(position + 1, base + 2);"),
        Slip("'J' && rotation == 90", "[base + 1] = 'J';", "[base + 1] = 'L';"),
        Slip("'Z' && (rotation == 0", "heights[position + 2] > base", "heights[position + 1] > base"),
        Slip("void Tetris::destroy", "delete [] heights;", "delete heights;"),
        Slip("'L' && rotation == 270", "grow(position + 1, base + 1);", "grow(position + 1, base + 2);"),
        Slip("void Tetris::add_right_column", "new_heights[width] = 0;", ""),
    ],
    PYTHON: [
        Slip('"J" and rotation == 180', "base = self.heights[position + 1] - 2", "base = self.heights[position + 1]"),
        Slip("def count_squares", '!= " "', '!= ""'),
        Slip('"T" and rotation == 180', "self.heights[position + 2] > base", "self.heights[position + 2] < base"),
        Slip("def remove_row", "while height > 0 and", "if height > 0 and"),
        Slip('"S" and rotation in (0', "self.grow(position + 2, base + 2)", "self.grow(position + 2, base + 1)"),
        Slip('"L" and rotation == 0', 'self.data[position][base + 2] = "L"', 'self.data[position][base + 1] = "L"'),
        Slip("def remove_left_column", "data[i] = self.data[i + 1]", "data[i] = self.data[i]"),
        Slip('"Z" and rotation in (90', "base = self.heights[position]", "base = self.heights[0]"),
        Slip("def copy", "self.data[i][:]", "self.data[i]"),
        Slip('"I" and rotation in (90', "base = self.heights[position + 3]", "base = self.heights[position + 2]"),
    ],
}  # fmt: skip


def write_with(board, slips, folder):
    source = board.source
    for slip in slips:
        start = slip.start_in(source)
        source = source[:start] + slip.new + source[start + len(slip.old) :]
    return board.write(folder, source)
