"""The one layout behind every memory diagram: what is shown, in what order, in what state.

A *lane* is a slot of `data` with the arrays that stand above it. In the lists of lanes and
of rows, None stands for a run that is left out. call_layout.py makes a diagram of a whole
call, and line_layout.py of one line of a student's source.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from tetris.files.styled import counted
from tetris.memory.draw.story import Phase
from tetris.memory.draw.window import Room, window
from tetris.memory.model.snapshot import Array, Field, Status

POINTER, NULL, UNSET, DANGLING = "●", "/", "?", "✕"


class State(StrEnum):
    NEW = "new"
    KEPT = "kept"
    FREED = "freed"
    RESIZED = "resized"
    RETAINED = "retained"


class Stack(NamedTuple):
    """One column array."""

    state: State
    cells: str
    fresh: Sequence[int] = ()  # the rows that were filled, not copied
    height: int | None = None  # cells from here up are spare
    name: str = ""  # of what points to it, if the board does not
    stray: int | None = None  # the row of a fault, which may lie outside the array


class Lane(NamedTuple):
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
    stray: bool = False  # a fault is here; with no `after`, outside the array


class Outer(NamedTuple):
    """`data` or `heights`, with a slot for each lane that it covers."""

    field: Field
    label: str
    state: State
    slots: list[Slot | None]


class Arrow(NamedTuple):
    """From a slot to a stack, each given by its index in the diagram's lists."""

    outer: int
    start: int
    end: int
    to_replaced: bool
    state: State
    appears: Phase | None = None
    vanishes: Phase | None = None


class Diagram(NamedTuple):
    lanes: list[Lane | None]
    rows: list[int | None]  # from the floor up
    removed_rows: frozenset[int]
    outers: list[Outer]
    arrows: list[Arrow]
    widths: tuple[int | None, int | None]  # before and after
    note: str  # what is left out
    focus: int = 0  # the index of the first lane in which something happens

    def stacks(self) -> Iterator[Stack]:
        return (stack for lane in self.lanes if lane for stack in lane.stacks)

    def states(self) -> list[State]:
        """For the legend."""
        shown = {stack.state for stack in self.stacks()} | {outer.state for outer in self.outers}
        return [s for s in State if s in shown or s in (State.NEW, State.KEPT, State.FREED)]


def reached(rows: Sequence[int | None], stack: Stack) -> list[int | None]:
    """The shown rows, and gaps, that a stack reaches."""
    found: list[int | None] = []
    start = 0
    for row in rows:
        if (start if row is None else row) >= len(stack.cells):
            break
        found.append(row)
        start = start if row is None else row + 1
    return found


def pointer_sign(target: Array | None) -> str:
    if target is None:
        return NULL
    return {Status.FREED: DANGLING, Status.WILD: UNSET}.get(target.status, POINTER)


def number_sign(value: int | None) -> str:
    return UNSET if value is None else str(value)


def rows_for(
    lanes: list[Lane | None], room: Room, first: Iterable[int] = (), removed: Sequence[int] = ()
) -> tuple[list[int | None], int]:
    """The rows to show, and how many there are in all."""
    stacks = [stack for lane in lanes if lane for stack in lane.stacks]
    tallest = max((len(stack.cells) for stack in stacks), default=0)
    busy = chain(
        first,
        (len(stack.cells) - 1 for stack in stacks if stack.state is State.NEW),
        removed[:8],
        *(reversed(stack.fresh[-4:]) for stack in stacks),
        (len(stack.cells) - 1 for stack in stacks if stack.state is not State.KEPT),
    )
    tops = [0, *(len(stack.cells) - 1 for stack in stacks)]
    return window(range(tallest), busy, tops, room), tallest


def note_of(
    lanes: int,
    positions: list[int | None],
    changes: int | None,
    tallest: int,
    rows: list[int | None],
) -> str:
    """`changes` is how many of the hidden columns the call changes, where that is known."""
    columns = lanes - len(positions) + positions.count(None)
    hidden_rows = tallest - len(rows) + rows.count(None)
    parts = [
        (columns - (changes or 0), "column" if changes is None else "unchanged column"),
        (changes or 0, "changed column"),
        (hidden_rows, "row"),
    ]
    left_out = [counted(number, noun) for number, noun in parts if number]
    return f"not shown: {', '.join(left_out)}" if left_out else ""
