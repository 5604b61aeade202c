"""Check a class that is running: play the games, score them and explain what went wrong."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tetris.board import Tetris
from tetris.files.styled import counted, joined
from tetris.homework.assignment import Area, Assignment, Pictures
from tetris.homework.judge import classics, games, triage, wording
from tetris.homework.judge.cases import AREA_OF_METHOD, Case, Expected, expectations
from tetris.homework.judge.explainer import Explainer
from tetris.homework.judge.findings import Finding, Report, Severity
from tetris.homework.judge.occurrence import Occurrence
from tetris.homework.judge.referee import JudgedCall, Referee
from tetris.homework.judge.score import Scorecard
from tetris.homework.judge.settings import Settings
from tetris.homework.judge.trust import Trust
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.model.outcome import SourceLine
from tetris.script.calls import Method
from tetris.script.legal import Repertoire

SUBMISSION_SECONDS = 600
_MOST_WARNINGS = 8


def blank_report(title: str, settings: Settings) -> Report:
    """With every area that the assignment has, and no points in any."""
    assignment, card = settings.assignment, Scorecard()
    report = Report(
        title,
        card.credits(assignment.points),
        pieces=settings.pieces + settings.extra_pieces,
        is_partial=settings.pieces != assignment.pieces,
    )
    if assignment.has_extra_credit:
        report.extra_credit = card.extra_credit(assignment.extra_credit, assignment.points)
    if assignment.penalties:
        report.penalties = {}
    return report


def examine(program: Program, settings: Settings, report: Report) -> None:
    """Fill in a blank report. Raises `Unrunnable` if the class turns out not to be a board."""
    _Examination(program, settings, report).run()


def _repertoire(board_class: type[Tetris], methods: frozenset[Method], pieces: str) -> Repertoire:
    return Repertoire(methods, {piece: board_class.SHAPES[piece] for piece in pieces})


@lru_cache(maxsize=12)
def _games(
    pictures: Pictures, methods: frozenset[Method], pieces: str, seed: int | None, count: int
) -> list[list[Expected]]:
    """The set games, or the random ones of a seed. A whole class shares them."""
    board_class = Assignment(pictures=pictures).board_class
    repertoire = _repertoire(board_class, methods, pieces)
    if seed is None:
        drafts = games.set_games(repertoire.shapes)
    else:
        drafts = games.random_games(seed, pieces, count)
    played = (expectations(game, board_class) for game in map(repertoire.legal, drafts) if game)
    return [list(filter(_is_in_the_course, game)) for game in played]


def _is_in_the_course(expected: Expected) -> bool:
    """The course does not say how to print a height over 99, so such a print is not asked for."""
    return expected.call.method != Method.PRINT or max(map(len, expected.before)) <= 99


class _Failure(NamedTuple):
    """A call that is not flawless."""

    judged: JudgedCall
    so_far: list[Expected]  # its game, up to it
    card: Scorecard | None  # None if it is not graded


class _Examination:
    """One check, with a scorecard for the required pieces and one for the extra credit."""

    def __init__(self, program: Program, settings: Settings, report: Report) -> None:
        self._program, self._settings, self._report = program, settings, report
        self._duties, self._referee = program.duties, Referee(program)
        self._trust = Trust(program, self._referee)
        self._doubt = ""  # why some mistakes on boards that were put right do not stand
        self._deadline = time.monotonic() + SUBMISSION_SECONDS
        self._card, self._extra_card = Scorecard(settings.strict), Scorecard(settings.strict)

    def run(self) -> None:
        report, settings = self._report, self._settings
        report.remarks = list(self._program.player.remarks)
        if self._duties.remark:
            report.remarks.append(self._duties.remark)
        report.findings += self._missing_methods()
        report.findings += self._findings(self._explore(), settings.pieces)
        report.findings += self._broken_rules()
        if settings.extra_pieces:
            findings = self._findings(self._explore_extra(), report.pieces)
            report.findings += map(_as_extra_credit, findings)
        report.findings += self._warnings()
        report.sources = self._program.index.used_sources()
        self._score()

    def _score(self) -> None:
        report, assignment = self._report, self._settings.assignment
        report.credits = self._card.credits(assignment.points)
        report.orientations = self._card.orientations() | self._extra_card.orientations()
        if cases := self._card.left_out() + self._extra_card.left_out():
            report.remarks.append(wording.left_out(cases, self._doubt, self._duties))
        if assignment.has_extra_credit:
            most = assignment.extra_credit
            report.extra_credit = self._extra_card.extra_credit(most, assignment.points)
        if assignment.penalties:
            graded = [finding for finding in report.findings if finding.is_graded]
            kinds = {finding.kind for finding in graded}
            kinds |= {each.kind for f in graded for each in f.effects if each.is_graded}
            report.penalties = {k: each for k, each in assignment.penalties.items() if k in kinds}

    def _findings(self, occurrences: list[Occurrence], pieces: str) -> list[Finding]:
        sites = {site for each in occurrences for site in (each.mistake.site, each.mistake.origin)}
        lines = self._program.player.locate_all(sites)
        repertoire = _repertoire(self._settings.assignment.board_class, self._duties.wanted, pieces)
        explainer = Explainer(self._program, self._referee, repertoire, self._settings)
        return explainer.findings(triage.grouped(occurrences, lines.get))

    def _explore(self) -> list[Occurrence]:
        """The grade comes from the set games and those of seed 0. Another seed only adds games."""
        settings, failures = self._settings, []
        for seed in dict.fromkeys([None, 0, settings.seed]):
            card = self._card if seed in (None, 0) else None
            for game, number, judged in self._play(settings.pieces, seed, settings.random_games):
                if judged.mistakes or judged.is_blocked:
                    self._refuse_if_hopeless(judged, game[:number])
                    failures.append(_Failure(judged, game[:number], card))
                elif card:
                    self._record(judged, card)
        return self._standing(failures)

    def _explore_extra(self) -> list[Occurrence]:
        """In games of their own, where only the extra pieces' calls count."""
        settings, count, failures = self._settings, self._settings.random_games // 2, []
        for seed in (None, 0):
            for game, number, judged in self._play(self._report.pieces, seed, count):
                piece, _ = judged.expected.case.orientation or (None, None)
                if not piece or piece not in settings.extra_pieces:
                    continue
                if judged.mistakes or judged.is_blocked:
                    failures.append(_Failure(judged, game[:number], self._extra_card))
                else:
                    self._record(judged, self._extra_card)
        return self._standing(failures)

    def _record(self, judged: JudgedCall, card: Scorecard) -> None:
        """A call of a case that was given up is not made, and says nothing new."""
        if judged.outcome:
            card.record(judged.expected.case, judged.mistakes)
        elif judged.expected.call.method not in self._duties.offered:
            card.record(judged.expected.case, None)

    def _standing(self, failures: list[_Failure]) -> list[Occurrence]:
        """Put the failures on their cards. Gives those that cannot be the checker's doing."""
        doubt = self._trust.doubt_about([each.judged for each in failures if each.judged.assisted])
        occurrences = []
        for judged, so_far, card in failures:
            if judged.is_blocked or (doubt and judged.assisted):
                self._doubt = doubt or "it cannot set this class's fields"
                if card:
                    card.record_doubt(judged.expected.case, judged.mistakes or None)
                continue
            if card:
                self._record(judged, card)
            occurrences += judged.occurrences(so_far, graded=card is not None)
        return occurrences

    def _play(
        self, pieces: str, seed: int | None, count: int
    ) -> Iterator[tuple[list[Expected], int, JudgedCall]]:
        """Each call, with its game and its number there, from 1."""
        pictures = self._settings.assignment.pictures
        for game in _games(pictures, self._duties.wanted, pieces, seed, count):
            if time.monotonic() > self._deadline:
                raise MachineError(f"the check runs past its limit of {SUBMISSION_SECONDS} seconds")
            self._report.games += 1
            if seed is not None:
                self._report.random_games += 1
            for number, judged in enumerate(self._referee.play(game), 1):
                self._trust.watch(judged, game[number - 2] if number > 1 else None)
                yield game, number, judged

    def _refuse_if_hopeless(self, judged: JudgedCall, so_far: list[Expected]) -> None:
        method = judged.expected.case.method
        for mistake in judged.mistakes:
            has_no_fields = mistake.kind is Kind.MISSING_FIELD and method is Method.NEW
            if has_no_fields or mistake.kind is Kind.BORROWED_BOARD:
                where = self._duties.spoken(method)
                refusal = Unrunnable(mistake.kind, f"In {where}, {mistake.detail}.")
                if has_no_fields and (cause := classics.cause_of_missing_fields(self._program)):
                    detail = f"{refusal.detail} {cause.sentence}"
                    refusal = Unrunnable(mistake.kind, detail, cause.source)
                refusal.script = "".join(f"{each.call.statement()}\n" for each in so_far)
                raise refusal

    def _missing_methods(self) -> Iterator[Finding]:
        lacking = self._duties.wanted - self._duties.offered
        if missing := [method for method in AREA_OF_METHOD if method in lacking]:
            names = ", ".join(map(self._duties.spoken, missing))
            areas = frozenset(AREA_OF_METHOD[method] for method in missing)
            detail = f"Not there, or with other parameters: {names}."
            yield Finding(Kind.MISSING_METHOD, detail, areas)

    def _broken_rules(self) -> Iterator[Finding]:
        """The handout allows no containers, and only three fields."""
        if containers := self._program.index.containers():
            detail = f"It uses {joined(list(containers))}; the handout asks for plain arrays."
            yield self._broken_rule(Kind.FORBIDDEN_CONTAINER, detail, containers)
        if members := self._program.index.extra_members():
            names = joined([f"`{name}`" for name in members])
            detail = f"It also has {names}; the handout allows only width, heights and data."
            yield self._broken_rule(Kind.EXTRA_MEMBER, detail, members)

    def _warnings(self) -> Iterator[Finding]:
        """Notes even with --strict, since the code may be right. An error on its line says more."""
        told = {finding.source for finding in self._report.errors}
        by_words = defaultdict(list)
        for words, source in self._program.index.warnings():
            if source not in told:
                by_words[words].append(source)
        for words, (source, *others) in list(by_words.items())[:_MOST_WARNINGS]:
            more = f" It says so of {counted(len(others), 'more line')}." if others else ""
            detail = f"It says: {words.rstrip('.')}.{more} This costs no points."
            kind, areas = Kind.COMPILER_WARNING, frozenset({Area.BASICS})
            yield Finding(kind, detail, areas, Severity.NOTE, source=source)

    def _broken_rule(self, kind: Kind, detail: str, lines: dict[str, SourceLine | None]) -> Finding:
        self._card.record(Case(Method.NEW), [Mistake(kind, detail)])
        areas, first = frozenset({Area.SIZES}), next(iter(lines.values()))
        return Finding(kind, detail, areas, self._settings.severity(kind), source=first)


def _as_extra_credit(finding: Finding) -> Finding:
    detail = f"{finding.detail} It concerns only the extra credit."
    return replace(finding, detail=detail, severity=Severity.NOTE, is_graded=False)
