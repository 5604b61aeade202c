"""Check a class that is running: play the games, score them and explain what went wrong."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tetris.board import Tetris
from tetris.homework.assignment import Assignment, Edition, Pictures
from tetris.homework.deductions import Cap, Minimum, tidy
from tetris.homework.judge.cases import Expected, area_names, expectations
from tetris.homework.judge.evidence import Occurrence
from tetris.homework.judge.explain import common_errors, from_source, grouping, wording
from tetris.homework.judge.explain.explainer import Explainer
from tetris.homework.judge.findings import Finding, Report, Severity
from tetris.homework.judge.play import games
from tetris.homework.judge.play.cap_evidence import Lessons
from tetris.homework.judge.play.referee import JudgedCall, Referee
from tetris.homework.judge.score.areas import Credit, Scorecard
from tetris.homework.judge.score.total import (
    Charge,
    Grader,
    in_order_to_mend,
    with_caps,
    with_extra_credit,
)
from tetris.homework.judge.settings import Settings
from tetris.homework.judge.slips import Slips
from tetris.homework.judge.spare_cells import hidden_overruns, with_hidden_overruns
from tetris.homework.judge.stage import Stage
from tetris.homework.judge.trust import Trust
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Kind
from tetris.script.calls import Method
from tetris.script.legal import Game, Repertoire

SUBMISSION_SECONDS = 600


def blank_report(title: str, settings: Settings) -> Report:
    """With every area that the assignment has, and no points in any."""
    assignment, card = settings.assignment, Scorecard()
    copies = assignment.edition is Edition.DESTRUCTOR
    report = Report(
        title,
        card.credits(assignment.points),
        pieces=settings.pieces + settings.extra_pieces,
        is_partial=settings.pieces != assignment.pieces,
        stage=settings.stage,
        area_names=area_names(settings.methods if copies else ()),
        least_per_method=assignment.penalties_in_points.get(Minimum.PER_METHOD, 0),
    )
    if assignment.has_extra_credit:
        report.extra_credit = card.extra_credit(assignment.extra_credit, assignment.points)
    if assignment.penalties_in_points or assignment.caps_in_points:
        report.penalties = {}
    return report


def examine(program: Program, settings: Settings, report: Report) -> None:
    """Fill in a blank report. Raises `Unrunnable` if the class turns out not to be a board."""
    required = program.required._replace(wanted=program.required.wanted & settings.methods)
    try:
        _Examination(replace(program, required=required), settings, report).run()
    finally:
        report.sources = program.index.used_sources()


def _repertoire(board_class: type[Tetris], methods: frozenset[Method], pieces: str) -> Repertoire:
    return Repertoire(methods, {piece: board_class.SHAPES[piece] for piece in pieces})


@lru_cache(maxsize=12)
def _games(
    pictures: Pictures,
    methods: frozenset[Method],
    pieces: str,
    seed: int | None,
    count: int,
    stacks: bool,
) -> list[list[Expected]]:
    """The set games, or the random ones of a seed. A whole class shares them."""
    board_class = Assignment(pictures=pictures).board_class
    repertoire = _repertoire(board_class, methods, pieces)
    if seed is None:
        drafts = games.set_games(repertoire.shapes)
    else:
        drafts = games.random_games(seed, pieces, count)
    legal = (game for game in map(repertoire.legal, drafts) if game)
    played = (expectations(game if stacks else _one_drop(game), board_class) for game in legal)
    return [list(filter(_is_in_the_course, game)) for game in played]


def _one_drop(game: Game) -> Game:
    """Without any piece but the first, which lands on the floor."""
    drops = [number for number, call in enumerate(game) if call.method == Method.ADD_PIECE]
    return tuple(call for number, call in enumerate(game) if number not in drops[1:])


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
        self._required, self._referee = program.required, Referee(program)
        self._trust = Trust(program, self._referee)
        self._doubt = ""  # why some mistakes on boards that were put right do not stand
        self._deadline = time.monotonic() + SUBMISSION_SECONDS
        self._card, self._extra_card = Scorecard(settings.forgiven), Scorecard(settings.forgiven)
        self._lessons, self._stacks = Lessons(), Stage.STACKING in settings.stages

    def run(self) -> None:
        report, settings, program = self._report, self._settings, self._program
        report.remarks += filter(None, [*program.player.remarks, self._required.remark])
        report.area_names = area_names(self._required.wanted)
        occurrences = self._explore()
        stubs = from_source.stubs(program, occurrences)
        begun = [each for each in occurrences if each.case.method not in stubs]
        charges = self._charges(begun, settings.pieces)
        charges = with_hidden_overruns(charges, self._hidden_overruns(begun), program)
        charges += from_source.unwritten(program, stubs, occurrences, self._card.cases)
        charges += from_source.broken_rules(program, settings)
        for charge in charges:  # some of their occurrences come from no game
            for each in charge.graded:
                self._card.record(each.case, [each.mistake])
        extra = self._extra_credit_findings(stubs) if settings.extra_pieces else []
        report.findings = with_extra_credit(self._score(charges), extra)
        report.findings += from_source.warnings(program, report.errors)
        if any(finding.is_assisted for finding in report.findings):
            report.remarks.append(wording.PUT_RIGHT_MEANS)

    def _score(self, charges: list[Charge]) -> list[Finding]:
        """Fill in the points. Gives the findings, each with its cost."""
        report, assignment = self._report, self._settings.assignment
        report.credits = self._card.credits(assignment.points)
        report.orientations = self._card.orientations() | self._extra_card.orientations()
        if cases := self._card.left_out() + self._extra_card.left_out():
            report.remarks.append(wording.left_out(cases, self._doubt, self._required))
        if assignment.has_extra_credit:
            report.extra_credit = self._extra_credit(self._extra_card)
        caps = list(Cap) if self._stacks else [Cap.NO_BOARD]  # the others need a column to grow
        charges = with_caps(charges, [cap for cap in caps if not self._lessons.lifts(cap)])
        slips = Slips(self._program, self._referee, assignment.board_class)
        grader = Grader(self._card, self._settings, slips.shared)
        if report.penalties is not None:
            extra_credit = report.extra_credit.points if report.extra_credit else 0
            report.penalties = grader.deductions(charges, extra_credit)
        return in_order_to_mend(map(grader.priced, charges))

    def _charges(self, occurrences: list[Occurrence], pieces: str) -> list[Charge]:
        sites = {site for each in occurrences for site in (each.mistake.site, each.mistake.origin)}
        lines = self._program.player.locate_all(sites)
        repertoire = _repertoire(
            self._settings.assignment.board_class, self._required.wanted, pieces
        )
        explainer = Explainer(self._program, self._referee, repertoire, self._settings)
        return explainer.charges(grouping.grouped(occurrences, lines.get))

    def _hidden_overruns(self, occurrences: list[Occurrence]) -> list[Occurrence]:
        is_padded = any(o.mistake.kind is Kind.OVERSIZED_ARRAY and o.graded for o in occurrences)
        # A class that grows into its spare cells has the one mistake, and needs no second.
        if not is_padded or not self._lessons.lifts(Cap.NO_REALLOCATION):
            return []
        cases = {case for case, marks in self._card.cases.items() if marks.right}
        cases -= {each.case for each in occurrences if each.mistake.kind is Kind.OUT_OF_BOUNDS}
        pieces, count = self._settings.pieces, self._settings.random_games
        played = [game for seed in (None, 0) for game in self._games(pieces, seed, count)]
        return list(hidden_overruns(played, cases, self._program, self._referee))

    def _extra_credit(self, card: Scorecard) -> Credit:
        assignment = self._settings.assignment
        return card.extra_credit(assignment.extra_credit, assignment.points)

    def _extra_credit_findings(self, stubs: set[Method]) -> list[Finding]:
        """They are notes, and their costs are of the extra credit."""
        occurrences = [each for each in self._explore_extra() if each.case.method not in stubs]
        findings = []
        for finding, group, _ in self._charges(occurrences, self._report.pieces):
            credit = self._extra_credit(self._extra_card.with_only(group))
            cost = tidy(credit.most - credit.points)
            findings.append(replace(finding, severity=Severity.NOTE, is_graded=False, cost=cost))
        return findings

    def _explore(self) -> list[Occurrence]:
        """The grade comes from the set games and those of seed 0. Another seed only adds games."""
        settings, failures = self._settings, []
        for seed in dict.fromkeys([None, 0, settings.seed]):
            card = self._card if seed in (None, 0) else None
            for game, number, judged in self._play(settings.pieces, seed, settings.random_games):
                if card:
                    self._lessons.watch(judged)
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
        elif judged.expected.call.method not in self._required.offered:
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

    def _games(self, pieces: str, seed: int | None, count: int) -> list[list[Expected]]:
        pictures, stacks = self._settings.assignment.pictures, self._stacks
        return _games(pictures, self._required.wanted, pieces, seed, count, stacks)

    def _play(
        self, pieces: str, seed: int | None, count: int
    ) -> Iterator[tuple[list[Expected], int, JudgedCall]]:
        """Each call, with its game and its number there, from 1."""
        for game in self._games(pieces, seed, count):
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
            # A field that only the constructor forgets can be put in, like any board of ours.
            is_unset = mistake.kind is Kind.MISSING_FIELD and method is Method.NEW
            has_no_fields = is_unset and self._program.index.lacks_a_field()
            if has_no_fields or mistake.kind is Kind.BORROWED_BOARD:
                where = self._required.spoken(method)
                refusal = Unrunnable(mistake.kind, f"In {where}, {mistake.detail}.")
                if has_no_fields and (
                    cause := common_errors.cause_of_missing_fields(self._program)
                ):
                    detail = f"{refusal.detail} {cause.sentence}"
                    refusal = Unrunnable(mistake.kind, detail, cause.source)
                refusal.script = "".join(f"{each.call.statement()}\n" for each in so_far)
                raise refusal
