"""All that was seen of one call of a student's class, whichever language it is in."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from tetris.memory.model.change import Change
from tetris.memory.model.kinds import Kind
from tetris.memory.model.snapshot import Array, Site, Snapshot
from tetris.script.calls import Call

Snapshots: TypeAlias = Mapping[str, Snapshot]  # by the boards' names


class SourceLine(NamedTuple):
    file: str
    line: int
    text: str


class Access(StrEnum):
    READ = "read"
    WRITE = "write"
    FREE = "free"


class Fault(NamedTuple):
    """Something that the code was caught doing. One with no `access` ends the call."""

    kind: Kind
    detail: str
    site: Site = None
    cause: str = ""  # tells two faults of one kind apart, as an exception's type does
    access: Access | None = None
    array: int | None = None  # the identity of the array that it concerns
    entry: int | None = None  # its index, which may lie outside it


class Lost(NamedTuple):
    """An array that no board points to any more, and that was not freed."""

    array: Array
    birth: Call | None  # None if the checker put it there
    holder: str = ""  # in Python, what still refers to it


class Role(StrEnum):
    COLUMN = "column"
    HEIGHTS = "heights"
    DATA = "data"


class Loose(NamedTuple):
    """A live array that no board points to, in each way that its contents can be read."""

    array: Array  # as cells
    numbers: tuple[int | None, ...] | None  # as heights
    pointers: tuple[Array | None, ...] | None  # as data
    name: str = ""  # of a local that points to it


class Moment(NamedTuple):
    """Memory just after a line of source has done something."""

    site: Site
    boards: Snapshots
    loose: tuple[Loose, ...]
    fault: Fault | None = None


class Outcome(NamedTuple):
    call: Call
    before: Snapshots
    after: Snapshots | None  # None if the call did not return
    result: int | str | None = None
    faults: tuple[Fault, ...] = ()
    lost: tuple[Lost, ...] = ()
    moments: tuple[Moment, ...] = ()  # only when it is recorded line by line
    cut_short: bool = False  # the recording reached its limit

    def change(self) -> Change:
        """For a call that did not return, as far as it was seen to get."""
        last = self.moments[-1].boards if self.moments else self.before
        after = last if self.after is None else self.after
        unfreed = [each.array.identity for each in self.lost]
        if self.after is None and self.moments:
            unfreed += [each.array.identity for each in self.moments[-1].loose]
        name = self.call.board
        unfreed += [
            array.identity
            for other, board in after.items()
            if other != name
            for array in board.arrays().values()
        ]
        return Change(
            self.call,
            self.before.get(name, Snapshot()),
            after.get(name, Snapshot()),
            frozenset(unfreed),
            self.before.get(self.call.original or ""),
        )
