"""The scene of a whole call: each new array beside the one that it replaces."""

from collections.abc import Iterator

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
from tetris.memory.model.change import Arrays, Change
from tetris.memory.model.phase import Phase
from tetris.memory.model.snapshot import DATA, HEIGHTS, Field, Label, Snapshot
from tetris.script.calls import DEFINITIONS


class CallScene(Scene):
    """A position is a column's number after the call."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._states = dict.fromkeys(change.allocated, State.NEW)
        self._states |= dict.fromkeys(change.resized, State.RESIZED)
        self._fates = dict.fromkeys(change.freed, State.FREED)
        self._fates |= dict.fromkeys(change.retained, State.RETAINED)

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
        new = _positions(change.allocated | change.resized | change.overwritten, 0)
        freed = _positions(change.freed, change.shift)
        retained = _positions(change.retained, change.shift)
        groups = sorted([new, freed, retained, (freed | retained) - new], key=len)
        return list(dict.fromkeys(position for group in groups for position in sorted(group)))

    def _outers(self) -> Iterator[Outer]:
        for label in (DATA, HEIGHTS):
            field, is_live, fate = label.field, label in self._change.live, self._fates.get(label)
            if is_live:
                state = self._states.get(label, State.KEPT)
                yield Outer(field, f"new {field}" if fate else field, state)
            if fate:
                yield Outer(field, f"old {field}", fate)

    def lane(self, position: int) -> Lane:
        change, old = self._change, position - self._change.shift
        fate = self._fates.get(Label(Field.DATA, old))
        replaced = Stack(fate, self._cells(change.before, old)) if fate else None
        label = Label(Field.DATA, position)
        if label not in change.live:
            return Lane(position, replaced, None)
        state = self._states.get(label, State.KEPT)
        is_filled = state is not State.KEPT or (change.growth and label in change.overwritten)
        fresh = tuple(change.filled_rows(position)) if is_filled else ()
        height = None if change.growth else change.after.height(position)
        stack = Stack(state, self._cells(change.after, position), fresh, height)
        return Lane(position, replaced, stack)

    def _cells(self, board: Snapshot, column: int) -> str:
        array = board.columns[column]
        return array.cells.ljust(array.size, SPARE) if self._change.growth else array.cells

    def slot(self, depth: int, position: int) -> Slot | None:
        change, field, state = self._change, self.outers[depth].field, self.outers[depth].state
        before = _sign(change.before, field, position - change.shift)
        if state in DROPPED:
            return Slot(position - change.shift, "", before) if before else None
        if not (after := _sign(change.after, field, position)):
            return None
        has_new_array = field is Field.DATA and Label(field, position) in change.allocated
        if state is not State.NEW:
            is_written = has_new_array or before != after
            return Slot(position, before, after, Phase.REPOINT if is_written else None)
        if has_new_array:
            return Slot(position, "", after, Phase.REPOINT)
        is_copied = self._is_copied(field, position, after)
        return Slot(position, "", after, Phase.COPY if is_copied else Phase.FILL)

    def _is_copied(self, field: Field, position: int, sign: str) -> bool:
        change = self._change
        if change.original and field is Field.DATA:  # a copy makes its own pointers
            return False
        return _sign(change.source, field, position - change.source_shift) == sign

    def pointers(self, depth: int, position: int, slot: Slot) -> Iterator[Pointer]:
        outer = self.outers[depth]
        has_old = Label(Field.DATA, position - self._change.shift) in self._fates
        has_current = Label(Field.DATA, position) in self._change.live
        if outer.state in DROPPED:
            if slot.after == POINTER and (has_old or has_current):
                yield Pointer(position, has_old, outer.state)
            return
        if slot.before == POINTER and has_old:
            yield Pointer(position, True, State.KEPT, vanishes=Phase.REPOINT)
        if slot.after == POINTER and has_current:
            state = State.NEW if slot.written else State.KEPT
            yield Pointer(position, False, state, appears=slot.written)


def _positions(arrays: Arrays, shift: int) -> set[int]:
    return {label.column + shift for label in arrays if label.column is not None}


def _sign(board: Snapshot, field: Field, column: int) -> str:
    """Empty where the array has no such entry."""
    if not 0 <= column < board.length(field):
        return ""
    if field is Field.HEIGHTS:
        return number_sign(board.height(column))
    return pointer_sign(board.columns.get(column))
