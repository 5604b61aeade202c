"""Pair the boards and the lines of text in two outputs, and list the pairs that differ."""

from collections.abc import Iterator
from typing import NamedTuple

from tetris.compare.align import Pair, align
from tetris.compare.near_miss import near_miss
from tetris.compare.prints import Printed

_NEAR_MISS_TRIES = 500


class Output(NamedTuple):
    """What a program printed: all its lines, and the boards found among them."""

    lines: list[str]
    boards: list[Printed]


class TextLine(NamedTuple):
    """A line that is no part of a board. Lines are numbered from 1."""

    number: int
    text: str


class Difference(NamedTuple):
    """Two boards or two lines of text. None stands for one that is not there."""

    expected: Printed | TextLine | None
    actual: Printed | TextLine | None

    @property
    def is_of_boards(self) -> bool:
        return isinstance(self.expected or self.actual, Printed)

    @property
    def only_spaces(self) -> bool:
        if self.expected is None or self.actual is None:
            return False
        return _key(self.expected) == _key(self.actual)


def differences(expected: Output, actual: Output, *, boards_only: bool) -> Iterator[Difference]:
    """In the order of the outputs."""
    expected_at = actual_at = 0  # where the text starts that is not yet compared
    # The text beside a missing or extra board is passed over: its caption would differ as well.
    compares_text = not boards_only
    for wanted, got in _paired_boards(expected, actual, boards_only):
        if wanted is None or got is None:
            yield Difference(wanted, got)
            compares_text = False
            continue
        if compares_text:
            yield from _text_differences(
                expected.lines[expected_at : wanted.start],
                actual.lines[actual_at : got.start],
                expected_at,
                actual_at,
            )
        if wanted.lines != got.lines:
            yield Difference(wanted, got)
        expected_at, actual_at = wanted.end, got.end
        compares_text = not boards_only
    if compares_text:
        yield from _text_differences(
            expected.lines[expected_at:], actual.lines[actual_at:], expected_at, actual_at
        )


def _key(item: Printed | TextLine) -> str:
    lines = item.lines if isinstance(item, Printed) else [item.text]
    return "\n".join([text.rstrip(" ") for text in lines])


def _paired_boards(
    expected: Output, actual: Output, boards_only: bool
) -> Iterator[tuple[Printed | None, Printed | None]]:
    """Where an expected board has no partner, the text in its place may be a spoilt one."""
    unclaimed = 0  # the first actual line after the last board that was paired
    next_board = tries = 0
    for expected_index, actual_index in _aligned(expected.boards, actual.boards, boards_only):
        wanted = None if expected_index is None else expected.boards[expected_index]
        got = None
        if actual_index is not None:
            got = actual.boards[actual_index]
            next_board = actual_index + 1
        elif wanted and tries < _NEAR_MISS_TRIES:
            stop = len(actual.lines)
            if next_board < len(actual.boards):
                stop = min(stop, actual.boards[next_board].start)
            got = near_miss(wanted, actual.lines, unclaimed, stop)
            tries += 1
        if got:
            unclaimed = got.end
        yield wanted, got


def _aligned(wanted: list[Printed], got: list[Printed], boards_only: bool) -> list[Pair]:
    by_squares = [_key(board) for board in wanted], [_key(board) for board in got]
    if boards_only:
        return align(by_squares)
    by_caption = [board.caption for board in wanted], [board.caption for board in got]
    return align(by_squares, by_caption)


def _text_differences(
    expected: list[str], actual: list[str], expected_start: int, actual_start: int
) -> Iterator[Difference]:
    if expected == actual:
        return
    keys = [text.rstrip(" ") for text in expected], [text.rstrip(" ") for text in actual]
    for x, y in align(keys):
        wanted = None if x is None else TextLine(expected_start + x + 1, expected[x])
        got = None if y is None else TextLine(actual_start + y + 1, actual[y])
        if wanted is None or got is None or wanted.text != got.text:
            yield Difference(wanted, got)
