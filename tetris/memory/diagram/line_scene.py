"""The scene after one line of a student's source.

Boards that share arrays are drawn together, so that each array is drawn once.
"""

import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tetris.files.styled import shortened
from tetris.memory.diagram.diagram import Lane, Outer, Pointer, Slot, Stack, State, entry_signs
from tetris.memory.diagram.lanes import History, LanePlan, covering
from tetris.memory.diagram.layout import Scene
from tetris.memory.model.events import EventKind
from tetris.memory.model.outcome import Leak
from tetris.memory.model.phase import Phase
from tetris.memory.model.recording import Frame
from tetris.memory.model.snapshot import Array, Field, Role, Snapshot

_ENTRY_BYTES = {Role.COLUMN: 1, Role.HEIGHTS: struct.calcsize("i"), Role.DATA: struct.calcsize("P")}
_LONGEST_NAME = 10  # of a board


class OnTheShelf(NamedTuple):
    """An array that stands in no lane."""

    array: Array
    state: State
    leak: Leak | None = None
    stray: int | None = None  # the index at which this line makes a mistake


class LineScene(Scene):
    """Make one for each frame in order, since each adds to the history."""

    def __init__(self, frame: Frame, plan: LanePlan, history: History) -> None:
        history.arrays |= frame.memory.arrays
        history.leaks |= {leak.array.identity: leak for leak in frame.leaks}
        self._frame, self._plan = frame, plan
        self._arrays, self._leaks = history.arrays, history.leaks
        boards = frame.memory.boards  # one that is not yet made, or is gone, is not among them
        self._boards = {name: boards[name] for name in plan.boards if name in boards}
        self._board = boards.get(plan.board, Snapshot(width=None))
        self._touched = {event.array: event.indexes for event in frame.events}

        shown = self._shown()
        self._outer_arrays = self._outer_arrays_among(shown)
        self._by_lane = self._columns_by_lane(shown)
        self._stray_slot = self._find_stray_slot()
        self._signs = [entry_signs(array) for array in self._outer_arrays]
        self._shelved = [identity for identity in shown if not self._is_in_diagram(identity)]

        self.span = plan.span
        if self._stray_slot is not None:
            self.span = covering(self.span, self._stray_slot, self._stray_slot + 1)
        self.busy = list(self._busy())
        self.occupied = self._by_lane
        self.outers = list(map(self._outer, self._outer_arrays))
        self.widths = self._board.width, self._board.width
        self.named_widths = [
            (self._field_name(name, "width"), board.width) for name, board in self._boards.items()
        ]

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

    def slots(self, depth: int, positions: Sequence[int]) -> list[Slot | None]:
        return [self._slot(depth, position) for position in positions]

    def _slot(self, depth: int, position: int) -> Slot | None:
        identity, signs = self._outer_arrays[depth].identity, self._signs[depth]
        index = position - self._plan.offset(identity)
        is_stray = position == self._stray_slot and self._stray(identity) is not None
        if not 0 <= index < len(signs):
            return Slot(index, "", "", stray=True) if is_stray else None
        written = Phase.REPOINT if index in self._touched.get(identity, ()) else None
        return Slot(index, "", signs[index], written, is_stray)

    def pointers(self, depth: int, position: int, slot: Slot) -> Iterator[Pointer]:
        outer = self._outer_arrays[depth]
        index = position - self._plan.offset(outer.identity)
        target = outer.entries[index] if 0 <= index < len(outer.entries) else None
        if not isinstance(target, Array):
            return
        state = self._state(outer.identity)
        if self._state(target.identity) is State.FREED and state is not State.FREED:
            state = State.DANGLING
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
        found: list[int | None] = list(self._plan.in_view(frame.memory))
        found += [event.array for event in frame.events if event.kind is EventKind.FREE]
        if frame.mistake:
            found.append(frame.mistake.array)
        return [each for each in dict.fromkeys(found) if each is not None and each in self._arrays]

    def _stays_in_place(self, identity: int) -> bool:
        """A lost array stands where it was for one last frame."""
        return identity not in self._leaks or self._leaks[identity] in self._frame.leaks

    def _outer_arrays_among(self, shown: list[int]) -> list[Array]:
        """Every `data` before every `heights`. Of each, our own board's and the newer first."""
        arrays = [self._arrays[identity] for identity in shown if self._stays_in_place(identity)]
        outers = [array for array in arrays if array.role is not Role.COLUMN]
        outers.sort(key=lambda a: (a.identity in self._leaks, -self._plan.age(a.identity)))
        return sorted(outers, key=lambda a: (a.role is Role.HEIGHTS, self._is_anothers(a.identity)))

    def _is_anothers(self, identity: int) -> bool:
        return self._plan.is_anothers(self._arrays[identity], self._frame.memory)

    def _columns_by_lane(self, shown: list[int]) -> dict[int, list[int]]:
        """At most two arrays to a lane, the older first."""
        homes = dict(self._plan.homes)
        for board in self._boards.values():
            if data := board.data_array:  # a pointer may dangle from an earlier call
                for column, array in board.columns.items():
                    homes.setdefault(array.identity, column + self._plan.offset(data.identity))
        lanes = defaultdict(list)
        for identity in shown:
            is_column = self._arrays[identity].role is Role.COLUMN
            if is_column and identity in homes and self._stays_in_place(identity):
                lanes[homes[identity]].append(identity)
        for identities in lanes.values():
            identities.sort(key=self._plan.age)
            if len(identities) > 2:  # another board's array is the first to give way
                identities.sort(key=lambda identity: not self._is_anothers(identity))
        return {home: identities[-2:] for home, identities in lanes.items()}

    def _is_in_diagram(self, identity: int) -> bool:
        is_outer = any(array.identity == identity for array in self._outer_arrays)
        return is_outer or any(identity in each for each in self._by_lane.values())

    def _find_stray_slot(self) -> int | None:
        """The position of a mistake in an outer array. One far outside is drawn just outside."""
        span = self._plan.span
        for array in self._outer_arrays:
            if (index := self._stray(array.identity)) is not None:
                position = index + self._plan.offset(array.identity)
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
                yield index + self._plan.offset(array.identity)
        for position, identities in self._by_lane.items():
            if any(each not in self._plan.old for each in identities):
                yield position

    # How each looks

    def _state(self, identity: int) -> State:
        if identity in self._leaks:
            return State.RETAINED
        if identity not in self._frame.memory.arrays:
            return State.FREED
        return State.KEPT if identity in self._plan.old else State.NEW

    def _stray(self, identity: int) -> int | None:
        mistake = self._frame.mistake
        if mistake is None or mistake.array != identity:
            return None
        return mistake.offset // _ENTRY_BYTES[self._arrays[identity].role]

    def _stack(self, identity: int) -> Stack:
        array, state = self._arrays[identity], self._state(identity)
        owner = array.owner if identity in self._frame.memory.arrays else None
        height = None  # within a call a height may lag, so no cell is called spare until it ends
        if owner and owner.label.column is not None and self._frame.source is None:
            height = self._frame.memory.boards[owner.board].known_height(owner.label.column)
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
        data, old = self._board.data_array, self._plan.old
        has_its_old_data = data is not None and data.usable and data.identity in old
        return identity in old and not has_its_old_data

    def _field_name(self, board: str, field: str) -> str:
        return f"{shortened(board, _LONGEST_NAME)}.{field}" if self._plan.others else field

    def _outer(self, array: Array) -> Outer:
        field, state = Field(array.role), self._state(array.identity)
        age = "new" if state is State.NEW else "old"
        holders = [
            self._field_name(name, field)
            for name, board in self._boards.items()
            if (own := board.outer(field)) and own.identity == array.identity
        ]
        label = str(field) if holders else array.name or f"{age} {field}"
        outer = Outer(field, label, state)
        return outer._replace(holders=tuple(holders)) if self._plan.others else outer
