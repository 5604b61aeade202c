"""The diagram of a whole call: each new array beside the one that it replaces."""

from collections.abc import Callable, Iterator
from functools import cache

from tetris.memory.draw.diagram import (
    POINTER,
    Arrow,
    Diagram,
    Lane,
    Outer,
    Slot,
    Stack,
    State,
    note_of,
    number_sign,
    pointer_sign,
    rows_for,
)
from tetris.memory.draw.story import Phase
from tetris.memory.draw.window import Room, window
from tetris.memory.model.change import Change
from tetris.memory.model.snapshot import DATA, HEIGHTS, Field, Label, Snapshot
from tetris.script.calls import DEFINITIONS


def lay_out(
    change: Change, across: Room, up: Room, lane_cost: Callable[[Lane | None], int] | None = None
) -> Diagram:
    layout = _Layout(change)
    was, now, shift = (
        change.before.length(Field.DATA),
        change.after.length(Field.DATA),
        change.shift,
    )
    span = range(min(0, shift), max(now, was + shift))
    changed = layout.changed()
    if was and now and was != now and change.call.method not in DEFINITIONS:
        changed.insert(0, span[0] if shift else span[-1])
    lane = cache(layout.lane)

    def cost(position: int | None) -> int:
        return lane_cost(None if position is None else lane(position)) if lane_cost else 1

    positions = window(span, changed, change.after.columns, across, cost)
    lanes = [None if position is None else lane(position) for position in positions]
    rows, tallest = rows_for(lanes, up, removed=change.removed_rows)
    outers = list(layout.outers(positions))
    return Diagram(
        lanes,
        rows,
        frozenset(change.removed_rows),
        outers,
        list(_arrows(lanes, outers)),
        (change.before.width, change.after.width),
        note_of(len(span), positions, len(set(changed) - set(positions)), tallest, rows),
        next((positions.index(each) for each in changed if each in positions), 0),
    )


class _Layout:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._states = dict.fromkeys(change.allocated, State.NEW)
        self._states |= dict.fromkeys(change.resized, State.RESIZED)
        self._dropped = dict.fromkeys(change.freed, State.FREED)
        self._dropped |= dict.fromkeys(change.retained, State.RETAINED)

    def changed(self) -> list[int]:
        """Small groups go first: a sentence names their arrays, and only counts a large one's."""
        change = self._change
        new = {c for _, c in (*self._states, *change.overwritten) if c is not None}
        freed, retained = (
            {c + change.shift for _, c in arrays if c is not None}
            for arrays in (change.freed, change.retained)
        )
        groups = sorted([new, freed, retained, (freed | retained) - new], key=len)
        return list(dict.fromkeys(position for group in groups for position in sorted(group)))

    def lane(self, position: int) -> Lane:
        change, old = self._change, position - self._change.shift
        fate = self._dropped.get(Label(Field.DATA, old))
        replaced = Stack(fate, change.before.cells(old)) if fate else None
        label = Label(Field.DATA, position)
        if label not in change.live:
            return Lane(position, replaced, None)
        state = self._states.get(label, State.KEPT)
        fresh = () if state is State.KEPT else tuple(change.filled_rows(position))
        stack = Stack(state, change.after.cells(position), fresh, change.after.height(position))
        return Lane(position, replaced, stack)

    def outers(self, positions: list[int | None]) -> Iterator[Outer]:
        change = self._change
        for label in (DATA, HEIGHTS):
            field = label.field
            both = label in change.live and label in self._dropped
            if label in change.live:
                state = self._states.get(label, State.KEPT)
                slots = [None if p is None else self._slot(field, p, state) for p in positions]
                yield Outer(field, f"new {field}" if both else field, state, slots)
            if label in self._dropped:
                columns = [None if p is None else p - change.shift for p in positions]
                signs = [(c, _sign(change.before, field, c)) for c in columns]
                slots = [Slot(c, "", sign) if sign and c is not None else None for c, sign in signs]
                yield Outer(field, f"old {field}" if both else field, self._dropped[label], slots)

    def _slot(self, field: Field, column: int, state: State) -> Slot | None:
        change = self._change
        if not (after := _sign(change.after, field, column)):
            return None
        repointed = field is Field.DATA and Label(field, column) in change.allocated
        if state is not State.NEW:
            before = _sign(change.before, field, column - change.shift)
            return Slot(
                column, before, after, Phase.REPOINT if repointed or before != after else None
            )
        copied = _sign(change.source, field, column - change.source_shift) == after
        copied &= not (change.original and field is Field.DATA)
        phase = Phase.REPOINT if repointed else Phase.COPY if copied else Phase.FILL
        return Slot(column, "", after, phase)


def _sign(board: Snapshot, field: Field, column: int | None) -> str:
    if column is None or not 0 <= column < board.length(field):
        return ""
    if field is Field.HEIGHTS:
        return number_sign(board.height(column))
    return pointer_sign(board.columns.get(column))


def _arrows(lanes: list[Lane | None], outers: list[Outer]) -> Iterator[Arrow]:
    for depth, outer in enumerate(outers):
        pairs = zip(lanes, outer.slots, strict=True) if outer.field is Field.DATA else ()
        for index, (lane, slot) in enumerate(pairs):
            if not (lane and slot):
                continue
            if outer.state in (State.FREED, State.RETAINED):
                if slot.after == POINTER and lane.stacks:
                    yield Arrow(depth, index, index, bool(lane.replaced), outer.state)
                continue
            if slot.before == POINTER and lane.replaced:
                yield Arrow(depth, index, index, True, State.KEPT, vanishes=Phase.REPOINT)
            if slot.after == POINTER and lane.current:
                state = State.NEW if slot.written else State.KEPT
                yield Arrow(depth, index, index, False, state, appears=slot.written)
