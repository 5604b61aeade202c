"""The scene of a whole call: each new array beside the one that it replaces."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from tetris.memory.diagram.diagram import (
    DROPPED,
    POINTER,
    SPARE,
    Lane,
    Outer,
    Pointer,
    Slot,
    Stack,
    State,
    number_sign,
    pointer_sign,
)
from tetris.memory.diagram.layout import Scene
from tetris.memory.model.change import Change
from tetris.memory.model.phase import Phase
from tetris.memory.model.snapshot import DATA, HEIGHTS, Field, Label, Snapshot
from tetris.script.calls import DEFINITIONS

_Value = TypeVar("_Value")


class CallScene(Scene):
    """A position is a column's number after the call."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._states = dict.fromkeys(change.live, State.KEPT)
        self._states |= dict.fromkeys(change.allocated, State.NEW)
        self._states |= dict.fromkeys(change.resized, State.RESIZED)
        self._fates = dict.fromkeys(change.freed, State.FREED)
        self._fates |= dict.fromkeys(change.retained, State.RETAINED)
        self._current = _by_position(self._states, 0)
        self._replaced = _by_position(self._fates, change.shift)

        was, now = change.before.length(Field.DATA), change.after.length(Field.DATA)
        self.span = range(min(0, change.shift), max(now, was + change.shift))
        changed = self._changed_columns()
        if was and now and was != now and change.call.method not in DEFINITIONS:
            changed.insert(0, self.span[0] if change.shift else self.span[-1])  # added or removed
        self.busy = self.changed = changed
        self.occupied = change.after.columns
        self.outers = list(self._outers())
        self.widths = change.before.width, change.after.width
        self.removed_rows = () if change.growth else change.removed_rows  # no old array has them

    def _changed_columns(self) -> list[int]:
        """Small groups go first: a sentence names their arrays, and only counts a large one's."""
        change = self._change
        new = _by_position(change.allocated | change.resized | change.overwritten, 0).keys()
        freed = _by_position(change.freed, change.shift).keys()
        retained = _by_position(change.retained, change.shift).keys()
        groups = sorted([new, freed, retained, self._replaced.keys() - new], key=len)
        return list(dict.fromkeys(position for group in groups for position in sorted(group)))

    def _outers(self) -> Iterator[Outer]:
        for label in (DATA, HEIGHTS):
            field, state, fate = label.field, self._states.get(label), self._fates.get(label)
            if state:
                yield Outer(field, f"new {field}" if fate else field, state)
            if fate:
                yield Outer(field, f"old {field}", fate)

    def lane(self, position: int) -> Lane:
        change = self._change
        replaced = current = None
        if fate := self._replaced.get(position):
            replaced = Stack(fate, self._cells(change.before, position - change.shift))
        if state := self._current.get(position):
            is_filled = state is not State.KEPT or (
                change.growth and Label(Field.DATA, position) in change.overwritten
            )
            fresh = tuple(change.filled_rows(position)) if is_filled else ()
            height = None if change.growth else change.after.height(position)
            current = Stack(state, self._cells(change.after, position), fresh, height)
        return Lane(position, replaced, current)

    def _cells(self, board: Snapshot, column: int) -> str:
        array = board.columns[column]
        return array.cells.ljust(array.size, SPARE) if self._change.growth else array.cells

    def slots(self, depth: int, positions: Sequence[int]) -> list[Slot | None]:
        change, field, state = self._change, self.outers[depth].field, self.outers[depth].state
        earlier = _signs(change.before, field, positions, change.shift)
        if state in DROPPED:
            pairs = zip(positions, earlier, strict=True)
            return [Slot(n - change.shift, "", sign) if sign else None for n, sign in pairs]
        renewed = _by_position(change.allocated, 0) if field is Field.DATA else {}
        if is_new := state is State.NEW:
            earlier = self._copied_signs(field, positions)
        slots: list[Slot | None] = []
        later = _signs(change.after, field, positions, 0)
        for position, before, after in zip(positions, earlier, later, strict=True):
            if position in renewed:
                written: Phase | None = Phase.REPOINT
            elif is_new:
                written = Phase.COPY if before == after else Phase.FILL
            else:
                written = None if before == after else Phase.REPOINT
            slots.append(
                Slot(position, "" if is_new else before, after, written) if after else None
            )
        return slots

    def _copied_signs(self, field: Field, positions: Sequence[int]) -> list[str]:
        """What a new outer array could take over. A copy makes its own pointers."""
        change = self._change
        source = Snapshot() if change.original and field is Field.DATA else change.source
        return _signs(source, field, positions, change.source_shift)

    def pointers(self, depth: int, position: int, slot: Slot) -> Iterator[Pointer]:
        state = self.outers[depth].state
        has_old, has_current = position in self._replaced, position in self._current
        if state in DROPPED:
            if slot.after == POINTER and (has_old or has_current):
                yield Pointer(position, has_old, state)
            return
        if slot.before == POINTER and has_old:
            yield Pointer(position, True, State.KEPT, vanishes=Phase.REPOINT)
        if slot.after == POINTER and has_current:
            yield Pointer(position, False, State.NEW if slot.written else State.KEPT, slot.written)


def _by_position(arrays: Mapping[Label, _Value], shift: int) -> dict[int, _Value]:
    """Only the columns."""
    return {column + shift: value for (_, column), value in arrays.items() if column is not None}


def _signs(board: Snapshot, field: Field, positions: Sequence[int], shift: int) -> list[str]:
    """What an outer array holds at each position. Empty where it has no such entry."""
    span = range(shift, shift + board.length(field))
    if field is Field.HEIGHTS:
        return [number_sign(board.height(n - shift)) if n in span else "" for n in positions]
    return [pointer_sign(board.columns.get(n - shift)) if n in span else "" for n in positions]
