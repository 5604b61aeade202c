"""The diagram of memory after one line of a student's source.

Each array keeps one lane through a call: the slot that points to it in the end, or else the
last that did. One that no slot ever points to, or that is lost, goes on the shelf.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tetris.memory.draw.diagram import (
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
from tetris.memory.model.events import EventKind
from tetris.memory.model.outcome import Leak
from tetris.memory.model.recording import Frame, Recording
from tetris.memory.model.snapshot import Array, Field, Role, Snapshot, Status


class Shelved(NamedTuple):
    held: Array
    state: State
    leak: Leak | None = None
    stray: int | None = None


class Scenery:
    """Takes a game's calls in order, and each call's frames in order."""

    def __init__(self, across: Room, up: Room) -> None:
        self._across, self._up = across, up
        self._known: dict[int, Array] = {}  # as each was last seen, for drawing it once freed
        self._leaks: dict[int, Leak] = {}

    def begin(self, recording: Recording) -> None:
        self._name, self._old = recording.outcome.call.board, recording.start.arrays
        self._shift = recording.outcome.change().shift
        if recording.outcome.after is None:
            self._shift = recording.outcome.call.shift
        self._homes: dict[int, int] = {}
        self._ages: dict[int, int] = {}
        self._span = range(0)
        self._known |= self._old
        memories = [recording.start, *(frame.memory for frame in recording.frames), recording.end]
        for memory in {id(each): each for each in memories}.values():
            for identity, held in memory.arrays.items():
                self._ages.setdefault(identity, len(self._ages))
                if held.role is not Role.COLUMN and self._is_ours(held):
                    self._place(identity, held)

    def _is_ours(self, held: Array) -> bool:
        return held.owner is None or held.owner[0] == self._name

    def _offset(self, identity: int) -> int:
        return self._shift if identity in self._old else 0

    def _place(self, identity: int, outer: Array) -> None:
        offset, span = self._offset(identity), self._span
        self._span = range(min(span.start, offset), max(span.stop, offset + len(outer.entries)))
        for index, entry in enumerate(outer.entries):
            if isinstance(entry, Array) and entry.usable:
                self._homes[entry.identity] = index + offset

    def lay_out(self, frame: Frame) -> tuple[Diagram, list[Shelved]]:
        self._known |= frame.memory.arrays
        self._leaks |= {leak.array.identity: leak for leak in frame.leaks}
        self._frame = frame
        self._board = frame.memory.boards.get(self._name, Snapshot())
        self._touched = {event.array: event.indexes for event in frame.events}
        shown = self._shown()
        outers = [k for k in shown if self._known[k].role is not Role.COLUMN and self._in_place(k)]
        outers.sort(key=lambda k: (self._known[k].role is Role.HEIGHTS, -self._ages.get(k, -1)))
        by_lane = self._by_lane(shown, outers)

        busy = [
            p
            for p, ks in by_lane.items()
            if any(k in self._touched or self._stray(k) is not None for k in ks)
        ]
        busy += [i + self._offset(k) for k in outers for i in self._touched.get(k, ())]
        strays = [i + self._offset(k) for k in outers if (i := self._stray(k)) is not None]
        span = self._span
        strays = [max(span.start - 1, min(each, span.stop)) for each in strays]
        span = range(min([span.start, *strays]), max([span.stop, *(each + 1 for each in strays)]))
        fresh = [p for p, ks in by_lane.items() if any(k not in self._old for k in ks)]
        positions = window(span, [*strays, *busy, *fresh], by_lane, self._across)
        lanes = [None if p is None else self._lane(p, by_lane.get(p, [])) for p in positions]
        stacks = [stack for lane in lanes if lane for stack in lane.stacks]
        first = [
            row for stack in stacks for row in (stack.stray, *stack.fresh[-2:]) if row is not None
        ]
        rows, tallest = rows_for(lanes, self._up, first)
        diagram = Diagram(
            lanes,
            rows,
            frozenset(),
            [self._outer(identity, positions, strays) for identity in outers],
            list(self._arrows(outers, positions, by_lane)),
            (self._board.width, self._board.width),
            note_of(len(span), positions, None, tallest, rows),
            next((positions.index(p) for p in (*strays, *busy, *fresh) if p in positions), -1),
        )
        placed = {
            *outers,
            *(identity for identities in by_lane.values() for identity in identities),
        }
        shelf = [
            Shelved(self._known[k], self._state(k), None, self._stray(k))
            for k in shown
            if k not in placed and k not in self._leaks
        ]
        return diagram, shelf + [Shelved(k.array, State.RETAINED, k) for k in self._leaks.values()]

    def _shown(self) -> list[int]:
        """The live arrays, and the freed ones that this line frees, touches or still points to."""
        frame = self._frame
        live = [k for k, held in frame.memory.arrays.items() if self._is_ours(held)]
        pointers = [array for _, array in self._board.pointers()]
        others = [array.identity for array in pointers if array.status is not Status.WILD]
        others += [e.array or 0 for e in frame.events if e.kind is EventKind.FREE]
        others += [frame.mistake.array or 0] if frame.mistake else []
        return [identity for identity in dict.fromkeys(live + others) if identity in self._known]

    def _in_place(self, identity: int) -> bool:
        """A lost array stands where it was for one last frame."""
        return identity not in self._leaks or self._leaks[identity] in self._frame.leaks

    def _by_lane(self, shown: list[int], outers: list[int]) -> dict[int, list[int]]:
        """At most two arrays to a lane, the older first."""
        homes = dict(self._homes)
        if data := self._board.data_array:  # a pointer may dangle from an earlier call
            for column, array in self._board.columns.items():
                homes.setdefault(array.identity, column + self._offset(data.identity))
        found = defaultdict(list)
        for identity in shown:
            if identity in homes and identity not in outers and self._in_place(identity):
                found[homes[identity]].append(identity)
        return {p: sorted(ks, key=lambda k: self._ages.get(k, -1))[-2:] for p, ks in found.items()}

    def _state(self, identity: int) -> State:
        if identity in self._leaks:
            return State.RETAINED
        if identity not in self._frame.memory.arrays:
            return State.FREED
        return State.KEPT if identity in self._old else State.NEW

    def _stray(self, identity: int) -> int | None:
        fault = self._frame.mistake
        return (fault.entry or 0) if fault and fault.array == identity else None

    def _lane(self, position: int, identities: list[int]) -> Lane:
        stacks = list(map(self._stack, identities))
        return Lane(position, stacks[0] if stacks[1:] else None, stacks[-1] if stacks else None)

    def _stack(self, identity: int) -> Stack:
        held, state = self._known[identity], self._state(identity)
        column = held.owner[1].column if held.owner and state is not State.FREED else None
        names = {State.RETAINED: "lost", State.FREED: "freed"}
        unnamed = "a local" if self._has_no_pointer(identity) else ""
        return Stack(
            state,
            held.cells,
            self._touched.get(identity, ()),
            None if column is None or self._frame.source else self._board.height(column),
            names.get(state) or ("" if held.owner else held.name or unnamed),
            self._stray(identity),
        )

    def _has_no_pointer(self, identity: int) -> bool:
        """A column that is on its way from an old `data` to a new one needs no name."""
        was = self._old.get(identity)
        return not was or bool(
            self._board.data_array
            and self._board.data_array.identity in self._old
            and self._board.data_array.usable
        )

    def _outer(self, identity: int, positions: list[int | None], strays: list[int]) -> Outer:
        held, state, offset = self._known[identity], self._state(identity), self._offset(identity)
        field = Field(held.role)
        own = self._board.outer(field)
        if own and own.identity == identity:
            label = str(field)
        else:
            label = held.name or f"{'old' if identity in self._old else 'new'} {field}"
        stray = strays[0] if strays and self._stray(identity) is not None else None

        def slot(position: int) -> Slot | None:
            if not 0 <= (index := position - offset) < len(held.entries):
                return Slot(index, "", "", None, True) if position == stray else None
            entry = held.entries[index]
            if field is Field.DATA:
                sign = pointer_sign(entry if isinstance(entry, Array) else None)
            else:
                sign = number_sign(entry if isinstance(entry, int) else None)
            written = Phase.REPOINT if index in self._touched.get(identity, ()) else None
            return Slot(index, "", sign, written, position == stray)

        return Outer(field, label, state, [None if p is None else slot(p) for p in positions])

    def _arrows(
        self, outers: list[int], positions: list[int | None], by_lane: dict[int, list[int]]
    ) -> Iterator[Arrow]:
        ends = {
            identity: (positions.index(position), identity != identities[-1])
            for position, identities in by_lane.items()
            if position in positions
            for identity in identities
        }
        for depth, outer in enumerate(outers):
            state, offset = self._state(outer), self._offset(outer)
            for index, entry in enumerate(self._known[outer].entries):
                if (
                    isinstance(entry, Array)
                    and entry.identity in ends
                    and index + offset in positions
                ):
                    moved = index in self._touched.get(outer, ())
                    dangles = self._state(entry.identity) is State.FREED
                    look = (
                        State.RETAINED
                        if dangles and state is not State.FREED
                        else State.NEW
                        if moved
                        else state
                    )
                    yield Arrow(depth, positions.index(index + offset), *ends[entry.identity], look)
