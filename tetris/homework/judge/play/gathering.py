"""Play the games, and turn what the referee sees into evidence.

A call is judged on an exact board, so that its verdict depends on no other method. If that board
had to be put in, the class may miss its own spare cells or its fourth field there. So a call that
is right on the class's own board is right, too. A call that the class cannot reach by itself earns
only what it shows on ours, so mending an earlier mistake can only add to that.
"""

import time
from collections.abc import Callable, Iterator, Sequence

from tetris.board import Tetris
from tetris.homework.judge.cases import THE_COUNT, Case, Expected
from tetris.homework.judge.evidence import NOTES, Evidence, Occurrence
from tetris.homework.judge.play.cap_evidence import CapEvidence, lesson_of
from tetris.homework.judge.play.referee import JudgedCall, Referee
from tetris.homework.judge.play.witness import Witnesses
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Kind, Mistake, Variety
from tetris.script.calls import Method

SUBMISSION_SECONDS = 600
_NOT_MADE = Mistake(Kind.CRASH, "the call could not be made", spoils=True, miscounts=True)
_NOT_WRITTEN = _NOT_MADE._replace(kind=Kind.MISSING_METHOD, variety=Variety.NOTHING_DONE)


def evidence_of(
    program: Program,
    games: Sequence[Sequence[Expected]],
    board_class: type[Tetris],
    counts: Callable[[Case], bool] = bool,
) -> Evidence:
    """Only the calls whose case `counts` become evidence, and only mistakes that have a witness.

    One that has none may have hidden what the class really does. So all is then played again, each
    game in a fresh process, unless that would hide what the class's boards wrongly share.
    """
    for is_isolated in (False, True):
        evidence = _Gathering(program, counts).evidence(games, is_isolated=is_isolated)
        found = Witnesses(program, games, board_class).confirmed(evidence.occurrences)
        if all(each.witness for each in found if each.needs_witness):
            return evidence._replace(occurrences=tuple(found))
        if any(each.witness.needs_other_boards for each in found if each.witness):
            break
    return evidence._replace(occurrences=tuple(e for e in found if e.witness or not e.calls))


class _Gathering:
    """One set of games on one class."""

    def __init__(self, program: Program, counts: Callable[[Case], bool]) -> None:
        self._program, self._counts = program, counts
        self._aided = Referee(program, gives_up=True)
        self._unaided = Referee(program, gives_up=True)
        self._cases: dict[Case, JudgedCall | None] = {}  # each with a flawless, unaided call
        self._occurrences: list[Occurrence] = []
        self._prefer_their_own: set[Method] = set()  # they do worse on a board that was put in
        self._pads = False  # it has left an array with spare cells
        self._own_lessons, self._all_lessons = CapEvidence(), CapEvidence()

    def evidence(self, games: Sequence[Sequence[Expected]], *, is_isolated: bool) -> Evidence:
        deadline = time.monotonic() + SUBMISSION_SECONDS
        for number, game in enumerate(games):
            if time.monotonic() > deadline:
                raise MachineError(f"the check runs past its limit of {SUBMISSION_SECONDS} seconds")
            if is_isolated:
                self._program.player.close()
            self._occurrences += [each._replace(game=number) for each in self._play(game)]
        has_more_fields = bool(self._program.index.extra_members())
        occurrences = self._with_stubs(list(self._with_proof(has_more_fields)))
        sites = (site for e in occurrences for site in (e.mistake.site, e.mistake.origin, None))
        lines = self._program.player.locate_all(sites)  # at once, since each look-up is slow
        occurrences = [each._replace(line=lines[each.mistake.made_at]) for each in occurrences]
        # With a stale capacity in a fourth field, an array that doubles would seem to fit.
        lifted = self._own_lessons.lifted() | self._all_lessons.lifted(not has_more_fields)
        counts_rows = any(case.method is Method.REMOVE_FULL_ROWS for case in self._cases)
        return Evidence((*self._cases, *[THE_COUNT] * counts_rows), tuple(occurrences), lifted)

    def _play(self, game: Sequence[Expected]) -> Iterator[Occurrence]:
        calls, own = list(self._aided.play(game)), {}
        self._pads = self._pads or any(each.mistakes and each.leaves_spare_cells for each in calls)
        if self._pads and calls[-1].assisted:
            own = {each.number: each for each in self._unaided.play(game, aided=False)}
        for judged in calls:
            case, unaided = judged.expected.case, own.get(judged.number)
            if not self._counts(case):
                continue
            self._all_lessons.watch(lesson := lesson_of(judged))
            if unaided or not judged.assisted:
                self._own_lessons.watch(lesson_of(unaided) if unaided else lesson)
            if not self._cases.setdefault(case) and _is_a_control(judged):
                self._cases[case] = judged
            if judged.mistakes or not judged.outcome:
                yield from self._occurrences_of(judged, unaided)

    def _occurrences_of(self, judged: JudgedCall, own: JudgedCall | None) -> Iterator[Occurrence]:
        """`own` is the same call on the class's own board, if it got that far."""
        method = judged.expected.case.method
        if method not in self._program.required.offered:
            yield Occurrence(_NOT_WRITTEN, judged.expected.case)
        elif own and own.outcome and not judged.prepared_by:
            theirs = {(each.mistake.kind, each.mistake.spoils): each for each in own.occurrences()}
            is_right = not any(each.spoils for each in own.mistakes)
            for each in judged.occurrences() if judged.outcome else theirs.values():
                twin = theirs.get((each.mistake.kind, each.mistake.spoils))
                if not twin and is_right:
                    self._prefer_their_own |= {method} if each.mistake.kind not in NOTES else set()
                    harmless = each.mistake._replace(spoils=False, miscounts=False)
                    twin = each._replace(mistake=harmless, is_proved=False)
                yield twin if twin and twin.mistake.label == each.mistake.label else each
        elif judged.outcome:
            yield from judged.occurrences()
        else:
            [lacking] = judged._replace(mistakes=[_NOT_MADE]).occurrences()
            yield lacking._replace(is_proved=False)

    def _with_proof(self, has_more_fields: bool) -> Iterator[Occurrence]:
        """A mistake on a board of ours is the class's, unless it can tell the two boards apart."""
        unaided = {(e.case, e.mistake.kind) for e in self._occurrences if not e.assisted}
        only_aided = [e for e in self._occurrences if (e.case, e.mistake.kind) not in unaided]
        suspects = {each.case.method for each in only_aided if each.is_proved}
        for case, control in self._cases.items():
            if control and case.method in suspects - self._prefer_their_own:
                boards = control.game[control.number - 1].after
                [again] = Referee(self._program).play([control.expected], start=boards)
                if any(each.kind not in NOTES for each in again.mistakes):
                    self._prefer_their_own.add(case.method)
        for each in self._occurrences:
            needs_room = self._pads and each.mistake.kind is Kind.OUT_OF_BOUNDS
            can_tell = has_more_fields or needs_room or each.case.method in self._prefer_their_own
            is_doubtful = can_tell and (each.case, each.mistake.kind) not in unaided
            yield each._replace(is_proved=False) if is_doubtful else each

    def _with_stubs(self, occurrences: list[Occurrence]) -> list[Occurrence]:
        """A method with no work in it fails its cases, even an empty `destroy` that only leaks."""
        index, required = self._program.index, self._program.required
        failing = {each.case.method for each in occurrences if each.mistake.kind not in NOTES}
        stubs = {method for method in failing if index.is_stub(required.as_written(method))}
        return [
            Occurrence(_NOT_WRITTEN, each.case) if each.case.method in stubs else each
            for each in occurrences
        ]


def _is_a_control(judged: JudgedCall) -> bool:
    """Whether the call is flawless, on a board with squares that the class made by itself."""
    is_flawless = judged.outcome and all(each.kind in NOTES for each in judged.mistakes)
    return bool(is_flawless) and not judged.assisted and any(judged.expected.before)
