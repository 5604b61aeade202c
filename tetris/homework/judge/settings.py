"""What a check is asked to do."""

from dataclasses import replace
from fractions import Fraction
from math import floor
from typing import NamedTuple

from tetris.errors import FormatError, quoted
from tetris.homework.assignment import Area, Assignment, Edition, Language
from tetris.homework.deductions import Amount, Cap, tidy
from tetris.homework.judge.cases import AREA_OF_METHOD
from tetris.homework.judge.evidence import NOTES
from tetris.homework.judge.findings import Severity
from tetris.homework.stage import Stage, stages_of
from tetris.memory.model.mistake import Kind
from tetris.script.calls import Method


class Settings(NamedTuple):
    """The assignment, and the options of this run."""

    assignment: Assignment
    seed: int
    pieces: str  # the required ones that are played
    extra_pieces: str
    strict: bool
    steps: int  # to a point. A small total is rounded finely, so that a step is at most 1% of it
    stage: int | None = None  # the last that is checked; None for the whole homework

    @property
    def forgiven(self) -> frozenset[Kind]:
        """The kinds of mistake that fail no case."""
        if self.strict:
            return frozenset()
        if Cap.NO_REALLOCATION in self.assignment.caps_in_points:
            return NOTES - {Kind.RESIZED_IN_PLACE}
        return NOTES

    def severity(self, kind: Kind) -> Severity:
        is_note = kind in self.forgiven and kind not in self.assignment.penalties_in_points
        return Severity.NOTE if is_note else Severity.ERROR

    @property
    def stages(self) -> list[Stage]:
        """Those that are checked."""
        return stages_of(self.assignment)[: self.stage]

    @property
    def stacks(self) -> bool:
        """Whether pieces land on one another yet."""
        return Stage.STACKING in self.stages

    @property
    def caps(self) -> dict[Cap, float]:
        """Those that apply yet. Two of them need a column that grows."""
        caps = self.assignment.caps_in_points.items()
        return {cap: most for cap, most in caps if self.stacks or cap is Cap.NO_BOARD}

    def rounded_down(self, points: Fraction | float) -> float:
        return tidy(floor(points * self.steps) / self.steps)

    @property
    def methods(self) -> frozenset[Method]:
        """Those that may be called."""
        if self.stage is None:
            return frozenset(Method)
        return frozenset(method for stage in self.stages for method in stage.new_methods)


def settings_from(
    seed: int = 0,
    pieces: str | None = None,
    strict: bool = False,
    assignment: Assignment | None = None,
    stage: int | None = None,
) -> Settings:
    assignment = assignment or Assignment()
    required, extra = _chosen_pieces(pieces, assignment)
    steps = 1 if assignment.total >= 100 else 10 if assignment.total >= 10 else 100
    settings = Settings(assignment, seed, required, extra, strict, steps)
    last = len(stages_of(assignment))
    if stage is None or stage == last:
        return settings
    if not 1 <= stage <= last:
        hint = "" if assignment.edition else "; if your handout has more, give its --assignment"
        raise FormatError(f"--stage takes a number from 1 to {last}, not {stage}{hint}")
    settings = settings._replace(stage=stage, extra_pieces="")
    return settings._replace(assignment=_first_stages(settings))


def _chosen_pieces(pieces: str | None, assignment: Assignment) -> tuple[str, str]:
    """The required ones, and those for extra credit."""
    known = assignment.pieces + assignment.extra_credit_pieces
    letters = set(known if pieces is None else str(pieces).upper()) - set(", ")
    required, extra = (
        "".join(piece for piece in listed if piece in letters)
        for listed in (assignment.pieces, assignment.extra_credit_pieces)
    )
    if not required or not letters <= set(known):
        hint = ""
        if extra and not required:
            hint = "; one at least must be a required piece"
        elif "0" in letters:
            hint = "; for the square, use the letter O"
        raise FormatError(f"--pieces takes letters from {known}, not {quoted(pieces)}{hint}")
    return required, extra


def _first_stages(settings: Settings) -> Assignment:
    """With only the areas that the stages reach. A penalty keeps its size, a cap its share."""
    whole = settings.assignment
    areas = {area for method, area in AREA_OF_METHOD.items() if method in settings.methods}
    only_copies = (whole.language, whole.edition) == (Language.PYTHON, Edition.DESTRUCTOR)
    if only_copies and Stage.COPYING not in settings.stages:  # Python has no destructor to write
        areas.remove(Area.LIFETIME)
    areas |= {Area.SIZES, Area.SAFETY}
    caps, penalties = whole.caps_in_points, whole.penalties_in_points
    points = {area: most for area, most in whole.points.items() if area in areas}
    share = Fraction(str(sum(points.values()))) / Fraction(str(whole.total))
    return replace(
        whole,
        points=points,
        extra_credit=0,
        caps={cap: Amount(settings.rounded_down(most * share)) for cap, most in caps.items()},
        penalties={key: Amount(lost, is_on_at_0=not lost) for key, lost in penalties.items()},
    )
