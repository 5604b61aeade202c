"""Check one submission: build it, play the games, score them and explain what went wrong."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tetris.board import Tetris
from tetris.homework.assignment import Area, Assignment, Pictures
from tetris.homework.intake.downloads import Submission
from tetris.homework.intake.finder import files_of
from tetris.homework.judge import games as sequences
from tetris.homework.judge.cases import AREA_OF_METHOD, Case, Expected, expectations
from tetris.homework.judge.explainer import Explainer
from tetris.homework.judge.findings import Finding, Report, Severity
from tetris.homework.judge.handout_rules import broken_rules
from tetris.homework.judge.occurrence import Occurrence, Symptom
from tetris.homework.judge.referee import JudgedCall, Referee
from tetris.homework.judge.score import Scorecard
from tetris.homework.judge.settings import Settings
from tetris.homework.judge.triage import mistakes
from tetris.homework.runner import process
from tetris.homework.runner.builder import running
from tetris.homework.runner.edition import edition_of
from tetris.homework.runner.files import Files
from tetris.homework.runner.process import MachineError
from tetris.homework.runner.program import Program, Unrunnable
from tetris.memory.model.kinds import Kind
from tetris.script.calls import Method
from tetris.script.legal import Repertoire

SUBMISSION_SECONDS = 600
_ONLY_EXTRA = "It concerns only the extra credit."
_SHRUNK = 12  # findings; any more are shown as they were found


def blank_report(submission: Submission, settings: Settings, problem: str = "") -> Report:
    assignment, card = settings.assignment, Scorecard()
    has_extra = assignment.extra_credit and assignment.extra_credit_pieces
    return Report(
        submission.title,
        card.credits(assignment.points),
        settings.pieces + settings.extra_pieces,
        settings.pieces != assignment.pieces,
        card.extra_credit(assignment.extra_credit, assignment.points) if has_extra else None,
        {} if assignment.penalties else None,
        submission.students,
        submission.late,
        problem=problem,
    )


def examine(submission: Submission, settings: Settings, scratch: Path) -> Report:
    report = blank_report(submission, settings)
    files, used = None, set()
    try:
        with process.scratch(scratch) as folder:
            files = files_of(submission, folder)
            used = {main := files.main(submission.title, settings.assignment.language)}
            with running(files, main, folder) as program:
                used = program.driver.used_files
                _Examination(program, settings, report).run()
    except Unrunnable as error:
        report.findings = [
            Finding(error.kind, error.detail, source=error.source, script=error.script)
        ]
        used |= error.used
    except MachineError as error:
        return blank_report(submission, settings, str(error))
    except OSError as error:
        return blank_report(submission, settings, f"{error.filename or 'a file'}: {error.strerror}")
    if files:
        _list_files(report, files, used)
    return report


def _list_files(report: Report, files: Files, used: set[str]) -> None:
    report.used = [name for name in files.names if name in used]
    # A file that is named by itself may stand among any number that have nothing to do with it.
    others = (
        [name for name in files.source_names if "/" not in name] if files.named else files.names
    )
    report.left_out = [name for name in others if name not in used]


def _repertoire(board_class: type[Tetris], methods: frozenset[str], pieces: str) -> Repertoire:
    return Repertoire(methods, {piece: board_class.SHAPES[piece] for piece in pieces})


@lru_cache(maxsize=12)
def _games(
    pictures: Pictures, methods: frozenset[str], pieces: str, seed: int | None, count: int
) -> list[list[Expected]]:
    """The set games, or the random ones of a seed. A whole class shares them."""
    board_class = Assignment(pictures=pictures).board_class
    repertoire = _repertoire(board_class, methods, pieces)
    drafts = (
        sequences.set_games(repertoire.shapes)
        if seed is None
        else sequences.random_games(seed, pieces, count)
    )
    games = (expectations(game, board_class) for game in map(repertoire.legal, drafts) if game)
    return [list(filter(_is_in_the_course, game)) for game in games]


def _is_in_the_course(expected: Expected) -> bool:
    """Its print stops at heights of 99."""
    return expected.call.method != Method.PRINT or max(map(len, expected.before)) <= 99


class _Examination:
    def __init__(self, program: Program, settings: Settings, report: Report) -> None:
        self._program, self._settings, self._report = program, settings, report
        self._deadline = time.monotonic() + SUBMISSION_SECONDS
        self._board_class = settings.assignment.board_class
        self._edition = edition_of(program, settings.assignment.edition)
        self._referee = Referee(program.driver, self._edition)
        self._card, self._extra_card = Scorecard(settings.strict), Scorecard(settings.strict)

    def run(self) -> None:
        report, settings, program = self._report, self._settings, self._program
        report.remarks = [*program.remarks, *filter(None, [self._edition.remark])]
        report.findings += self._missing_methods()
        report.findings += self._findings(list(self._explore()), settings.pieces)
        report.findings += self._broken_rules()
        if settings.extra_pieces:
            report.findings += [
                replace(
                    each,
                    detail=f"{each.detail} {_ONLY_EXTRA}",
                    severity=Severity.NOTE,
                    is_graded=False,
                )
                for each in self._findings(list(self._explore_extra()), report.pieces)
            ]
        report.sources = program.used_sources()
        self._score()

    def _score(self) -> None:
        report, assignment = self._report, self._settings.assignment
        report.credits = self._card.credits(assignment.points)
        report.orientations = self._card.orientations() | self._extra_card.orientations()
        if report.extra_credit:
            report.extra_credit = self._extra_card.extra_credit(
                assignment.extra_credit, assignment.points
            )
        if assignment.penalties:
            kinds = {finding.kind for finding in report.findings if finding.is_graded}
            report.penalties = {
                k: points for k, points in assignment.penalties.items() if k in kinds
            }

    def _findings(self, occurrences: list[Occurrence], pieces: str) -> Iterator[Finding]:
        lines = self._program.locate_all(occurrence.symptom.site for occurrence in occurrences)
        repertoire = _repertoire(self._board_class, self._edition.wanted, pieces)
        explainer = Explainer(
            self._program, self._edition, self._referee, repertoire, self._settings
        )
        for number, group in enumerate(mistakes(occurrences, lines.__getitem__)):
            yield explainer.finding(group, shrinks=number < _SHRUNK)

    def _explore(self) -> Iterator[Occurrence]:
        """The grade comes from the set games and those of seed 0. Another seed only adds games."""
        settings = self._settings
        for seed in dict.fromkeys([None, 0, settings.seed]):
            graded = not seed
            for game, number, turn in self._turns(settings.pieces, seed, settings.random_games):
                if graded:
                    self._card.record(turn.expected.case, turn.symptoms if turn.outcome else None)
                if turn.symptoms:
                    self._refuse_if_hopeless(turn, game[:number])
                    yield from turn.occurrences(game[:number], graded)

    def _explore_extra(self) -> Iterator[Occurrence]:
        """In games of their own, where only the extra pieces' calls count."""
        settings = self._settings
        for seed in (None, 0):
            for game, number, turn in self._turns(
                self._report.pieces, seed, settings.random_games // 2
            ):
                case = turn.expected.case
                if case.orientation and case.orientation[0] in settings.extra_pieces:
                    self._extra_card.record(case, turn.symptoms if turn.outcome else None)
                    yield from turn.occurrences(game[:number])

    def _turns(
        self, pieces: str, seed: int | None, count: int
    ) -> Iterator[tuple[list[Expected], int, JudgedCall]]:
        pictures = self._settings.assignment.pictures
        for game in _games(pictures, self._edition.wanted, pieces, seed, count):
            if time.monotonic() > self._deadline:
                raise MachineError(f"the check runs past its limit of {SUBMISSION_SECONDS} seconds")
            self._report.games += 1
            self._report.random_games += seed is not None
            for number, turn in enumerate(self._referee.play(game), 1):
                yield game, number, turn

    def _refuse_if_hopeless(self, turn: JudgedCall, so_far: list[Expected]) -> None:
        for symptom in turn.symptoms:
            fieldless = (
                symptom.kind is Kind.MISSING_FIELD and turn.expected.call.method == Method.NEW
            )
            if fieldless or symptom.kind is Kind.BORROWED_BOARD:
                place = self._edition.spoken(turn.expected.call.method)
                refusal = Unrunnable(symptom.kind, f"In {place}, {symptom.detail}.")
                refusal.script = "".join(f"{each.call.statement()}\n" for each in so_far)
                raise refusal

    def _missing_methods(self) -> Iterator[Finding]:
        edition = self._edition
        if missing := [m for m in AREA_OF_METHOD if m in edition.wanted - edition.offered]:
            names = ", ".join(map(edition.spoken, missing))
            areas = frozenset(AREA_OF_METHOD[method] for method in missing)
            yield Finding(
                Kind.MISSING_METHOD, f"Not there, or with other parameters: {names}.", areas
            )

    def _broken_rules(self) -> Iterator[Finding]:
        for kind, detail, source in broken_rules(self._program):
            self._card.record(Case(Method.NEW), [Symptom(kind, detail)])
            yield Finding(
                kind, detail, frozenset({Area.SIZES}), self._settings.severity(kind), source=source
            )
