"""The one layout behind every memory diagram: what is shown, in what order, in what state.

A *lane* is a slot of `data` with the arrays that stand above it. In the lists of lanes and
of rows, None stands for a run that is left out.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain, islice, pairwise
from typing import NamedTuple

from tetris.calls import DEFINITIONS
from tetris.heap.change import Change
from tetris.heap.snapshot import Field, Label, Snapshot
from tetris.styled import counted

POINTER, NULL, UNSET = "●", "/", "?"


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


class Lane(NamedTuple):
    position: int
    replaced: Stack | None
    current: Stack | None


class Slot(NamedTuple):
    """An entry of an outer array. `before` is empty where it had no earlier value."""

    number: int
    before: str
    after: str


class Outer(NamedTuple):
    """`data` or `heights`, with a slot for each lane that it covers."""

    field: Field
    label: str
    state: State
    slots: list[Slot | None]


class Diagram(NamedTuple):
    lanes: list[Lane | None]
    rows: list[int | None]  # from the floor up
    removed_rows: frozenset[int]
    outers: list[Outer]
    widths: tuple[int, int]
    note: str  # what is left out

    def states(self) -> list[State]:
        """For the legend."""
        stacks = [s for lane in self.lanes if lane for s in (lane.replaced, lane.current) if s]
        shown = {stack.state for stack in stacks} | {outer.state for outer in self.outers}
        return [s for s in State if s in shown or s in (State.NEW, State.KEPT, State.FREED)]

    def cells(self, stack: Stack) -> list[int | None]:
        """The shown rows, and gaps, that a stack reaches."""
        reached: list[int | None] = []
        start = 0
        for row in self.rows:
            if (start if row is None else row) >= len(stack.cells):
                break
            reached.append(row)
            start = start if row is None else row + 1
        return reached


class Room(NamedTuple):
    """What changed may fill `limit`; what did not is shown only up to `comfort`."""

    comfort: int
    limit: int


def lay_out(
    change: Change, across: Room, up: Room, lane_cost: Callable[[Lane | None], int] = lambda _: 1
) -> Diagram:
    before, after, shift = change.before, change.after, change.shift
    states = dict.fromkeys(change.allocated, State.NEW)
    states |= dict.fromkeys(change.resized, State.RESIZED)
    dropped = dict.fromkeys(change.freed, State.FREED)
    dropped |= dict.fromkeys(change.retained, State.RETAINED)

    def lane(position: int) -> Lane:
        fate = dropped.get(Label(Field.DATA, position - shift))
        replaced = Stack(fate, before.cells(position - shift)) if fate else None
        label = Label(Field.DATA, position)
        if label not in change.live:
            return Lane(position, replaced, None)
        state = states.get(label, State.KEPT)
        fresh = () if state is State.KEPT else change.filled_rows(position)
        return Lane(position, replaced, Stack(state, after.cells(position), fresh))

    was, now = before.length(Field.DATA), after.length(Field.DATA)
    span = range(min(0, shift), max(now, was + shift))
    changed = sorted(
        {column for _, column in (*states, *change.overwritten) if column is not None}
        | {column + shift for _, column in dropped if column is not None}
    )
    if was and now and was != now:
        changed.insert(0, span[0] if shift else span[-1])
    positions = _window(
        span, changed, after.columns, across, lambda p: lane_cost(None if p is None else lane(p))
    )
    lanes = [None if position is None else lane(position) for position in positions]

    stacks = [s for each in lanes if each for s in (each.replaced, each.current) if s]
    tallest = max((len(stack.cells) for stack in stacks), default=0)
    rows = _rows(stacks, tallest, change.removed_rows, up)
    outers = list(_outers(change, states, dropped, positions))
    note = _note(len(span), positions, len(set(changed) - set(positions)), tallest, rows)
    widths = before.width or 0, after.width or 0
    return Diagram(lanes, rows, frozenset(change.removed_rows), outers, widths, note)


def _rows(
    stacks: list[Stack], tallest: int, removed: Sequence[int], room: Room
) -> list[int | None]:
    busy = chain(
        (len(stack.cells) - 1 for stack in stacks if stack.state == State.NEW),
        removed[:8],
        *(reversed(stack.fresh[-4:]) for stack in stacks),
        (len(stack.cells) - 1 for stack in stacks if stack.state != State.KEPT),
    )
    tops = [0, *(len(stack.cells) - 1 for stack in stacks)]
    return _window(range(tallest), busy, tops, room, lambda _: 1)


def _outers(
    change: Change,
    states: dict[Label, State],
    dropped: dict[Label, State],
    positions: list[int | None],
) -> Iterator[Outer]:
    for field in (Field.DATA, Field.HEIGHTS):
        label = Label(field)
        old = _entries(change.before, field, positions, change.shift)
        both = label in change.live and label in dropped
        if label in change.live:
            slots, state = (
                _entries(change.after, field, positions, 0),
                states.get(label, State.KEPT),
            )
            if state is not State.NEW or change.call.method not in DEFINITIONS:
                pairs = zip(slots, old, strict=True)
                slots = [s._replace(before=was.after) if s and was else s for s, was in pairs]
            elif field is Field.HEIGHTS and change.original:
                slots = [slot and slot._replace(before=slot.after) for slot in slots]
            yield Outer(field, f"new {field}" if both else field, state, slots)
        if label in dropped:
            yield Outer(field, f"old {field}" if both else field, dropped[label], old)


def _entries(
    board: Snapshot, field: Field, positions: list[int | None], shift: int
) -> list[Slot | None]:
    def slot(c: int) -> Slot | None:
        if not 0 <= c < board.length(field):
            return None
        if field is Field.HEIGHTS:
            return Slot(c, "", UNSET if board.height(c) is None else str(board.height(c)))
        return Slot(c, "", POINTER if c in board.columns else NULL)

    return [None if position is None else slot(position - shift) for position in positions]


def _window(
    span: range,
    needed: Iterable[int],
    wanted: Iterable[int],
    room: Room,
    cost: Callable[[int | None], int],
) -> list[int | None]:
    """As much of `span` as fits: what is needed, its neighbours, what is wanted, the rest."""
    if len(span) <= room.comfort and sum(map(cost, span)) <= room.comfort:
        return list(span)
    chosen: set[int] = set()
    size = gap = cost(None)

    def offer(items: Iterable[int], budget: int) -> None:
        nonlocal size
        for item in islice(items, 400):
            if item in span and item not in chosen:
                open_sides = sum(n in span and n not in chosen for n in (item - 1, item + 1))
                growth = cost(item) + (open_sides - 1) * gap
                if size + growth <= max(budget, size) or not chosen:
                    chosen.add(item)
                    size += growth

    def neighbours() -> list[int]:
        return [n for item in sorted(chosen) for n in (item - 1, item + 1)]

    offer(needed, room.limit)
    offer(neighbours(), room.comfort)
    offer(chain(wanted, span[:1]), room.comfort)
    count = -1
    while count != len(chosen):
        count = len(chosen)
        offer(neighbours(), room.comfort)
    shown: list[int | None] = []
    for last, item in pairwise([span.start - 1, *sorted(chosen), span.stop]):
        shown += [None, item] if item - last > 1 else [item]
    return shown[:-1]


def _note(
    lanes: int, positions: list[int | None], changes: int, tallest: int, rows: list[int | None]
) -> str:
    columns = lanes - len(positions) + positions.count(None)
    hidden_rows = tallest - len(rows) + rows.count(None)
    parts = [
        (columns - changes, "unchanged column"),
        (changes, "changed column"),
        (hidden_rows, "row"),
    ]
    left_out = [counted(number, noun) for number, noun in parts if number]
    return f"not shown: {', '.join(left_out)}" if left_out else ""
