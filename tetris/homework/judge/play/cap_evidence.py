"""What the homework is there to teach, and whether a class is seen to do it.

Each cap is lifted by something that the class *does*. If it hung on a mistake instead, a crash
that hid the mistake would lift it, and mending the crash would lower the score.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from tetris.homework.deductions import Cap
from tetris.homework.judge.cases import Case
from tetris.homework.judge.play.referee import JudgedCall
from tetris.memory.model.outcome import Outcome
from tetris.memory.model.snapshot import Columns, Field, Snapshot
from tetris.script.calls import READ_ONLY, Method

# An array that doubles also fits now and then. So it must fit nearly always, and at several sizes:
# in some one case, or in all of them together, for which None stands.
_LEAST_SIZES, _SHARE_THAT_FITS = 3, 0.9
_SLIPS = {-1, 0, 1}  # always one cell too few or too many is a slip, and not another design


class Lesson(NamedTuple):
    """What one call shows."""

    case: Case
    outcome: Outcome
    makes_a_board: bool
    regrowths: list[tuple[int, set[int]]]


def lesson_of(judged: JudgedCall) -> Lesson | None:
    """None if the call only reads, or does not return."""
    outcome, (call, _, wanted, _, case) = judged.outcome, judged.expected
    if outcome is None or outcome.after is None or call.method in READ_ONLY:
        return None
    before, after = (each.get(call.board, Snapshot()) for each in (outcome.before, outcome.after))
    if call.method == Method.ADD_PIECE:
        return Lesson(case, outcome, False, list(_regrowths(before, after, wanted[call.board])))
    is_made = call.method == Method.NEW and after.width and all(map(after.length, Field))
    return Lesson(case, outcome, bool(is_made), [])


class CapEvidence:
    """Watches the graded calls of one submission, right or wrong."""

    def __init__(self) -> None:
        self._has_made_a_board = self._has_freed = False
        self._regrowths = Counter[Case | None]()
        # The sizes of the new arrays, by how many cells each has to spare.
        self._fits: dict[tuple[Case | None, int], list[int]] = defaultdict(list)

    def watch(self, lesson: Lesson | None) -> None:
        if lesson is None:
            return
        self._has_made_a_board = self._has_made_a_board or lesson.makes_a_board
        self._has_freed = self._has_freed or bool(lesson.outcome.change().freed)
        for size, spares in lesson.regrowths:
            for case in (lesson.case, None):
                self._regrowths[case] += 1
                for spare in spares & _SLIPS:
                    self._fits[case, spare].append(size)

    def lifted(self, trusts_sizes: bool = True) -> frozenset[Cap]:
        reallocates = trusts_sizes and any(
            len(set(sizes)) >= _LEAST_SIZES
            and len(sizes) >= _SHARE_THAT_FITS * self._regrowths[case]
            for (case, _), sizes in self._fits.items()
        )
        shown = self._has_made_a_board, reallocates, self._has_freed
        return frozenset(compress((Cap.NO_BOARD, Cap.NO_REALLOCATION, Cap.NO_FREE), shown))


def _regrowths(
    before: Snapshot, after: Snapshot, wanted: Columns
) -> Iterator[tuple[int, set[int]]]:
    """For each column that had squares and changes, its array's size, and the cells to spare.

    A height may be wrong, so that is measured by the right height too. With no new array, the
    set is empty.
    """
    for column, height in before.heights.items():
        old, new = before.columns.get(column), after.columns.get(column)
        if old is None or new is None or column >= len(wanted):
            continue
        is_new = new.identity != old.identity
        if is_new or after.height(column) != height:
            heights = after.height(column) or 0, len(wanted[column])
            yield new.size, {new.size - each for each in heights} if is_new else set()
