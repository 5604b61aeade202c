"""One thing that is wrong, whether a player, a rule of the layout or the judge found it."""

from enum import Enum, StrEnum
from typing import NamedTuple

from tetris.memory.model.snapshot import Array, Label, Site


class Kind(StrEnum):
    """The values are what reports and JSON call them, and their order breaks ties in a report."""

    NO_SUBMISSION = "no-submission"
    COMPILE_ERROR = "compile-error"
    BORROWED_BOARD = "borrowed-board"
    MISSING_METHOD = "missing-method"
    MISSING_FIELD = "missing-field"

    WRONG_SHAPE = "wrong-shape"
    OVERWRITES_SQUARE = "overwrites-square"
    LANDS_TOO_LOW = "lands-too-low"
    LANDS_TOO_HIGH = "lands-too-high"
    WRONG_SQUARES = "wrong-squares"
    WRONG_ROWS = "wrong-rows"
    AIR_ON_TOP = "air-on-top"
    WRONG_WIDTH = "wrong-width"
    WRONG_RESULT = "wrong-result"
    WRONG_PRINT = "wrong-print"

    SHARED_ARRAY = "shared-array"
    OVERSIZED_ARRAY = "oversized-array"
    UNDERSIZED_ARRAY = "undersized-array"
    UNINITIALISED = "uninitialised"
    LEAK = "leak"
    DOUBLE_FREE = "double-free"
    OUT_OF_BOUNDS = "out-of-bounds"
    USE_AFTER_FREE = "use-after-free"
    BAD_FREE = "bad-free"
    MISSING_RETURN = "missing-return"
    CRASH = "crash"
    HANG = "hang"
    MEMORY_LIMIT = "memory-limit"

    EMPTY_ARRAY = "empty-array"
    STALE_POINTER = "stale-pointer"
    RECOPIED = "recopied"
    RESIZED_IN_PLACE = "resized-in-place"
    SPARE_CAPACITY = "spare-capacity"
    FORBIDDEN_CONTAINER = "forbidden-container"
    EXTRA_MEMBER = "extra-member"
    COMPILER_WARNING = "compiler-warning"


class Cause(StrEnum):
    """What the code was doing when it was caught. The values are the drivers' words."""

    # The call goes on after these.
    STRAY_READ = "read"
    STRAY_WRITE = "write"
    WRONG_FREE = "free"
    UNSET_VALUE = "unset value"
    NO_RETURN = "no return"

    NULL_POINTER = "null"
    UNSET_POINTER = "unset"
    FIXED_ARRAY = "fixed"  # an index outside a local or global array
    ARRAY_SIZE = "size"  # a negative or huge one
    DIVISION_BY_ZERO = "zero"
    STACK_OVERFLOW = "stack"
    SIGNAL = "signal"
    ABORT = "abort"
    EXIT = "exit"
    EXCEPTION = "exception"
    NOT_IMPLEMENTED = "not implemented"
    LARGE_FILE = "file"
    LIMIT = "limit"  # on time or memory
    STEPS = "steps"  # the limit on them
    REFUSAL = "refusal"  # the driver cannot work with the class


class Variety(Enum):
    """Tells apart mistakes of one kind."""

    PLAIN = "plain"
    NOTHING_DONE = "nothing done"
    WRONG_LETTER = "wrong letter"
    TURNED = "turned"  # the piece has the shape of another of its rotations
    WRONG_ROW = "wrong row"  # the piece is whole, and too high or too low
    TOO_SHORT = "too short"  # the array that is overrun is shorter than its column
    NOT_FROM_NEW = "not from new[]"  # and freed with delete[], as the course frees
    STALE = "stale"  # it goes through a pointer that an earlier call left unset or dangling


class Spot(NamedTuple):
    """The part of a board that is wrong."""

    label: Label | None  # None is the width
    row: int | None = None  # of a cell; without it, the height or the pointer itself


class Mistake(NamedTuple):
    """One thing that is wrong in a call, or in the board that it leaves."""

    kind: Kind
    detail: str
    spot: Spot | None = None
    array: int | None = None  # the identity of the array that it concerns
    site: Site = None  # where the code was caught, or else where that array was allocated

    # Where the code was caught in the act:
    cause: Cause | None = None
    exception: str = ""  # its type, in Python
    offset: int = 0  # in bytes from the start of that array, though it may lie outside it
    origin: Site = None  # where that array was allocated, or the unset variable declared

    # What the judge adds, since it knows what the call should do:
    spoils: bool = False  # the call did not do its job
    misleads: bool = True  # for a read of rubbish: with other rubbish, the call ends otherwise
    miscounts: bool = False  # the call does not return the right number
    variety: Variety = Variety.PLAIN
    prints: tuple[str, str] | None = None  # expected and actual
    beside: Kind | None = None  # for a stray access, how the board was wrong after it

    @property
    def label(self) -> Label | None:
        return self.spot.label if self.spot else None

    @property
    def is_spare_entries(self) -> bool:
        """`heights` or `data` is too long, and not a column. Later calls may only pass that on."""
        return self.kind is Kind.OVERSIZED_ARRAY and bool(self.label and not self.label.is_column)

    @property
    def is_caught(self) -> bool:
        """False for one that only the snapshots show."""
        return self.cause is not None

    @property
    def made_at(self) -> Site:
        """For a slip, the one place that is to blame, if the driver saw it."""
        if self.spoils:
            return None
        is_odd_array = self.cause is Cause.WRONG_FREE and self.variety is Variety.NOT_FROM_NEW
        is_at_its_origin = is_odd_array or self.cause is Cause.UNSET_VALUE or not self.is_caught
        return self.origin if is_at_its_origin else self.site

    @property
    def is_survivable(self) -> bool:
        return self.gives_rubbish or self.cause in (Cause.STRAY_WRITE, Cause.WRONG_FREE)

    @property
    def gives_rubbish(self) -> bool:
        """Whether the code goes on with a value that nobody chose."""
        return self.cause in (Cause.STRAY_READ, Cause.UNSET_VALUE, Cause.NO_RETURN)


def mistake_at(kind: Kind, label: Label | None, detail: str, array: Array | None = None) -> Mistake:
    """One that shows in a board's pointer, height or width."""
    if array is None:
        return Mistake(kind, detail, Spot(label))
    return Mistake(kind, detail, Spot(label), array.identity, array.site)
