"""Which boards the scenes of one recorded call show, and where each array stands.

Each array keeps one lane through a call: the slot that points to it in the end, or else the
last that did. One that no slot ever points to, or that is lost, goes on the *shelf*.
"""

from collections.abc import Iterator

from tetris.memory.model.events import Memory
from tetris.memory.model.outcome import Leak
from tetris.memory.model.recording import Recording
from tetris.memory.model.sharing import boards_sharing, pointers_to
from tetris.memory.model.snapshot import Array, Role, Status


class History:
    """What a game has shown so far. Arrays go by their identity, here and below."""

    def __init__(self) -> None:
        self.arrays: dict[int, Array] = {}  # as each was last seen, for drawing it once freed
        self.leaks: dict[int, Leak] = {}


class LanePlan:
    """The lane of each array, through all the frames of one call."""

    def __init__(self, recording: Recording, history: History) -> None:
        outcome = recording.outcome
        self.board, self.old = outcome.call.board, recording.start.arrays
        self._shift = outcome.change().shift if outcome.returned else outcome.call.shift
        memories = list({id(each): each for each in [*recording.memories, recording.end]}.values())
        self.others = sorted(_entangled(self.board, recording, memories))
        self.boards = [self.board, *self.others]
        self.homes: dict[int, int] = {}
        self.span = range(0)
        self._ages: dict[int, int] = {}
        for memory in memories:
            for identity in memory.arrays:
                self._ages.setdefault(identity, len(self._ages))
            known = (memory.arrays.get(n) or history.arrays.get(n) for n in self.in_view(memory))
            outers = [array for array in known if array and array.role is not Role.COLUMN]
            # The last to place a column decides, and that should be our own board's `data`.
            for outer in sorted(outers, key=lambda array: not self.is_anothers(array, memory)):
                self._place_columns_of(outer)

    def _place_columns_of(self, outer: Array) -> None:
        offset = self.offset(outer.identity)
        self.span = covering(self.span, offset, offset + len(outer.entries))
        for index, target in outer.targets():
            if target.usable:
                self.homes[target.identity] = index + offset

    def in_view(self, memory: Memory) -> Iterator[int]:
        """What the boards that are drawn point to, even if it is freed, and what no board does."""
        for identity, array in memory.arrays.items():
            if array.owner is None or array.owner.board in self.boards:
                yield identity
        for name in self.boards:
            for _, array in memory.boards[name].pointers() if name in memory.boards else ():
                owner = memory.arrays.get(array.identity, array).owner
                is_listed = owner is not None and owner.board in self.boards
                if array.status is not Status.WILD and not is_listed:
                    yield array.identity

    def is_anothers(self, array: Array, memory: Memory) -> bool:
        """Whether other boards point to it, and the call's own does not."""
        if not self.others:
            return False
        holders = [each.board for each in pointers_to(array.identity, memory.boards)]
        return bool(holders) and self.board not in holders

    def offset(self, outer: int) -> int:
        """The position of an outer array's first slot."""
        return self._shift if outer in self.old else 0

    def age(self, identity: int) -> int:
        """Larger for an array that appears later."""
        return self._ages.get(identity, -1)


def _entangled(board: str, recording: Recording, memories: list[Memory]) -> set[str]:
    """The other boards that share an array with this one, or whose arrays the call changes."""
    found = {name for memory in memories for name in boards_sharing(board, memory.boards)}
    for event in recording.events:
        array = recording.start.arrays.get(event.array or 0)
        found.add(array.owner.board if array and array.owner else event.board)
    return found - {board, ""}


def covering(span: range, start: int, stop: int) -> range:
    return range(min(span.start, start), max(span.stop, stop))
