"""What the checker reports of a submission."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple

from tetris.homework.assignment import Area
from tetris.homework.deductions import Adjustment, Deduction, tidy
from tetris.homework.intake.submission import Student
from tetris.homework.judge.cases import Orientation
from tetris.homework.judge.score.areas import Credit, Standing
from tetris.memory.model.mistake import Kind
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.recording import TracedCall

TITLES = {
    Kind.NO_SUBMISSION: "Nothing to check",
    Kind.COMPILE_ERROR: "The code does not compile",
    Kind.BORROWED_BOARD: "The class is the library's own",
    Kind.MISSING_METHOD: "Methods are not written yet",
    Kind.MISSING_FIELD: "A field is missing",
    Kind.WRONG_SHAPE: "A piece has the wrong shape, letter or column",
    Kind.OVERWRITES_SQUARE: "A piece overwrites a square",
    Kind.LANDS_TOO_LOW: "A piece lands too low",
    Kind.LANDS_TOO_HIGH: "A piece lands too high",
    Kind.WRONG_SQUARES: "Squares are lost or misplaced",
    Kind.WRONG_ROWS: "The wrong rows are removed",
    Kind.AIR_ON_TOP: "Air is left on top of a column",
    Kind.WRONG_WIDTH: "The width is wrong",
    Kind.WRONG_RESULT: "A method returns the wrong value",
    Kind.WRONG_PRINT: "The print is wrong",
    Kind.SHARED_ARRAY: "An array is shared, so a change to one place shows in another",
    Kind.OVERSIZED_ARRAY: "An array is larger than its height or width",
    Kind.UNDERSIZED_ARRAY: "An array is smaller than its height or width",
    Kind.UNINITIALISED: "A value is left uninitialised",
    Kind.LEAK: "Memory leak: an array is never freed",
    Kind.DOUBLE_FREE: "Double free: an array is freed twice",
    Kind.OUT_OF_BOUNDS: "Out-of-bounds access",
    Kind.USE_AFTER_FREE: "An array is used after it is freed",
    Kind.BAD_FREE: "Memory is freed in the wrong way",
    Kind.MISSING_RETURN: "A function ends without a return",
    Kind.CRASH: "Crash",
    Kind.HANG: "Hang: a call never returns",
    Kind.MEMORY_LIMIT: "It runs out of memory",
    Kind.EMPTY_ARRAY: "A zero-length array stands for null",
    Kind.STALE_POINTER: "An empty column's pointer is not null",
    Kind.RECOPIED: "A column that did not change is copied",
    Kind.SPARE_CAPACITY: "Python keeps spare room in an array",
    Kind.RESIZED_IN_PLACE: "An array is resized in place, not reallocated",
    Kind.FORBIDDEN_CONTAINER: "A standard container is used",
    Kind.EXTRA_MEMBER: "The class has more than its three fields",
    Kind.COMPILER_WARNING: "The compiler warns of a likely mistake",
}


class Severity(StrEnum):
    """A submission with only notes still passes."""

    ERROR = "error"
    NOTE = "note"


class Urgency(IntEnum):
    """Why a finding should be mended before another. The lowest comes first."""

    OTHERS_STAND_ON_IT = 1  # the constructor, or a query that other methods call
    CAPS_THE_SCORE = 2
    STOPS_THE_PROGRAM = 3  # or damages memory, so that anything may follow
    ORDINARY = 4
    SHOWS_ONLY_WITH_HELP = 5  # the student's own run cannot get that far yet
    NOT_BEGUN = 6


class Replay(NamedTuple):
    """The end of a finding's script, line by line."""

    calls: Mapping[int, TracedCall]  # by their lines in the script
    frame: int | None  # of the last call, where it goes wrong


class Effect(NamedTuple):
    """Another way in which a finding's cause seems to show."""

    kind: Kind
    detail: str
    source: SourceLine | None
    is_graded: bool

    @property
    def message(self) -> str:
        return f"{TITLES[self.kind]}. {self.detail}"


@dataclass(frozen=True)
class Finding:
    """One cause of mistakes, as the report tells it."""

    kind: Kind
    detail: str
    areas: frozenset[Area] = frozenset(Area)
    severity: Severity = Severity.ERROR
    script: str = ""
    source: SourceLine | None = None
    prints: tuple[str, str] | None = None
    replay: Replay | None = field(default=None, repr=False, compare=False)
    is_graded: bool = field(default=True, repr=False)
    effects: tuple[Effect, ...] = ()
    methods: tuple[str, ...] = ()  # in which it shows, as a report names them; its example's first
    cost: float = 0  # the points that it would lose alone; for a note, of the extra credit
    urgency: Urgency = field(default=Urgency.ORDINARY, repr=False)
    is_assisted: bool = field(default=False, repr=False)  # its script has a call that is put right

    @property
    def shows_source(self) -> bool:
        """An empty method has nothing to show."""
        return self.kind is not Kind.MISSING_METHOD

    @property
    def message(self) -> str:
        return f"{TITLES[self.kind]}. {self.detail}"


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
    least_per_method: float = 0  # that the assignment takes for any error
    students: tuple[Student, ...] = ()
    late: bool = False
    adjustments: Sequence[Adjustment] | None = None  # None if the run has no file of them
    findings: list[Finding] = field(default_factory=list)
    orientations: Mapping[Orientation, Standing] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # how it was checked
    used: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    sources: Mapping[str, list[str]] = field(default_factory=dict, repr=False)
    games: int = 0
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
