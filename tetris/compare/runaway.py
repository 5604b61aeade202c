"""Read an output that may have run away, in memory that the expected output bounds."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from tetris.compare.prints import MOST_HEIGHT_LINES, Printed, find_boards

_SPARE_LINES, _SPARE_CHARACTERS = 100_000, 2**24


class Reading(NamedTuple):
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
    boards, read = find_boards(kept) if following or kept != expected else [], len(kept)
    if not following:
        return Reading(kept, boards, read)
    if boards_only:
        boards, window, first = [], kept + following, 0
        while following and most_lines > 0 and most_characters > 0:
            following = _take(lines, _SPARE_LINES, _SPARE_CHARACTERS)
            # A board near the window's end may go on, and one may start in its last lines.
            settled = len(window) - MOST_HEIGHT_LINES * bool(following)
            found = [board for board in find_boards(window) if board.end <= settled]
            for board in found:
                boards.append(board._replace(start=first + board.start, number=len(boards) + 1))
                most_lines -= len(board.lines)
                most_characters -= sum(map(len, board.lines))
            done = max([settled - len(expected), 0, *(board.end for board in found[-1:])])
            read, window, first = first + len(window), window[done:] + following, first + done
        kept = []
    count = last_text = 0
    for count, text in enumerate(chain(following, lines), 1):
        last_text = count if text else last_text
    return Reading(kept, boards, read, last_text if ignores_blanks else count)


def _take(lines: Iterator[str], most_lines: int, most_characters: int) -> list[str]:
    taken = []
    for text in islice(lines, most_lines):
        taken.append(text)
        most_characters -= len(text)
        if most_characters <= 0:
            break
    return taken
