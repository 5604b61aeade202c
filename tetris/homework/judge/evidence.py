"""A mistake with the game that shows it, and which kinds of mistake count for what."""

from typing import NamedTuple

from tetris.homework.judge.cases import Case
from tetris.memory.model.mistake import Kind, Mistake
from tetris.script.calls import Method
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
SLOW = frozenset({Kind.HANG, Kind.MEMORY_LIMIT})  # each takes seconds to show


def only_miscounts(mistake: Mistake, case: Case) -> bool:
    """The right rows go, and the wrong number is returned. That alone does not lose the case."""
    is_the_result = Kind.WRONG_RESULT in (mistake.kind, mistake.beside)
    return mistake.spoils and is_the_result and case.method is Method.REMOVE_FULL_ROWS


class Occurrence(NamedTuple):
    """A mistake in the last of `calls`."""

    mistake: Mistake
    case: Case
    calls: Game
    assisted: frozenset[int] = frozenset()  # calls whose right result was put into the fields
    graded: bool = True  # it is not from a game that --seed added
