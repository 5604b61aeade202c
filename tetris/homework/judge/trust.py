"""Nobody pays for what the checker did.

A board that was put right has only its three fields right. A mistake made on it stands only if
the class cannot tell that board from one of its own. That is taken as shown if it has no other
field and never grows into spare cells, and if calls that it made on its own boards go no worse on
ours.
"""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from tetris.files.styled import joined
from tetris.homework.judge.cases import Case, Expected
from tetris.homework.judge.evidence import NOTES
from tetris.homework.judge.play.referee import JudgedCall, Referee
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Kind
from tetris.memory.model.snapshot import Columns
from tetris.script.calls import Method


class _Control(NamedTuple):
    """A call that the class made with no help, to be made again on a board of ours."""

    expected: Expected
    boards: Mapping[str, Columns]  # before it
    errors: set[Kind]


class Trust:
    """Watches the calls of one submission, and then says whether putting right misleads it."""

    def __init__(self, program: Program, referee: Referee) -> None:
        self._program, self._referee = program, referee
        self._controls: dict[Case, _Control] = {}
        self._unaided: set[Hashable] = set()
        self._uses_spare_cells = False

    def watch(self, judged: JudgedCall, previous: Expected | None) -> None:
        if judged.mistakes and not self._uses_spare_cells:
            self._uses_spare_cells = _grows_into_spare_cells(judged)
        if judged.assisted or judged.outcome is None:
            return
        expected = judged.expected
        if judged.mistakes:
            self._unaided |= _traits(judged)
        control = self._controls.get(expected.case)
        # A board with squares shows more than an empty one.
        is_better = control is None or (any(expected.before) and not any(control.expected.before))
        if previous and is_better and not any(each.spoils for each in judged.mistakes):
            self._controls[expected.case] = _Control(expected, previous.after, _errors(judged))

    def doubt_about(self, assisted: list[JudgedCall]) -> str:
        """Why the mistakes of these calls may be the checker's doing. Empty if they stand."""
        if all(_traits(each) <= self._unaided for each in assisted):
            return ""  # the class makes each of them without help too
        if members := self._program.index.extra_members():
            return f"it cannot put {joined([f'`{name}`' for name in members])} right"
        if self._uses_spare_cells:
            return "it cannot know how many spare cells this class counts on"
        for expected, boards, errors in self._controls.values():
            [judged] = self._referee.play([expected], every=True, start=boards)
            if judged.outcome and not _errors(judged) <= errors:
                method = self._program.required.spoken(expected.call.method)
                return f"{method} works on the class's own board and not on the checker's"
        return ""


def _grows_into_spare_cells(judged: JudgedCall) -> bool:
    """Whether a piece raises a column's height within the array that it had."""
    outcome, name = judged.outcome, judged.expected.call.board
    if not outcome or not outcome.after or outcome.call.method != Method.ADD_PIECE:
        return False
    before, after = outcome.before[name], outcome.after[name]
    for column, old in before.columns.items():
        new = after.columns.get(column)
        is_kept = new is not None and (new.identity, new.size) == (old.identity, old.size)
        if is_kept and (before.height(column) or 0) < (after.height(column) or 0) <= old.size:
            return True
    return False


def _traits(judged: JudgedCall) -> set[Hashable]:
    case = judged.expected.case
    return {(case, m.kind, m.spoils, m.is_caught and m.site) for m in judged.mistakes}


def _errors(judged: JudgedCall) -> set[Kind]:
    return {mistake.kind for mistake in judged.mistakes} - NOTES
