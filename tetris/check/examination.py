"""Check one submission: build it, play the games, score them and explain what went wrong."""

import time
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from tetris.calls import NEW
from tetris.check import sequences
from tetris.check.cases import AREA_OF_METHOD, Area, Case, Expected, expectations
from tetris.check.explainer import Explainer
from tetris.check.findings import Finding, Report
from tetris.check.handout_rules import broken_rules
from tetris.check.referee import Referee, Turn
from tetris.check.score import Scorecard
from tetris.check.sequences import Repertoire
from tetris.check.settings import Settings
from tetris.check.symptoms import Sighting, Symptom
from tetris.check.triage import mistakes
from tetris.heap.kinds import Kind
from tetris.pieces import SHAPES
from tetris.submission import process
from tetris.submission.builder import running
from tetris.submission.edition import edition_of
from tetris.submission.files import Files
from tetris.submission.finder import Submission, files_of
from tetris.submission.process import MachineError
from tetris.submission.program import Program, Unrunnable

SUBMISSION_SECONDS = 600
_SHRUNK = 12  # findings; any more are shown as they were found


def blank_report(title: str, settings: Settings, problem: str = "") -> Report:
    return Report(title, Scorecard().credits(), settings.pieces, problem=problem)


def examine(submission: Submission, settings: Settings, scratch: Path) -> Report:
    report = blank_report(submission.title, settings)
    files, used = None, set()
    try:
        with process.scratch(scratch) as folder:
            files = files_of(submission, folder)
            used = {main := files.main(submission.title)}
            with running(files, main, folder) as program:
                used = program.driver.used_files
                _Examination(program, settings, report).run()
    except Unrunnable as error:
        report.findings = [
            Finding(error.kind, error.detail, source=error.source, script=error.script)
        ]
        used |= error.used
    except MachineError as error:
        return blank_report(submission.title, settings, str(error))
    except OSError as error:
        return blank_report(
            submission.title, settings, f"{error.filename or 'a file'}: {error.strerror}"
        )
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


def _repertoire(methods: frozenset[str], pieces: str) -> Repertoire:
    return Repertoire(methods, {piece: SHAPES[piece] for piece in pieces})


@lru_cache(maxsize=8)
def _games(
    methods: frozenset[str], pieces: str, seed: int | None, count: int
) -> list[list[Expected]]:
    """The set games, or the random ones of a seed. A whole class shares them."""
    repertoire = _repertoire(methods, pieces)
    drafts = (
        sequences.set_games(repertoire.shapes)
        if seed is None
        else sequences.random_games(seed, pieces, count)
    )
    return [list(expectations(game)) for game in map(repertoire.legal, drafts) if game]


class _Examination:
    def __init__(self, program: Program, settings: Settings, report: Report) -> None:
        self._program, self._settings, self._report = program, settings, report
        self._deadline = time.monotonic() + SUBMISSION_SECONDS
        self._edition = edition_of(program)
        self._referee = Referee(program.driver, self._edition)
        self._card = Scorecard(settings.strict)

    def run(self) -> None:
        report, program = self._report, self._program
        report.remarks = [*program.remarks, *filter(None, [self._edition.remark])]
        sightings = list(self._explore())
        report.sources = program.used_sources()
        lines = program.locate_all(sighting.symptom.site for sighting in sightings)
        report.findings += self._missing_methods()
        repertoire = _repertoire(self._edition.wanted, self._settings.pieces)
        explainer = Explainer(program, self._edition, self._referee, repertoire, self._settings)
        for number, group in enumerate(mistakes(sightings, lines.__getitem__)):
            report.findings.append(explainer.finding(group, shrinks=number < _SHRUNK))
        report.findings += self._broken_rules()
        report.credits, report.orientations = self._card.credits(), self._card.orientations()

    def _explore(self) -> Iterator[Sighting]:
        """The grade comes from the set games and those of seed 0. Another seed only adds games."""
        settings, report = self._settings, self._report
        for seed in dict.fromkeys([None, 0, settings.seed]):
            graded = not seed
            for game in _games(self._edition.wanted, settings.pieces, seed, settings.random_games):
                report.games += 1
                report.random_games += seed is not None
                for number, turn in enumerate(self._play(game)):
                    if graded:
                        self._card.record(
                            turn.expected.case, turn.symptoms if turn.outcome else None
                        )
                    if turn.symptoms:
                        self._refuse_if_hopeless(turn, game[: number + 1])
                        yield from turn.sightings(game[: number + 1], graded)

    def _refuse_if_hopeless(self, turn: Turn, so_far: list[Expected]) -> None:
        for symptom in turn.symptoms:
            fieldless = symptom.kind is Kind.MISSING_FIELD and turn.expected.call.method == NEW
            if fieldless or symptom.kind is Kind.BORROWED_BOARD:
                place = self._edition.spoken(turn.expected.call.method)
                refusal = Unrunnable(symptom.kind, f"In {place}, {symptom.detail}.")
                refusal.script = "".join(f"{each.call.statement()}\n" for each in so_far)
                raise refusal

    def _play(self, game: list[Expected]) -> Iterator[Turn]:
        if time.monotonic() > self._deadline:
            raise MachineError(f"the check runs past its limit of {SUBMISSION_SECONDS} seconds")
        return self._referee.play(game)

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
            self._card.record(Case(NEW), [Symptom(kind, detail)])
            yield Finding(
                kind, detail, frozenset({Area.SIZES}), self._settings.severity(kind), source=source
            )
