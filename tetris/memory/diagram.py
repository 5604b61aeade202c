"""The one layout behind every memory diagram: what is shown, in what order, in what state.

A *lane* is a slot of `data` with the arrays that stand above it. In the lists of lanes and
of rows, None stands for a run that is left out.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain, islice, pairwise
from typing import NamedTuple

from tetris.calls import DEFINITIONS, NEW
from tetris.memory.fields import Snapshot
from tetris.memory.step import Scene, Step
from tetris.styled import counted

POINTER, NULL = "●", "/"


class State(StrEnum):
    NEW = "new"
    KEPT = "kept"
    FREED = "freed"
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

    name: str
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
        retained = State.RETAINED in [s.state for s in stacks] + [o.state for o in self.outers]
        return [state for state in State if state != State.RETAINED or retained]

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
    step: Step, across: Room, up: Room, lane_cost: Callable[[Lane | None], int] = lambda _: 1
) -> Diagram:
    scene = step._scene
    before, after, shift = scene.before, scene.after, scene.shift
    new = {array.name for array in step.allocated}
    dropped = {array.name: State.FREED for array in step.freed}
    dropped |= {array.name: State.RETAINED for array in step.retained}

    def lane(position: int) -> Lane:
        old, cells = before.column(position - shift), after.column(position)
        fate = dropped.get(f"data[{position - shift}]")
        replaced = Stack(fate, old) if fate and old is not None else None
        if cells is None or f"data[{position}]" not in new:
            return Lane(position, replaced, None if cells is None else Stack(State.KEPT, cells))
        fresh = _fresh_rows(scene.source(position), cells) if not scene.removed_rows else ()
        return Lane(position, replaced, Stack(State.NEW, cells, fresh))

    span = range(min(0, shift), max(len(after.columns), len(before.columns) + shift))
    changed = sorted(
        {int(name[5:-1]) for name in new if "[" in name}
        | {int(name[5:-1]) + shift for name in dropped if "[" in name}
    )
    if span and before.columns and after.columns and len(before.columns) != len(after.columns):
        changed.insert(0, span[0] if shift else span[-1])
    occupied = (c for c, cells in enumerate(after.columns) if cells)
    positions = _window(
        span, changed, occupied, across, lambda p: lane_cost(None if p is None else lane(p))
    )
    lanes = [None if position is None else lane(position) for position in positions]

    stacks = [s for each in lanes if each for s in (each.replaced, each.current) if s]
    tallest = max((len(stack.cells) for stack in stacks), default=0)
    rows = _rows(stacks, tallest, scene.removed_rows, up)
    outers = list(_outers(scene, new, dropped, positions))
    note = _note(len(span), positions, len(set(changed) - set(positions)), tallest, rows)
    widths = len(before.columns), len(after.columns)
    return Diagram(lanes, rows, frozenset(scene.removed_rows), outers, widths, note)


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
    scene: Scene, new: set[str], dropped: dict[str, State], positions: list[int | None]
) -> Iterator[Outer]:
    for name in ("data", "heights"):
        old = _entries(scene.before, name, positions, scene.shift)
        both = name in new and name in dropped
        if scene.after.columns:
            slots = _entries(scene.after, name, positions, 0)
            if name not in new or scene.method not in DEFINITIONS:
                pairs = zip(slots, old, strict=True)
                slots = [s._replace(before=was.after) if s and was else s for s, was in pairs]
            elif name == "heights" and scene.method != NEW:  # copied from the other board
                slots = [slot and slot._replace(before=slot.after) for slot in slots]
            state = State.NEW if name in new else State.KEPT
            yield Outer(name, f"new {name}" if both else name, state, slots)
        if name in dropped:
            yield Outer(name, f"old {name}" if both else name, dropped[name], old)


def _fresh_rows(source: str, cells: str) -> Sequence[int]:
    if cells.startswith(source):
        return range(len(source), len(cells))
    return [row for row, cell in enumerate(cells) if source[row : row + 1] != cell]


def _entries(
    board: Snapshot, name: str, positions: list[int | None], shift: int
) -> list[Slot | None]:
    def slot(c: int) -> Slot | None:
        if name == "heights":
            return Slot(c, "", str(board.heights[c])) if 0 <= c < len(board.heights) else None
        pointer = NULL if board.column(c) is None else POINTER
        return Slot(c, "", pointer) if 0 <= c < len(board.columns) else None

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
