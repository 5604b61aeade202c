"""Follow the arrays of one game's boards: between calls, and if asked after every line."""

import sys
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import islice
from traceback import walk_stack
from types import FrameType
from typing import Any

from tetris.homework.runner.protocol import (
    MOST_CELLS,
    MOST_COLUMNS,
    MOST_RECORDED_BYTES,
    array_as_sent,
    snapshot_as_sent,
)
from tetris.homework.runner.python.guest.holders import holders_of
from tetris.homework.runner.python.guest.steps import StepCounter
from tetris.homework.runner.python.guest.wire import MOST_FRAMES, Wire
from tetris.memory.model.snapshot import Array, Snapshot, Status
from tetris.memory.observer import Observer, cells, entries, let_go, number, storage

_ARRAYS = (list, bytearray, array)
_WILD = Array(0, 0, 0, "", Status.WILD)


class Watch:
    """Holds one game's boards, and describes them as protocol.py has it."""

    def __init__(self, wire: Wire, first_identity: int = 1) -> None:
        self.boards: dict[int, Any] = {}
        self.destroyed: list[Any] = []  # they stay alive, so that what they still hold shows
        self.call = -1
        self.most_steps, self.counter = 0, StepCounter(wire)
        self._wire, self._moments_left = wire, 0
        self._observer = Observer(first_identity, MOST_CELLS)
        self._births: dict[int, int] = {}  # of each array that a board has had: the call
        self._place: list[str] = []
        self._last: object = None
        self._awaited: tuple[int, type] | None = None  # the slot and class of a copy to come

    def record(self, moments: int) -> None:
        self._moments_left = moments

    def snapshots(self) -> dict[int, Sequence[Any]]:
        snapshots = {slot: self._observer.snapshot(board) for slot, board in self.boards.items()}
        for key in self._observer.seen:
            self._births.setdefault(self._observer.held[key][0], self.call)
        return {slot: snapshot_as_sent(_bounded(each)) for slot, each in snapshots.items()}

    def leaks(self) -> list[Sequence[Any]]:
        """The arrays that the last snapshots lack, and that the student's code can still reach."""
        dropped = self._observer.take_unseen()
        dropped = {k: a for k, a in dropped.items() if k in self._births and len(a)}
        if not let_go(dropped):
            return []
        boards = [*self.boards.values(), *self.destroyed]
        holders = holders_of(set(map(id, dropped.values())), boards, self._wire.name_of)
        return [
            (_bare(identity, each), self._births[identity], holders[id(each)])
            for identity, each in dropped.items()
            if id(each) in holders
        ]

    @contextmanager
    def recording(self) -> Iterator[None]:
        self.counter.start(self.most_steps)
        if not self._moments_left:
            with _tracing(self.counter.on_call) if self.most_steps else nullcontext():
                yield
            return
        self._place, self._last, self._wire.bytes_sent = [], None, 0
        with _tracing(self._on_line):
            yield
        self._moment(None)  # the locals have gone, and with them the arrays that only they held
        self._observer.seen.clear()

    @contextmanager
    def looking_for_a_copy(self, slot: int, board_class: type) -> Iterator[None]:
        """A copy is watched from the first line that holds it, and not only once it is returned."""
        self._awaited = slot, board_class
        try:
            yield
        finally:
            self._awaited = None

    def _notice_a_copy(self, frame: FrameType) -> None:
        if self._awaited is None:
            return
        slot, board_class = self._awaited
        known = {id(board) for board in (*self.boards.values(), *self.destroyed)}
        for value in dict(frame.f_locals).values():
            if type(value) is board_class and id(value) not in known:
                self.boards.setdefault(slot, value)

    def _on_line(self, frame: FrameType, event: str, _: object) -> Any:
        """Python calls this before a line runs, so what is seen is the work of the last one."""
        place = self._wire.place(frame.f_code.co_filename, frame.f_lineno)
        if not place:
            return None
        if not self._moments_left:
            frame.f_trace = self.counter.on_step if self.most_steps else None
            return frame.f_trace
        if event in ("line", "return"):
            self._notice_a_copy(frame)
            self._moment(frame)
            caller = self._wire.stack(frame.f_back)
            self._place = caller if event == "return" and caller else place + caller
        return self._on_line

    def _moment(self, frame: FrameType | None) -> None:
        if not self._place or not self._moments_left:
            return
        try:
            self._observer.seen.clear()
            state = {"boards": self.snapshots(), "unattached": self._unattached(frame)}
        except RecursionError:  # to go on deeper would overflow a browser's own stack
            raise
        except Exception:  # a field is not yet a sequence
            state = {}
        self._wire.send(at=self._place, **({} if state == self._last else state))
        self._last = state
        self._moments_left -= 1
        if not self._moments_left or self._wire.bytes_sent > MOST_RECORDED_BYTES:
            self._moments_left = 0
            self._wire.send(truncated=True)

    def _unattached(self, frame: FrameType | None) -> list[Any]:
        observer, names = self._observer, dict[int, str]()
        attached = set(observer.seen)
        for name, key in self._locals(frame):
            names.setdefault(key, name)
        others = observer.take_unseen()
        let_go(others)
        observer.hold(others)
        held = [(key, each) for key, (_, each) in observer.held.items() if key not in attached]
        return [self._described(each, names.get(key, "")) for key, each in held]

    def _locals(self, frame: FrameType | None) -> Iterator[tuple[str, int]]:
        """Of the innermost frames. A recursion may have a thousand."""
        for each, _ in islice(walk_stack(frame) if frame else (), MOST_FRAMES):
            if self._wire.name_of(each.f_code.co_filename):
                for name, value in dict(each.f_locals).items():
                    known = id(value) in self._observer.held
                    if known or (isinstance(value, _ARRAYS) and len(value) <= MOST_CELLS):
                        self._observer.array_of(value)
                        yield name, id(value)

    def _described(self, sequence: Any, name: str) -> list[Any]:
        numbers = pointers = None
        if len(sequence) <= MOST_COLUMNS:
            items = entries(sequence)
            if all(item is None or isinstance(item, int) for item in items):
                numbers = list(map(number, items))
            if all(item is None or hasattr(item, "__len__") for item in items):
                pointers = list(map(self._pointer, items))
        seen = self._observer.array_of(sequence, cells(sequence, MOST_CELLS))
        return [array_as_sent(seen), numbers, pointers, name]

    def _pointer(self, target: Any) -> Sequence[Any] | None:
        if target is None:
            return None
        if id(target := storage(target)) not in self._observer.held:
            return array_as_sent(_WILD)
        identity, _ = self._observer.held[id(target)]
        return _bare(identity, target)


@contextmanager
def _tracing(function: Callable[[FrameType, str, object], Any]) -> Iterator[None]:
    sys.settrace(function)
    try:
        yield
    finally:
        sys.settrace(None)


def _bare(identity: int, sequence: Any) -> Sequence[Any] | None:
    """An array without its cells."""
    return array_as_sent(Array(identity, len(sequence), len(sequence)))


def _bounded(snapshot: Snapshot) -> Snapshot:
    """A wrong board can be of any size, and a reply cannot."""
    if len(snapshot.columns) <= MOST_COLUMNS:
        return snapshot
    return snapshot._replace(
        heights={c: height for c, height in snapshot.heights.items() if c < MOST_COLUMNS},
        columns={c: array for c, array in snapshot.columns.items() if c < MOST_COLUMNS},
    )
