"""Play games on a student's class, so that every call starts from the right board.

After a call that goes wrong, the right board is put into the class's own fields. So a broken
add_piece hides nothing in remove_full_rows, and every submission meets the same calls.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tetris.homework.judge.cases import Case, Expected
from tetris.homework.judge.evidence import ABOUT_RESULTS, SLOW, Occurrence, only_miscounts
from tetris.homework.judge.play.one_call import judge
from tetris.homework.runner.program import Program
from tetris.homework.runner.repair import Repairer
from tetris.homework.runner.rubbish import RubbishTrials
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.model.outcome import Outcome
from tetris.memory.model.snapshot import Columns
from tetris.script.calls import Call, Method

_LEAVE_THE_BOARD_RIGHT = ABOUT_RESULTS | {Kind.LEAK}
_MOMENTS = 3_000  # of one call; fewer on a wide board, since each holds all of it
_MOST_RESTARTS = 3  # by one case
_MOST_SURPRISES = 3  # by one method
_MOST_FAILURES = 6  # by a case that fails more often than not


class JudgedCall(NamedTuple):
    """What a call should do, what it did, and the mistakes in that."""

    expected: Expected
    outcome: Outcome | None  # None if the call could not be made
    mistakes: list[Mistake]
    assisted: frozenset[int]  # the earlier calls that were put right
    is_blocked: bool = False  # its board could not be put right

    def occurrences(self, so_far: Sequence[Expected], graded: bool = True) -> list[Occurrence]:
        calls, case = tuple([each.call for each in so_far]), self.expected.case
        return [Occurrence(each, case, calls, self.assisted, graded) for each in self.mistakes]


class Referee:
    """Plays one submission's games, and gives up on the cases that would take too long."""

    def __init__(self, program: Program) -> None:
        self._player, self._required = program.player, program.required
        self._repairer, self._doubts = Repairer(program.player), RubbishTrials(program.player)
        self._abandoned: set[Case] = set()  # lost already, and too slow to go on with
        self._restarts = Counter[Case]()
        self._failures = Counter[Case | str]()  # by case, and surprising ones by method
        self._calls = Counter[Case]()
        self._kept_too_large: set[bool] = set()  # by habit: True for columns, False for the others

    def play(
        self,
        game: Sequence[Expected],
        *,
        every: bool = False,
        recorded: int = 0,
        start: Mapping[str, Columns] | None = None,
    ) -> Iterator[JudgedCall]:
        """Make each call of a game, and judge it.

        With `every`, abandoned cases are played too. `recorded` is how many of the last calls to
        record line by line. `start` has boards to put in first.
        """
        self._player.begin()
        calls = [self._required.as_sent(each.call) for each in game]
        ahead: Iterator[Outcome] = iter(())  # of the calls before `sent`
        sent, assisted = 0, frozenset[int]()
        right = start  # what must be put in before the next call
        for number, expected in enumerate(game):
            outcome, is_playable = None, self._is_playable(expected, every)
            if is_playable and self._put_right(right):
                if number >= len(game) - recorded:
                    self._player.record(_MOMENTS // (1 + len(expected.before) // 20))
                if number >= sent:
                    sent = number + 1 if recorded else self._end_of_batch(game, number, every)
                    ahead = self._player.play(calls[number:sent])
                outcome = _as_asked(next(ahead), expected.call)
                outcome = self._doubts.settled(
                    outcome, expected.after, expected.result, object() if every else expected.case
                )
            mistakes = judge(expected, outcome) if outcome else []
            yield JudgedCall(expected, outcome, mistakes, assisted, is_playable and not outcome)
            right, needs_repair = None, _needs_repair(outcome, mistakes)
            if outcome:
                needs_repair = needs_repair or self._has_leftovers(outcome.call, mistakes)
                self._repairer.study(outcome, is_right=not needs_repair)
                self._calls[expected.case] += 1
            if needs_repair:
                self._learn_from(expected.case, outcome, mistakes, is_surprise=sent > number + 1)
                right, assisted, sent = expected.after, assisted | {number}, 0

    def _end_of_batch(self, game: Sequence[Expected], start: int, every: bool) -> int:
        """Calls are sent together, up to one that may well go wrong. What follows it is wasted."""
        for number in range(start, len(game)):
            case = game[number].case
            if not self._is_playable(game[number], every):
                return number
            if self._player.has_hung(self._required.as_sent(game[number].call).method):
                return max(number, start + 1)  # it goes alone, with a limit of its own
            if self._failures[case] or self._failures[case.method] >= _MOST_SURPRISES:
                return number + 1
        return len(game)

    def _is_playable(self, expected: Expected, every: bool) -> bool:
        is_offered = expected.call.method in self._required.offered
        return is_offered and (every or expected.case not in self._abandoned)

    def _has_leftovers(self, call: Call, mistakes: list[Mistake]) -> bool:
        """An array that failed to shrink holds stale entries, which would mislead later calls.

        But code that makes its arrays too large from the start may rely on the room.
        """
        too_large = {
            each.label.is_column
            for each in mistakes
            if each.kind is Kind.OVERSIZED_ARRAY and each.label
        }
        if call.method in (Method.NEW, Method.ADD_PIECE):
            self._kept_too_large |= too_large
        return not too_large <= self._kept_too_large

    def _put_right(self, boards: Mapping[str, Columns] | None) -> bool:
        return boards is None or self._repairer.put_right(boards)

    def _learn_from(
        self, case: Case, outcome: Outcome | None, mistakes: list[Mistake], is_surprise: bool
    ) -> None:
        if outcome is None:
            return
        self._failures[case] += 1
        self._failures[case.method] += is_surprise
        if not self._player.is_running:
            self._restarts[case] += 1
        was_slow = any(mistake.kind in SLOW for mistake in outcome.mistakes)
        failures = self._failures[case]
        is_lost = any(each.spoils and not only_miscounts(each, case) for each in mistakes)
        is_hopeless = is_lost and failures >= max(_MOST_FAILURES, self._calls[case] / 2)
        if was_slow or is_hopeless or self._restarts[case] >= _MOST_RESTARTS:
            self._abandoned.add(case)


def _as_asked(outcome: Outcome, call: Call) -> Outcome:
    """A game's `destroy` may have been sent as the destructor."""
    return outcome if outcome.call is call else outcome._replace(call=call)


def _needs_repair(outcome: Outcome | None, mistakes: list[Mistake]) -> bool:
    if outcome is None:
        return True
    if not mistakes:
        return False
    if not outcome.returned:
        return True
    return any(each.spoils and each.kind not in _LEAVE_THE_BOARD_RIGHT for each in mistakes)
