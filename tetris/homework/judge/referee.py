"""Play games on a student's class, so that every call starts from the right board.

After a call that goes wrong, the right board is put into the class's own fields. So a broken
add_piece hides nothing in remove_full_rows, and every submission meets the same calls.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tetris.homework.judge.cases import Case, Expected
from tetris.homework.judge.doubts import Doubts
from tetris.homework.judge.occurrence import ABOUT_RESULTS, SLOW, Occurrence
from tetris.homework.judge.one_call import judge
from tetris.homework.runner.program import Program
from tetris.homework.runner.repair import Repairer, spare_cells
from tetris.memory.model.mistake import Cause, Kind, Mistake
from tetris.memory.model.outcome import Outcome
from tetris.memory.model.snapshot import Columns, Snapshot
from tetris.script.calls import Call, Method

_LEAVE_THE_BOARD_RIGHT = ABOUT_RESULTS | {Kind.LEAK}
_MOMENTS = 3_000  # of one call
_MOST_RESTARTS = 3  # by one case


class JudgedCall(NamedTuple):
    """What a call should do, what it did, and the mistakes in that."""

    expected: Expected
    outcome: Outcome | None  # None if the call could not be made
    mistakes: list[Mistake]
    assisted: frozenset[int]  # the earlier calls that were put right

    def occurrences(self, so_far: Sequence[Expected], graded: bool = True) -> list[Occurrence]:
        calls, case = tuple([each.call for each in so_far]), self.expected.case
        return [Occurrence(each, case, calls, self.assisted, graded) for each in self.mistakes]


class Referee:
    """Plays one submission's games, and gives up on the cases that would take too long."""

    def __init__(self, program: Program) -> None:
        self._player, self._duties = program.player, program.duties
        self._repairer, self._doubts = Repairer(program.player), Doubts(program.player)
        self._abandoned: set[Case] = set()  # lost already, and too slow to go on with
        self._restarts = Counter[Case]()
        # Until something goes wrong, a whole game is sent at once.
        self._is_hopeful = self._duties.wanted <= self._duties.offered

    def play(
        self, game: Sequence[Expected], *, every: bool = False, recorded: int = 0
    ) -> Iterator[JudgedCall]:
        """Make each call of a game, and judge it.

        With `every`, abandoned cases are played too. `recorded` is how many of the last calls to
        record line by line.
        """
        self._player.begin()
        self._repairer.forget()
        calls = [self._duties.as_sent(each.call) for each in game]
        ahead = self._player.play(calls) if self._is_hopeful and not recorded else None
        assisted = frozenset[int]()
        right: Mapping[str, Columns] | None = None  # what must be put in before the next call
        for number, expected in enumerate(game):
            outcome = None
            if self._is_playable(expected, every) and self._put_right(right):
                if number >= len(game) - recorded:
                    self._player.record(_MOMENTS)
                outcome = _as_asked(
                    next(ahead or self._player.play([calls[number]])), expected.call
                )
                outcome = self._doubts.settled(expected, outcome, afresh=every)
            mistakes = judge(expected, outcome) if outcome else []
            yield JudgedCall(expected, outcome, mistakes, assisted)
            right = None
            if _needs_repair(outcome, mistakes):
                right, assisted = expected.after, assisted | {number}
                ahead, self._is_hopeful = None, False
                self._learn_from(expected.case, outcome)

    def _is_playable(self, expected: Expected, every: bool) -> bool:
        is_offered = expected.call.method in self._duties.offered
        return is_offered and (every or expected.case not in self._abandoned)

    def _put_right(self, boards: Mapping[str, Columns] | None) -> bool:
        return boards is None or self._repairer.put_right(boards)

    def _learn_from(self, case: Case, outcome: Outcome | None) -> None:
        if outcome is None:
            return
        self._repairer.study(outcome)
        if not self._player.is_running:
            self._restarts[case] += 1
        was_slow = any(mistake.kind in SLOW for mistake in outcome.mistakes)
        if was_slow or self._restarts[case] >= _MOST_RESTARTS:
            self._abandoned.add(case)


def _as_asked(outcome: Outcome, call: Call) -> Outcome:
    """A game's `destroy` may have been sent as the destructor."""
    return outcome if outcome.call is call else outcome._replace(call=call)


def _needs_repair(outcome: Outcome | None, mistakes: list[Mistake]) -> bool:
    if outcome is None:
        return True
    if not mistakes:
        return False
    if not outcome.returned or any(each.cause is Cause.STRAY_WRITE for each in outcome.mistakes):
        return True
    if any(each.spoils and each.kind not in _LEAVE_THE_BOARD_RIGHT for each in mistakes):
        return True
    # An array that failed to shrink holds stale cells, which would mislead later calls. But
    # code that always keeps spare cells may rely on them.
    return (
        outcome.call.method == Method.REMOVE_FULL_ROWS
        and any(each.kind is Kind.OVERSIZED_ARRAY for each in mistakes)
        and not spare_cells(outcome.before.get(outcome.call.board, Snapshot()))
    )
