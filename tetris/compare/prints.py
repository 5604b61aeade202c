"""Find the printed boards in a program's output, wrong ones included."""

import re
from typing import NamedTuple

MOST_HEIGHT_LINES = 19
_FLOOR = re.compile(r"-+\s*")
# A faulty print can show a negative height, or the characters that follow '9'.
_HEIGHTS = re.compile(r"(?=.*[0-9])[-0-9:-?\s\x00]+")
_WORDS = re.compile(r"[a-z]{2}|:$|^==")


class Printed(NamedTuple):
    """One board's lines, without the empty lines around them."""

    lines: list[str]
    rows: int  # the lines above the dashes
    start: int = 0  # where `lines` stand in the output
    number: int = 1
    caption: str = ""
    is_near_miss: bool = False  # it is only like a board

    @property
    def end(self) -> int:
        return self.start + len(self.lines)

    @property
    def width(self) -> int:
        return self.lines[self.rows].count("-")

    def heights(self) -> list[str]:
        """As printed, so not always numbers."""
        return _heights(self.lines[self.rows + 1 :], self.width)

    def row(self, row: int) -> str:
        return self.lines[self.rows - 1 - row] if row < self.rows else ""

    def cell(self, column: int, row: int) -> str:
        return self.row(row)[column : column + 1] or " "


def find_boards(lines: list[str]) -> list[Printed]:
    boards: list[Printed] = []
    taken = 0  # lines before this one belong to earlier boards
    for floor in [index for index, line in enumerate(lines) if line[:1] == "-"]:
        if floor < taken or not _FLOOR.fullmatch(lines[floor]):
            continue
        end = floor + 1
        while end < min(len(lines), floor + MOST_HEIGHT_LINES) and _HEIGHTS.fullmatch(lines[end]):
            end += 1
        if end > floor + 1:
            start = _top(lines, taken, floor, end)
            above = (lines[i].strip() for i in reversed(range(taken, start)))
            caption = next(filter(None, above), "")
            boards.append(Printed(lines[start:end], floor - start, start, len(boards) + 1, caption))
            taken = end
    return boards


def _heights(lines: list[str], width: int) -> list[str]:
    padded = (line[:width].ljust(width) for line in lines)
    return ["".join(digits).strip() for digits in zip(*padded, strict=True)]


def _top(lines: list[str], limit: int, floor: int, end: int) -> int:
    width = lines[floor].count("-")
    heights = [int(h) if h.isdecimal() else 0 for h in _heights(lines[floor + 1 : end], width)]
    tallest = max(heights)
    top = floor
    # A row of air with its spaces stripped looks like the empty line above a board.
    # So trust the heights where the line that they point to has its squares where they say.
    if limit <= floor - tallest < floor:
        squares = [c != " " for c in lines[floor - tallest].rstrip(" ").ljust(width)]
        if squares == [height == tallest for height in heights]:
            top = floor - tallest
    while top > limit and _is_row(lines[top - 1], width, claimed=floor - top < tallest):
        top -= 1
    return top


def _is_row(line: str, width: int, claimed: bool) -> bool:
    if len(line) == width and (claimed or line.isspace()):
        return True
    return bool(line.strip(" ")) and not _WORDS.search(line)
