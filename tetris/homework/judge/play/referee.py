"""Play games on a student's class, so that every call starts from a right and exact board.

After a call that leaves any other, the right board is put into the class's own fields. So a
broken add_piece hides nothing in remove_full_rows, and spare cells hide no overrun.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tetris.homework.judge.cases import Case, Expected
from tetris.homework.judge.evidence import ABOUT_RESULTS, SLOW, Occurrence
from tetris.homework.judge.play.one_call import judge
from tetris.homework.runner.program import Program
from tetris.homework.runner.repair import Repairer
from tetris.homework.runner.rubbish import RubbishTrials
from tetris.memory.model.mistake import Kind, Mistake, Variety
from tetris.memory.model.outcome import Outcome
from tetris.memory.model.snapshot import Columns
from tetris.script.calls import Method

_LEAVE_THE_BOARD_RIGHT = ABOUT_RESULTS | {Kind.LEAK}
_MOMENTS = 3_000  # of one recorded call
_WRONG_DROPS = 6  # in one case; more of them would only take time


class JudgedCall(NamedTuple):
    """What a call of a game did, and the mistakes in that."""

    game: Sequence[Expected]
    number: int  # from 0
    outcome: Outcome | None  # None if the call could not be made
    mistakes: list[Mistake]
    assisted: frozenset[int]  # the earlier calls that were put right
    prepared_by: Case | None = None

    @property
    def expected(self) -> Expected:
        return self.game[self.number]

    @property
    def leaves_a_wrong_board(self) -> bool:
        if self.outcome is None or not self.outcome.returned:
            return True
        return any(m.spoils and m.kind not in _LEAVE_THE_BOARD_RIGHT for m in self.mistakes)

    @property
    def leaves_spare_cells(self) -> bool:
        return any(each.kind is Kind.OVERSIZED_ARRAY for each in self.mistakes)

    def occurrences(self) -> list[Occurrence]:
        calls = tuple([each.call for each in self.game[: self.number + 1]])
        case, cause = self.expected.case, self.prepared_by
        return [Occurrence(m, case, calls, self.assisted, prepared_by=cause) for m in self.mistakes]


class Referee:
    """Plays one class's games. If it `gives_up`, it skips a lost case that would take long."""

    def __init__(self, program: Program, *, gives_up: bool = False) -> None:
        self._player, self._required = program.player, program.required
        self._repairer, self._trials = Repairer(program), RubbishTrials(program.player)
        self._gives_up, self._given_up = gives_up, set[Case]()
        self._wrong_boards = Counter[Case]()
        self._sends_ahead = gives_up  # until a call goes wrong, and the rest are wasted
        self._ahead: Iterator[Outcome] = iter(())

    def play(
        self,
        game: Sequence[Expected],
        *,
        aided: bool = True,
        recorded: int = 0,
        start: Mapping[str, Columns] | None = None,
    ) -> Iterator[JudgedCall]:
        """Make each call of a game, and judge it.

        If it is not `aided`, nothing is put right, and it ends at the first wrong board. `recorded`
        is how many of the last calls to record line by line. `start` has boards to put in first.
        """
        self._player.begin()
        self._ahead, assisted, due = iter(()), frozenset[int](), start
        left_stale: Case | None = None  # the latest call that left a pointer unset or dangling
        for number, expected in enumerate(game):
            records = number >= len(game) - recorded
            judged = self._judged(game, number, assisted, due, records)
            stale = [each for each in judged.mistakes if each.variety is Variety.STALE]
            if stale and left_stale and aided:
                # The earlier call pays, unless this one does the same on a sound board.
                first, assisted = judged, assisted | {number - 1}
                judged = self._judged(game, number, assisted, game[number - 1].after, records)
                if {each.site for each in stale}.isdisjoint(m.site for m in judged.mistakes):
                    yield first._replace(mistakes=stale, prepared_by=left_stale)
                left_stale = None
            yield judged
            due = None
            if any(each.kind is Kind.STALE_POINTER for each in judged.mistakes):
                left_stale = expected.case
            if judged.leaves_a_wrong_board or (aided and judged.leaves_spare_cells):
                self._note_failure(judged)
                if not aided:
                    return
                due, assisted, left_stale = expected.after, assisted | {number}, None

    def _judged(
        self,
        game: Sequence[Expected],
        number: int,
        assisted: frozenset[int],
        due: Mapping[str, Columns] | None,
        records: bool,
    ) -> JudgedCall:
        """One call, after the boards that are `due` have been put in."""
        expected = game[number]
        if due is not None:
            self._sends_ahead, self._ahead = False, iter(())
        if not self._is_playable(expected) or (due is not None and not self._repairer.put(due)):
            return JudgedCall(game, number, None, [], assisted)
        if records:
            self._player.record(_MOMENTS)
        if (outcome := next(self._ahead, None)) is None:
            rest = game[number:]
            is_safe = self._sends_ahead and all(map(self._is_playable, rest))
            calls = [self._required.as_sent(each.call) for each in (rest if is_safe else rest[:1])]
            self._ahead = self._player.play(calls)
            outcome = next(self._ahead)
        if outcome.call is not expected.call:  # `destroy` may have been sent as the destructor
            outcome = outcome._replace(call=expected.call)
        situation = expected.case if self._gives_up else object()
        outcome = self._trials.settled(outcome, expected.after, expected.result, situation)
        return JudgedCall(game, number, outcome, judge(expected, outcome), assisted)

    def _is_playable(self, expected: Expected) -> bool:
        is_offered = expected.call.method in self._required.offered
        return is_offered and expected.case not in self._given_up

    def _note_failure(self, judged: JudgedCall) -> None:
        self._sends_ahead, case = False, judged.expected.case
        if self._gives_up and judged.outcome and judged.leaves_a_wrong_board:
            self._wrong_boards[case] += case.method is Method.ADD_PIECE and judged.outcome.returned
            is_slow = any(each.kind in SLOW for each in judged.outcome.mistakes)
            if is_slow or judged.outcome.is_costly or self._wrong_boards[case] >= _WRONG_DROPS:
                self._given_up.add(case)
