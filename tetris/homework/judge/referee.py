"""Play games on a student's class, so that every call starts from the right board.

After a call that goes wrong, the right board is put into the class's own fields. So a broken
add_piece hides nothing in remove_full_rows, and every submission meets the same calls.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tetris.homework.judge.cases import Case, Expected
from tetris.homework.judge.occurrence import Occurrence, Symptom
from tetris.homework.judge.one_call import judge
from tetris.homework.runner.driver import Driver
from tetris.homework.runner.edition import Duties
from tetris.homework.runner.repair import Repairer, spare_cells
from tetris.memory.model.kinds import Kind
from tetris.memory.model.outcome import Access, Outcome
from tetris.memory.model.snapshot import Columns, Snapshot
from tetris.script.calls import Method

_SLOW = (Kind.HANG, Kind.MEMORY_LIMIT)
_HARMLESS = (Kind.WRONG_RESULT, Kind.WRONG_PRINT, Kind.LEAK)
_MOMENTS = 3_000  # of one call
_MOST_RESTARTS = 3  # by one case


class JudgedCall(NamedTuple):
    expected: Expected
    outcome: Outcome | None  # None if the call could not be made
    symptoms: list[Symptom]
    assisted: frozenset[int]  # the earlier calls that were put right

    def occurrences(self, so_far: Sequence[Expected], graded: bool = True) -> list[Occurrence]:
        calls, case = tuple([each.call for each in so_far]), self.expected.case
        return [Occurrence(each, case, calls, self.assisted, graded) for each in self.symptoms]


class Referee:
    def __init__(self, driver: Driver, edition: Duties) -> None:
        self._driver, self._edition, self._repairer = driver, edition, Repairer(driver)
        self._abandoned: set[Case] = set()  # lost already, and too slow to go on with
        self._restarts = Counter[Case]()
        # Until something goes wrong, a whole game is sent at once.
        self._hopeful = edition.wanted <= edition.offered

    def play(
        self, game: Sequence[Expected], *, every: bool = False, recorded: int = 0
    ) -> Iterator[JudgedCall]:
        """With `every`, abandoned cases are played too. So many last calls are `recorded`."""
        driver, edition = self._driver, self._edition
        driver.begin()
        self._repairer.forget()
        assisted = frozenset[int]()
        right: Mapping[str, Columns] | None = None  # what must be put in before the next call
        calls = [edition.as_sent(each.call) for each in game]
        ahead = driver.play(calls) if self._hopeful and not recorded else None
        for number, expected in enumerate(game):
            outcome, symptoms = None, []
            worthwhile = every or expected.case not in self._abandoned
            playable = worthwhile and expected.call.method in edition.offered
            if playable and (right is None or self._repairer.put_right(right)):
                if number >= len(game) - recorded:
                    driver.record(_MOMENTS)
                outcome = next(ahead or driver.play([calls[number]]))
                if outcome.call is not expected.call:
                    outcome = outcome._replace(call=expected.call)
                symptoms = judge(expected, outcome)
            yield JudgedCall(expected, outcome, symptoms, assisted)
            right = None
            if outcome is None or (symptoms and _needs_repair(outcome, symptoms)):
                right, assisted = expected.after, assisted | {number}
                ahead, self._hopeful = None, False
                if outcome:
                    self._repairer.study(outcome)
                    self._note_cost(expected.case, outcome)

    def _note_cost(self, case: Case, outcome: Outcome) -> None:
        self._restarts[case] += not self._driver.is_running
        if self._restarts[case] >= _MOST_RESTARTS or any(f.kind in _SLOW for f in outcome.faults):
            self._abandoned.add(case)


def _needs_repair(outcome: Outcome, symptoms: list[Symptom]) -> bool:
    if outcome.after is None or any(fault.access is Access.WRITE for fault in outcome.faults):
        return True
    if any(symptom.spoils and symptom.kind not in _HARMLESS for symptom in symptoms):
        return True
    # An array that failed to shrink holds stale cells, which would mislead later calls. But
    # code that always keeps spare cells may rely on them.
    before = outcome.before.get(outcome.call.board, Snapshot())
    return (
        outcome.call.method == Method.REMOVE_FULL_ROWS
        and any(symptom.kind is Kind.OVERSIZED_ARRAY for symptom in symptoms)
        and not spare_cells(before)
    )
