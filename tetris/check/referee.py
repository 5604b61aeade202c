"""Play games on a student's class, so that every call starts from the right board.

After a call that goes wrong, the right board is put into the class's own fields. So a broken
add_piece hides nothing in remove_full_rows, and every submission meets the same calls.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tetris.calls import NEW, Call
from tetris.check.cases import Case, Expected
from tetris.check.edition import Edition
from tetris.check.judge import judge
from tetris.check.symptoms import Sighting, Symptom
from tetris.heap.kinds import Kind
from tetris.heap.outcome import Access, Outcome, Snapshots
from tetris.heap.snapshot import Columns, Snapshot
from tetris.submission.driver import Driver

_SLOW = (Kind.HANG, Kind.MEMORY_LIMIT)
_HARMLESS = (Kind.WRONG_RESULT, Kind.WRONG_PRINT, Kind.LEAK)
_MOST_RESTARTS = 3  # by one case


class Turn(NamedTuple):
    expected: Expected
    outcome: Outcome | None  # None if the call could not be made
    symptoms: list[Symptom]
    assisted: frozenset[int]  # the earlier calls that were put right

    def sightings(self, so_far: Sequence[Expected], graded: bool = True) -> list[Sighting]:
        calls, case = tuple([each.call for each in so_far]), self.expected.case
        return [Sighting(each, case, calls, self.assisted, graded) for each in self.symptoms]


class Referee:
    def __init__(self, driver: Driver, edition: Edition) -> None:
        self.abandoned: set[Case] = set()  # lost already, and too slow to go on with
        self._driver, self._edition = driver, edition
        self._restarts = Counter[Case]()
        self._constructs = True  # the constructor can be trusted to return
        self._hopeful = True  # nothing has gone wrong yet, so a whole game is sent at once

    def play(
        self, game: Sequence[Expected], *, moments: int = 0, every: bool = False
    ) -> Iterator[Turn]:
        """With `every`, abandoned cases are played too."""
        driver, offered = self._driver, self._edition.offered
        driver.begin(moments)
        assisted, seen = frozenset[int](), driver.boards
        right: Mapping[str, Columns] | None = None  # what must be put in before the next call
        self._hopeful &= self._edition.wanted <= offered
        calls = [self._edition.as_sent(each.call) for each in game]
        ahead = driver.play(calls) if self._hopeful else None
        for number, expected in enumerate(game):
            outcome, symptoms = None, []
            worthwhile = every or expected.case not in self.abandoned
            playable = worthwhile and expected.call.method in offered
            if playable and (right is None or self.put_right(right, seen, moments)):
                outcome = self._call(expected.call, ahead or driver.play([calls[number]]))
                symptoms = judge(expected, outcome)
            yield Turn(expected, outcome, symptoms, assisted)
            right = None
            if outcome is None or (symptoms and _needs_repair(outcome, symptoms)):
                right, assisted, ahead, self._hopeful = (
                    expected.after,
                    assisted | {number},
                    None,
                    False,
                )
                if outcome:
                    grows = expected.call.method in (NEW, "add_piece")
                    seen = (outcome.after if grows else None) or outcome.before
                    self._note_cost(expected.case, outcome)

    def _call(self, call: Call, outcomes: Iterator[Outcome]) -> Outcome:
        outcome = next(outcomes)
        return outcome if outcome.call is call else outcome._replace(call=call)

    def _note_cost(self, case: Case, outcome: Outcome) -> None:
        self._restarts[case] += not self._driver.is_running
        if self._restarts[case] >= _MOST_RESTARTS or any(f.kind in _SLOW for f in outcome.faults):
            self.abandoned.add(case)

    def put_right(self, boards: Mapping[str, Columns], seen: Snapshots, moments: int = 0) -> bool:
        while True:
            self._driver.begin(moments)
            if all(
                self._driver.put(
                    name,
                    list(map(len, columns)),
                    _padded(columns, seen.get(name)),
                    self._constructs,
                )
                for name, columns in boards.items()
            ):
                return True
            if not self._constructs:
                return False
            self._constructs = False


def _needs_repair(outcome: Outcome, symptoms: list[Symptom]) -> bool:
    if outcome.after is None or any(fault.access is Access.WRITE for fault in outcome.faults):
        return True
    if any(symptom.spoils and symptom.kind not in _HARMLESS for symptom in symptoms):
        return True
    # An array that failed to shrink holds stale cells, which would mislead later calls. But
    # code that always keeps spare cells may rely on them.
    before = outcome.before.get(outcome.call.board, Snapshot())
    return (
        outcome.call.method == "remove_full_rows"
        and any(symptom.kind is Kind.OVERSIZED_ARRAY for symptom in symptoms)
        and not _spare(before)
    )


def _spare(board: Snapshot) -> str:
    """The most cells that a column keeps above its height, such as a string's terminator."""
    tails = [
        a.cells[height:]
        for c, a in board.columns.items()
        if (height := board.height(c)) is not None
    ]
    return max(tails, key=len, default="")


def _padded(columns: Columns, seen: Snapshot | None) -> Sequence[str]:
    """With the spare cells that the student's own arrays have, so that their code can go on."""
    if not (seen and (spare := _spare(seen))):
        return columns
    pads_empty = len(seen.columns) == seen.width
    return [cells + spare if cells or pads_empty else "" for cells in columns]
