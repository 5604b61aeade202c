"""What the homework is there to teach, and whether a class is seen to do it.

Each cap is lifted by something that the class *does*. If it hung on a mistake instead, a crash
that hid the mistake would lift it, and mending the crash would lower the score.
"""

from collections import Counter
from collections.abc import Iterator

from tetris.homework.deductions import Cap
from tetris.homework.judge.cases import Case
from tetris.homework.judge.play.referee import JudgedCall
from tetris.memory.model.snapshot import Columns, Field, Snapshot
from tetris.script.calls import READ_ONLY, Method

# An array that doubles also fits now and then, so it must fit nearly always in some one case.
_LEAST_FITS, _SHARE_THAT_FITS = 6, 0.9
_SLIPS = {-1, 0, 1}  # always one cell too few or too many is a slip, and not another design


class Lessons:
    """Watches the graded calls of one submission, right or wrong."""

    def __init__(self) -> None:
        self._has_made_a_board = self._has_freed = False
        self._regrowths = Counter[Case]()
        self._fits = Counter[tuple[Case, int]]()  # by how many cells the new array has to spare

    def watch(self, judged: JudgedCall) -> None:
        outcome, (call, _, wanted, _, case) = judged.outcome, judged.expected
        if outcome is None or outcome.after is None or call.method in READ_ONLY:
            return
        after = outcome.after.get(call.board, Snapshot())
        if call.method == Method.NEW and after.width and all(map(after.length, Field)):
            self._has_made_a_board = True
        if call.method == Method.ADD_PIECE:
            before = outcome.before.get(call.board, Snapshot())
            for spares in _regrowths(before, after, wanted[call.board]):
                self._regrowths[case] += 1
                for spare in spares & _SLIPS:
                    self._fits[case, spare] += 1
        if not self._has_freed:
            self._has_freed = bool(outcome.change().freed)

    def lifts(self, cap: Cap) -> bool:
        if cap is Cap.NO_BOARD:
            return self._has_made_a_board
        if cap is Cap.NO_FREE:
            return self._has_freed
        return any(
            fits >= max(_LEAST_FITS, _SHARE_THAT_FITS * self._regrowths[case])
            for (case, _), fits in self._fits.items()
        )


def _regrowths(before: Snapshot, after: Snapshot, wanted: Columns) -> Iterator[set[int]]:
    """For each column that had squares and changes, the cells that its new array has to spare.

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
            yield {new.size - each for each in heights} if is_new else set()
