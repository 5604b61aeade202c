"""Check a class that is running: play the games, score the evidence, and then explain it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from tetris.homework.judge.cases import Case, Orientation
from tetris.homework.judge.evidence import Evidence, Occurrence
from tetris.homework.judge.findings import Finding
from tetris.homework.judge.play.games import games
from tetris.homework.judge.play.gathering import evidence_of
from tetris.homework.judge.score.areas import Credit, Scorecard, Standing
from tetris.homework.judge.score.total import Score, score
from tetris.homework.judge.settings import Settings
from tetris.homework.runner.errors import Unrunnable
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Kind, Mistake
from tetris.script.calls import Method


class Verdict(NamedTuple):
    """What the judge says of a class."""

    score: Score
    extra_credit: Credit
    orientations: Mapping[Orientation, Standing]
    findings: list[Finding]
    remarks: list[str]


def examine(program: Program, settings: Settings) -> Verdict:
    """Raises `Unrunnable` if the class turns out not to be a board."""
    required = program.required._replace(wanted=program.required.wanted & settings.methods)
    program = replace(program, required=required)
    evidence, extra, ungraded = _play(program, settings)

    extra_card = Scorecard(extra, settings)
    extra_credit = extra_card.extra_credit(settings.assignment.extra_credit)
    orientations = Scorecard(evidence, settings).orientations() | extra_card.orientations()
    scored = score(evidence, settings, extra_credit.points), extra_credit, orientations

    if not (evidence.occurrences or extra.occurrences or ungraded or program.index.warnings()):
        return Verdict(*scored, [], [])
    from tetris.homework.judge.explain.explainer import explain  # late: a flawless class is quicker

    return Verdict(*scored, *explain(evidence, extra, ungraded, program, settings))


def _play(program: Program, settings: Settings) -> tuple[Evidence, Evidence, list[Occurrence]]:
    """The evidence for the grade and for the extra credit, and what --seed adds to neither."""

    def gathered(pieces: str, seed: int = 0, counts: Callable[[Case], bool] = bool) -> Evidence:
        pictures, methods = settings.assignment.pictures, program.required.wanted
        played = games(pictures, methods, pieces, stacks=settings.stacks, seed=seed)
        return evidence_of(program, played, settings.assignment.board_class, counts)

    def is_extra(case: Case) -> bool:
        return case.orientation is not None and case.orientation[0] in settings.extra_pieces

    evidence = gathered(settings.pieces)
    _require_a_board(evidence, program)
    evidence = evidence._replace(occurrences=(*evidence.occurrences, *_broken_rules(program)))
    extra = more = Evidence()
    if settings.extra_pieces:
        extra = gathered(settings.pieces + settings.extra_pieces, counts=is_extra)
    if settings.seed:
        more = gathered(settings.pieces, settings.seed)
    return evidence, extra, [each._replace(graded=False) for each in more.occurrences]


def _require_a_board(evidence: Evidence, program: Program) -> None:
    """A field that only the constructor forgets can be put in. One that no method uses cannot."""
    for mistake, case, calls, *_ in evidence.occurrences:
        has_no_board = case.method is Method.NEW and mistake.spoils
        is_borrowed = mistake.kind is Kind.BORROWED_BOARD
        if is_borrowed or (has_no_board and (fields := program.index.unused_fields())):
            from tetris.homework.judge.explain.common_errors import cause_of_missing_fields

            detail = f"In {program.required.spoken(case.method)}, {mistake.detail}."
            refusal = Unrunnable(mistake.kind, detail)
            if not is_borrowed:
                cause = cause_of_missing_fields(program)
                if mistake.kind is not Kind.MISSING_FIELD:
                    detail = f"No method uses `self.{fields[0]}`."
                detail = f"{detail} {cause.sentence}".strip()
                refusal = Unrunnable(Kind.MISSING_FIELD, detail, cause.source)
            refusal.script = "".join(f"{call.statement()}\n" for call in calls)
            raise refusal


def _broken_rules(program: Program) -> list[Occurrence]:
    """The handout's own. With --strict each must fail some case, and every class has this one."""
    broken = {
        Kind.FORBIDDEN_CONTAINER: program.index.containers(),
        Kind.EXTRA_MEMBER: program.index.extra_members(),
    }
    return [Occurrence(Mistake(kind, ""), Case(Method.NEW)) for kind in broken if broken[kind]]
