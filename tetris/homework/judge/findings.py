"""A finding: one cause of mistakes, as a report tells it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple

from tetris.homework.assignment import Area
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
    Kind.UNDERSIZED_ARRAY: "An array is missing or too small",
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

    @property
    def message(self) -> str:
        return f"{TITLES[self.kind]}. {self.detail}"


@dataclass(frozen=True)
class Finding:
    """One cause of mistakes, as the report tells it."""

    kind: Kind
    detail: str
    areas: frozenset[Area] = frozenset(Area)  # in which it costs points
    method_areas: frozenset[Area] = frozenset()  # those of its methods, whatever it costs there
    severity: Severity = Severity.ERROR
    script: str = ""
    source: SourceLine | None = None
    prints: tuple[str, str] | None = None
    replay: Replay | None = field(default=None, repr=False, compare=False)
    span: range | None = None  # the lines to look in, where the one line is not certain
    marks_a_line: bool = True  # if not, `source` only begins the span
    effects: tuple[Effect, ...] = ()
    methods: tuple[str, ...] = ()  # in which it shows, as a report names them; its example's first
    cost: float = 0  # the points of the cases that show it; for a note, of the extra credit
    urgency: Urgency = field(default=Urgency.ORDINARY, repr=False)
    is_assisted: bool = field(default=False, repr=False)  # its script has a call that is put right

    @property
    def shows_source(self) -> bool:
        """An empty method has nothing to show."""
        return self.source is not None and self.kind is not Kind.MISSING_METHOD

    @property
    def message(self) -> str:
        return f"{TITLES[self.kind]}. {self.detail}"
