"""Read an output that may have run away, in memory that the expected output bounds."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from tetris.compare.prints import MOST_HEIGHT_LINES, Printed, find_boards

_SPARE_LINES, _SPARE_CHARACTERS = 100_000, 2**24


class Reading(NamedTuple):
    """As much of the actual output as was kept, and how much more there was."""

    lines: list[str]
    boards: list[Printed]  # not looked for if the lines are the expected ones
    read: int  # how many lines were compared
    unread: int = 0  # how many follow them


def read_actual(
    lines: Iterator[str], expected: list[str], *, boards_only: bool, ignores_blanks: bool
) -> Reading:
    """With `boards_only` the text between the boards may be of any length, as it is not kept."""
    most_lines = 3 * len(expected) + _SPARE_LINES
    most_characters = 3 * sum(map(len, expected)) + _SPARE_CHARACTERS
    kept = _take(lines, most_lines, most_characters)
    following = _take(lines, 1, 1)
    if not following:
        return Reading(kept, [] if kept == expected else find_boards(kept), len(kept))
    if boards_only:
        boards, read, following = _boards_alone(
            kept + following, lines, len(expected), most_lines, most_characters
        )
        kept = []
    else:
        boards, read = find_boards(kept), len(kept)
    return Reading(kept, boards, read, _count(chain(following, lines), ignores_blanks))


def _boards_alone(
    window: list[str], lines: Iterator[str], overlap: int, most_lines: int, most_characters: int
) -> tuple[list[Printed], int, list[str]]:
    """Slide a window along the output, keeping only its boards, until they pass the limits.

    Returns the boards, how many lines were searched, and the lines taken but not searched.
    """
    boards: list[Printed] = []
    first = 0  # the window's place in the whole output
    while True:
        following = _take(lines, _SPARE_LINES, _SPARE_CHARACTERS)
        # A board near the window's end may go on, and one may start in its last lines.
        settled = len(window) - MOST_HEIGHT_LINES if following else len(window)
        done = max(0, settled - overlap)
        for board in find_boards(window):
            if board.end <= settled:
                boards.append(board._replace(start=first + board.start, number=len(boards) + 1))
                most_lines -= len(board.lines)
                most_characters -= sum(map(len, board.lines))
                done = max(done, board.end)
        if not following or most_lines <= 0 or most_characters <= 0:
            return boards, first + len(window), following
        window = window[done:] + following
        first += done


def _count(lines: Iterator[str], ignores_final_blanks: bool) -> int:
    count = 0
    for number, text in enumerate(lines, 1):
        if text or not ignores_final_blanks:
            count = number
    return count


def _take(lines: Iterator[str], most_lines: int, most_characters: int) -> list[str]:
    taken = []
    for text in islice(lines, most_lines):
        taken.append(text)
        most_characters -= len(text)
        if most_characters <= 0:
            break
    return taken
