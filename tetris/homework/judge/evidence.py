"""What the games show of a class, as plain values, and which kinds of mistake count for what."""

from typing import NamedTuple

from tetris.homework.deductions import Cap
from tetris.homework.judge.cases import Case
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.model.outcome import SourceLine
from tetris.script.legal import Game

# A note costs nothing, unless `Settings` makes it an error. Any other kind is an error.
NOTES = frozenset(
    {
        Kind.EMPTY_ARRAY,
        Kind.STALE_POINTER,
        Kind.RECOPIED,
        Kind.SPARE_CAPACITY,
        Kind.RESIZED_IN_PLACE,
        Kind.FORBIDDEN_CONTAINER,
        Kind.EXTRA_MEMBER,
        Kind.COMPILER_WARNING,  # nothing makes this one an error
    }
)
# A note that counts as an error is charged to the exact sizes.
ABOUT_SIZES = NOTES | {Kind.OVERSIZED_ARRAY, Kind.UNDERSIZED_ARRAY}
ABOUT_SAFETY = frozenset(
    {
        Kind.UNINITIALISED,
        Kind.LEAK,
        Kind.DOUBLE_FREE,
        Kind.OUT_OF_BOUNDS,
        Kind.USE_AFTER_FREE,
        Kind.BAD_FREE,
        Kind.MISSING_RETURN,
    }
)
ABOUT_RESULTS = frozenset({Kind.WRONG_RESULT, Kind.WRONG_PRINT})
SLOW = frozenset({Kind.HANG, Kind.MEMORY_LIMIT})  # each runs into a limit before it shows


class Occurrence(NamedTuple):
    """A mistake in the last of `calls`. One that the source shows has no calls."""

    mistake: Mistake
    case: Case
    calls: Game = ()
    assisted: frozenset[int] = frozenset()  # calls whose right result was put into the fields
    graded: bool = True  # it is not from a game that --seed added
    prepared_by: Case | None = None  # an earlier call left the pointer unset, and pays for it
    is_proved: bool = True  # if not, the class did not get here by itself, and it may be our doing
    line: SourceLine | None = None  # of a slip, where the driver saw it made
    game: int = 0  # its number among those that were played
    witness: "Occurrence | None" = None  # a call that fails in the same way in a fresh process
    needs_other_boards: bool = False  # for a witness: its calls begin with earlier games

    @property
    def needs_witness(self) -> bool:
        return self.is_proved and bool(self.calls)


class Evidence(NamedTuple):
    """All that the score may depend on."""

    cases: tuple[Case, ...] = ()  # those that the games ask for
    occurrences: tuple[Occurrence, ...] = ()
    lifted: frozenset[Cap] = frozenset()  # the caps whose lessons the class has shown
