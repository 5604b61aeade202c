"""A memory diagram as plain values: what is shown, in what order, in what state.

A *stack* is a column array, drawn upright. A *lane* is a slot of `data` with the stacks that stand
above it. In the lists of lanes and of rows, None stands for a run that is left out.
"""

from bisect import bisect_left
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from tetris.memory.model.phase import Phase
from tetris.memory.model.snapshot import RUBBISH, Array, Field, Role, Status

POINTER, NULL, UNSET, DANGLING = "●", "/", "?", "✕"
SPARE = "░"  # stands in a stack's cells for one that is meant to be spare
_BAD_POINTERS = {Status.FREED: DANGLING, Status.WILD: UNSET}

Rows: TypeAlias = tuple[int | None, ...]  # from the floor up
NamedWidths: TypeAlias = Sequence[tuple[str, int | None]]  # such as ("u.width", 3)


class State(StrEnum):
    """What happens to an array in the call that is drawn."""

    NEW = "new"
    KEPT = "kept"
    FREED = "freed"
    RESIZED = "resized"
    RETAINED = "retained"  # the board drops it, but it is not freed
    DANGLING = "dangling"  # only of a pointer: it leads to an array that is freed


DROPPED = (State.FREED, State.RETAINED)


class Stack(NamedTuple):
    """One column array."""

    state: State
    cells: str
    fresh: Sequence[int] = ()  # the rows that were filled, not copied
    height: int | None = None  # cells from here up are spare by mistake
    name: str = ""  # of what points to it, if the board does not
    stray: int | None = None  # the row of a mistake, which may lie outside the array
    misread: int = 0  # the rows below this one are copied after the old array was freed

    def has_spare_room(self) -> bool:
        return self.cells.endswith(SPARE)


class Lane(NamedTuple):
    """One column's place in the diagram. An old array stands beside the one that replaces it."""

    position: int
    replaced: Stack | None
    current: Stack | None

    @property
    def stacks(self) -> list[Stack]:
        return [stack for stack in (self.replaced, self.current) if stack]


class Slot(NamedTuple):
    """An entry of an outer array. `before` is empty where it had no earlier value."""

    number: int
    before: str
    after: str
    written: Phase | None = None  # when `after` appears, unless it was always there
    stray: bool = False  # a mistake is made here; with no `after`, outside the array
    misread: bool = False  # it is copied after the old array was freed


class Outer(NamedTuple):
    """`data` or `heights`, with a slot for each lane that it covers."""

    field: Field
    label: str
    state: State
    slots: Sequence[Slot | None] = ()
    holders: tuple[str, ...] = ()  # where several boards are drawn, their fields that point to it


class Pointer(NamedTuple):
    """What a slot leads to, and how its arrow looks."""

    position: int  # of the lane
    to_replaced: bool
    state: State
    appears: Phase | None = None
    vanishes: Phase | None = None


class Arrow(NamedTuple):
    """A pointer whose two ends are shown. Each is an index into the diagram's lists."""

    outer: int
    start: int
    end: int
    pointer: Pointer


class Diagram(NamedTuple):
    """All that one picture of memory shows."""

    lanes: list[Lane | None]
    rows: Rows
    removed_rows: frozenset[int]
    outers: list[Outer]
    arrows: list[Arrow]
    widths: tuple[int | None, int | None]  # before and after
    note: str  # what is left out
    busy: tuple[int, ...]  # the indexes of the lanes where something happens, the main one first
    named_widths: NamedWidths | None = None  # in place of `widths`, one for each board drawn

    def stacks(self) -> list[Stack]:
        return [
            each for lane in self.lanes if lane for each in (lane.replaced, lane.current) if each
        ]

    def slots(self) -> list[Slot]:
        return [slot for outer in self.outers for slot in outer.slots if slot]

    def states(self) -> list[State]:
        """For the legend."""
        shown = {stack.state for stack in self.stacks()} | {outer.state for outer in self.outers}
        shown |= {State.NEW, State.KEPT, State.FREED}
        return [state for state in State if state in shown]

    def width_words(self) -> str:
        was, now = self.widths
        return f"{number_sign(now)} (was {was})" if was and was != now else number_sign(now)


def reached(rows: Rows, stack: Stack) -> Rows:
    """The shown rows, and gaps, that a stack reaches."""
    return rows[: bisect_left(first_rows(rows), len(stack.cells))]


@lru_cache(maxsize=256)
def first_rows(rows: Rows) -> list[int]:
    """Each row, and for a gap the first row that it leaves out."""
    return [(below or 0) + 1 if row is None else row for below, row in pairwise((-1, *rows))]


def cell_sign(cell: str) -> str:
    return UNSET if cell in RUBBISH else cell


def pointer_sign(target: Array | None) -> str:
    if target is None:
        return NULL
    return _BAD_POINTERS.get(target.status, POINTER)


def number_sign(value: int | None) -> str:
    return UNSET if value is None else str(value)


def entry_signs(array: Array) -> list[str]:
    if array.role is Role.COLUMN:
        return list(map(cell_sign, array.cells))
    if array.role is Role.HEIGHTS:
        return list(map(number_sign, array.numbers or ()))
    return list(map(pointer_sign, array.pointers or ()))
