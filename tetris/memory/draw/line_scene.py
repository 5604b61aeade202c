"""The scene after one line of a student's source.

Each array keeps one lane through a call: the slot that points to it in the end, or else the
last that did. One that no slot ever points to, or that is lost, goes on the *shelf*.
"""

import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tetris.memory.draw.diagram import Lane, Outer, Pointer, Slot, Stack, State, entry_signs
from tetris.memory.draw.layout import Scene
from tetris.memory.draw.story import Phase
from tetris.memory.model.events import EventKind
from tetris.memory.model.outcome import Leak
from tetris.memory.model.recording import Frame, Recording
from tetris.memory.model.snapshot import Array, Field, Role, Snapshot, Status

_ENTRY_BYTES = {Role.COLUMN: 1, Role.HEIGHTS: struct.calcsize("i"), Role.DATA: struct.calcsize("P")}


class OnTheShelf(NamedTuple):
    """An array that stands in no lane."""

    array: Array
    state: State
    leak: Leak | None = None
    stray: int | None = None  # the index at which this line makes a mistake


class History:
    """What a game has shown so far. Arrays go by their identity, here and below."""

    def __init__(self) -> None:
        self.arrays: dict[int, Array] = {}  # as each was last seen, for drawing it once freed
        self.leaks: dict[int, Leak] = {}


class Seating:
    """The lane of each array, through all the frames of one call."""

    def __init__(self, recording: Recording) -> None:
        outcome = recording.outcome
        self.board, self.old = outcome.call.board, recording.start.arrays
        self._shift = outcome.change().shift if outcome.returned else outcome.call.shift
        self.homes: dict[int, int] = {}
        self.span = range(0)
        self._ages: dict[int, int] = {}
        memories = [recording.start, *(frame.memory for frame in recording.frames), recording.end]
        for memory in {id(each): each for each in memories}.values():
            for identity, array in memory.arrays.items():
                self._ages.setdefault(identity, len(self._ages))
                if array.role is not Role.COLUMN and self.is_ours(array):
                    self._seat_columns_of(array)

    def _seat_columns_of(self, outer: Array) -> None:
        offset = self.offset(outer.identity)
        self.span = _covering(self.span, offset, offset + len(outer.entries))
        for index, target in outer.targets():
            if target.usable:
                self.homes[target.identity] = index + offset

    def is_ours(self, array: Array) -> bool:
        """False if it belongs to another of the script's boards."""
        return array.owner is None or array.owner.board == self.board

    def offset(self, outer: int) -> int:
        """The position of an outer array's first slot."""
        return self._shift if outer in self.old else 0

    def age(self, identity: int) -> int:
        """Larger for an array that appears later."""
        return self._ages.get(identity, -1)


class LineScene(Scene):
    """Make one for each frame in order, since each adds to the history."""

    def __init__(self, frame: Frame, seating: Seating, history: History) -> None:
        history.arrays |= frame.memory.arrays
        history.leaks |= {leak.array.identity: leak for leak in frame.leaks}
        self._frame, self._seating = frame, seating
        self._arrays, self._leaks = history.arrays, history.leaks
        self._board = frame.memory.boards.get(seating.board, Snapshot())
        self._touched = {event.array: event.indexes for event in frame.events}

        shown = self._shown()
        self._outer_arrays = self._outer_arrays_among(shown)
        self._by_lane = self._columns_by_lane(shown)
        self._stray_slot = self._find_stray_slot()
        self._signs = [entry_signs(array) for array in self._outer_arrays]
        self._shelved = [identity for identity in shown if not self._is_seated(identity)]

        self.span = seating.span
        if self._stray_slot is not None:
            self.span = _covering(self.span, self._stray_slot, self._stray_slot + 1)
        self.busy = list(self._busy())
        self.occupied = self._by_lane
        self.outers = list(map(self._outer, self._outer_arrays))
        self.widths = self._board.width, self._board.width

    def shelf(self) -> list[OnTheShelf]:
        others = [
            OnTheShelf(self._arrays[identity], self._state(identity), None, self._stray(identity))
            for identity in self._shelved
            if identity not in self._leaks
        ]
        return others + [OnTheShelf(k.array, State.RETAINED, k) for k in self._leaks.values()]

    def lane(self, position: int) -> Lane:
        stacks = [self._stack(identity) for identity in self._by_lane.get(position, [])]
        if len(stacks) == 2:
            return Lane(position, stacks[0], stacks[1])
        return Lane(position, None, stacks[0] if stacks else None)

    def slot(self, depth: int, position: int) -> Slot | None:
        identity, signs = self._outer_arrays[depth].identity, self._signs[depth]
        index = position - self._seating.offset(identity)
        is_stray = position == self._stray_slot and self._stray(identity) is not None
        if not 0 <= index < len(signs):
            return Slot(index, "", "", stray=True) if is_stray else None
        written = Phase.REPOINT if index in self._touched.get(identity, ()) else None
        return Slot(index, "", signs[index], written, is_stray)

    def pointers(self, depth: int, position: int) -> Iterator[Pointer]:
        outer = self._outer_arrays[depth]
        index = position - self._seating.offset(outer.identity)
        target = outer.entries[index] if 0 <= index < len(outer.entries) else None
        if not isinstance(target, Array):
            return
        state = self._state(outer.identity)
        if self._state(target.identity) is State.FREED and state is not State.FREED:
            state = State.RETAINED  # it dangles, so it is drawn in red
        elif index in self._touched.get(outer.identity, ()):
            state = State.NEW
        for home, identities in self._by_lane.items():
            if target.identity in identities:
                yield Pointer(home, target.identity != identities[-1], state)

    def urgent_rows(self, stack: Stack) -> Iterable[int]:
        return [row for row in (stack.stray, *stack.fresh[-2:]) if row is not None]

    # What is where

    def _shown(self) -> list[int]:
        """The live arrays, and the freed ones that this line frees, touches or still points to."""
        frame = self._frame
        found: list[int | None] = [
            identity
            for identity, array in frame.memory.arrays.items()
            if self._seating.is_ours(array)
        ]
        found += [a.identity for _, a in self._board.pointers() if a.status is not Status.WILD]
        found += [event.array for event in frame.events if event.kind is EventKind.FREE]
        if frame.mistake:
            found.append(frame.mistake.array)
        return [each for each in dict.fromkeys(found) if each is not None and each in self._arrays]

    def _stays_in_place(self, identity: int) -> bool:
        """A lost array stands where it was for one last frame."""
        return identity not in self._leaks or self._leaks[identity] in self._frame.leaks

    def _outer_arrays_among(self, shown: list[int]) -> list[Array]:
        """Every `data` before every `heights`, and the newer first."""
        arrays = [self._arrays[identity] for identity in shown if self._stays_in_place(identity)]
        outers = [array for array in arrays if array.role is not Role.COLUMN]
        return sorted(
            outers, key=lambda a: (a.role is Role.HEIGHTS, -self._seating.age(a.identity))
        )

    def _columns_by_lane(self, shown: list[int]) -> dict[int, list[int]]:
        """At most two arrays to a lane, the older first."""
        homes = dict(self._seating.homes)
        if data := self._board.data_array:  # a pointer may dangle from an earlier call
            for column, array in self._board.columns.items():
                homes.setdefault(array.identity, column + self._seating.offset(data.identity))
        lanes = defaultdict(list)
        for identity in shown:
            is_column = self._arrays[identity].role is Role.COLUMN
            if is_column and identity in homes and self._stays_in_place(identity):
                lanes[homes[identity]].append(identity)
        return {home: sorted(each, key=self._seating.age)[-2:] for home, each in lanes.items()}

    def _is_seated(self, identity: int) -> bool:
        is_outer = any(array.identity == identity for array in self._outer_arrays)
        return is_outer or any(identity in each for each in self._by_lane.values())

    def _find_stray_slot(self) -> int | None:
        """The position of a mistake in an outer array. One far outside is drawn just outside."""
        span = self._seating.span
        for array in self._outer_arrays:
            if (index := self._stray(array.identity)) is not None:
                position = index + self._seating.offset(array.identity)
                return max(span.start - 1, min(position, span.stop))
        return None

    def _busy(self) -> Iterator[int]:
        if self._stray_slot is not None:
            yield self._stray_slot
        for position, identities in self._by_lane.items():
            if any(each in self._touched or self._stray(each) is not None for each in identities):
                yield position
        for array in self._outer_arrays:
            for index in self._touched.get(array.identity, ()):
                yield index + self._seating.offset(array.identity)
        for position, identities in self._by_lane.items():
            if any(each not in self._seating.old for each in identities):
                yield position

    # How each looks

    def _state(self, identity: int) -> State:
        if identity in self._leaks:
            return State.RETAINED
        if identity not in self._frame.memory.arrays:
            return State.FREED
        return State.KEPT if identity in self._seating.old else State.NEW

    def _stray(self, identity: int) -> int | None:
        mistake = self._frame.mistake
        if mistake is None or mistake.array != identity:
            return None
        return mistake.offset // _ENTRY_BYTES[self._arrays[identity].role]

    def _stack(self, identity: int) -> Stack:
        array, state = self._arrays[identity], self._state(identity)
        column = array.owner.label.column if array.owner and state is not State.FREED else None
        height = None  # within a call a height may lag, so no cell is called spare until it ends
        if column is not None and self._frame.source is None:
            height = self._board.height(column)
        fresh, name = self._touched.get(identity, ()), self._name(array, state)
        return Stack(state, array.cells, fresh, height, name, self._stray(identity))

    def _name(self, array: Array, state: State) -> str:
        if state is State.RETAINED:
            return "lost"
        if state is State.FREED:
            return "freed"
        if array.owner:
            return ""
        return array.name or ("" if self._is_moving_house(array.identity) else "a local")

    def _is_moving_house(self, identity: int) -> bool:
        """Whether a column is on its way from an old `data` to a new one."""
        data, old = self._board.data_array, self._seating.old
        has_its_old_data = data is not None and data.usable and data.identity in old
        return identity in old and not has_its_old_data

    def _outer(self, array: Array) -> Outer:
        field = Field(array.role)
        own, age = self._board.outer(field), "old" if array.identity in self._seating.old else "new"
        is_own = own is not None and own.identity == array.identity
        label = str(field) if is_own else array.name or f"{age} {field}"
        return Outer(field, label, self._state(array.identity))


def _covering(span: range, start: int, stop: int) -> range:
    return range(min(span.start, start), max(span.stop, stop))
