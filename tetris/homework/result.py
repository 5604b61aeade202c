"""The result of checking one submission: whose it is, its score and its findings."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from tetris.files.styled import joined
from tetris.homework.assignment import Area
from tetris.homework.deductions import Adjustment, Deduction, tidy
from tetris.homework.intake.submission import Student
from tetris.homework.judge.cases import Orientation
from tetris.homework.judge.findings import Finding, Severity
from tetris.homework.judge.score.areas import Credit, Standing
from tetris.memory.model.mistake import Kind
from tetris.script.calls import Method


def area_names(methods: Collection[Method]) -> dict[Area, str]:
    """For an edition that asks for these methods."""
    asked = [each for each in (Method.CLEAR, Method.COPY, Method.DESTROY) if each in methods]
    return {area: str(area) for area in Area} | {Area.LIFETIME: joined(asked) or Method.DESTROY}


class Result(StrEnum):
    """How a check ends. The values are what the gradebook says."""

    PASSED = "passed"
    FAILED = "failed"
    NOTHING_TO_CHECK = "nothing to check"
    NO_GRADE = "no grade"
    BY_HAND = "graded by hand"

    @property
    def spoken(self) -> str:
        """For a person. A class with 99 points has not failed."""
        return "with errors" if self is Result.FAILED else self


@dataclass
class Report:
    """All that a check found. If the machine allowed no grade, `problem` says why."""

    path: str
    credits: Mapping[Area, Credit]
    pieces: str  # all that were played
    is_partial: bool = False  # --pieces leaves out some that are required
    stage: int | None = None  # the last that was checked, if not all were
    area_names: Mapping[Area, str] = field(default_factory=dict)  # in this edition
    extra_credit: Credit | None = None
    penalties: Mapping[Deduction, float] | None = None  # None if the assignment has none, nor caps
    least_per_area: float = 0  # that the errors in an area's methods cost
    students: tuple[Student, ...] = ()
    late: bool = False
    adjustments: Sequence[Adjustment] | None = None  # None if the run has no file of them
    findings: list[Finding] = field(default_factory=list)
    orientations: Mapping[Orientation, Standing] = field(default_factory=dict)
    setup: list[str] = field(default_factory=list)  # its compiler and its edition
    remarks: list[str] = field(default_factory=list)  # what was unusual in how it was checked
    used: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    sources: Mapping[str, list[str]] = field(default_factory=dict, repr=False)
    random_games: int = 0
    problem: str = ""
    is_by_hand: bool = False  # the check gave no score, and the instructor has set one

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity is Severity.ERROR]

    @property
    def was_played(self) -> bool:
        return any(credit.cases for credit in self.credits.values())

    @property
    def passed(self) -> bool:
        return not self.errors and not self.problem and not self.is_by_hand

    @property
    def result(self) -> Result:
        if self.problem:
            return Result.NO_GRADE
        if self.is_by_hand:
            return Result.BY_HAND
        if any(finding.kind is Kind.NO_SUBMISSION for finding in self.findings):
            return Result.NOTHING_TO_CHECK
        return Result.PASSED if self.passed else Result.FAILED

    @property
    def is_graded(self) -> bool:
        return self.result in (Result.PASSED, Result.FAILED)

    @property
    def checked_score(self) -> float:
        """Before the instructor's adjustments."""
        earned = sum(each.points for each in (*self.credits.values(), self.extra_credit) if each)
        lost = sum((self.penalties or {}).values())
        return max(0, tidy(earned - lost))

    @property
    def adjustment(self) -> float:
        return tidy(sum(each.points for each in self.adjustments or ()))

    @property
    def score(self) -> float | None:
        return None if self.problem else max(0, tidy(self.checked_score + self.adjustment))

    @property
    def max_score(self) -> float:
        return round(sum(credit.most for credit in self.credits.values()), 6)
