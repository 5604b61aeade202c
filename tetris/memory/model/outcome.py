"""All that was seen of one call of a student's class, whichever language it is in."""

from typing import NamedTuple

from tetris.memory.model.change import Change
from tetris.memory.model.mistake import Mistake
from tetris.memory.model.snapshot import Array, Site, Snapshot, Snapshots
from tetris.script.calls import Call


class SourceLine(NamedTuple):
    """A line of a student's file, without its indentation."""

    file: str
    line: int
    text: str


class Leak(NamedTuple):
    """An array that no board points to any more, and that was not freed."""

    array: Array
    allocated_by: Call | None  # None if the checker put it there
    holder: str = ""  # in Python, what still refers to it
    # Known only from a recording:
    allocated_at: SourceLine | None = None
    lost_at: SourceLine | None = None
    was_a_boards: bool = False  # if not, only locals pointed to it


class Moment(NamedTuple):
    """Memory just after a line of source has done something."""

    site: Site
    boards: Snapshots
    unattached: tuple[Array, ...]  # the live arrays that no board points to
    mistake: Mistake | None = None
    repeat: Mistake | None = None  # one of a kind that the call has made already
    passed: tuple[tuple[Site, ...], ...] = ()  # code that ran since the last moment, and made none


class Outcome(NamedTuple):
    """What a player saw of one call."""

    call: Call
    before: Snapshots
    after: Snapshots | None  # None if the call did not return
    result: int | str | None = None
    mistakes: tuple[Mistake, ...] = ()  # those that the code was caught making
    leaks: tuple[Leak, ...] = ()
    moments: tuple[Moment, ...] = ()  # only when it is recorded line by line
    truncated: bool = False  # the recording reached its limit
    path: int = 0  # in C++, a hash of the branches that it took
    start: Moment | None = None  # in C++, memory as the recording begins
    is_costly: bool = False  # it took far more work than a call does, or ended the driver

    @property
    def returned(self) -> bool:
        return self.after is not None

    @property
    def is_recorded(self) -> bool:
        """Whether its moments tell all that it did."""
        return bool(self.moments) and not self.truncated

    def change(self) -> Change:
        """For a call that did not return, as far as it was seen to get."""
        unfreed = [leak.array for leak in self.leaks]
        if self.after is not None:
            after = self.after
        elif self.moments:
            after = self.moments[-1].boards
            unfreed += self.moments[-1].unattached
        else:
            after = self.before
        name = self.call.board
        for other, board in after.items():
            if other != name:
                unfreed += board.arrays().values()
        return Change(
            self.call,
            self.before.get(name, Snapshot()),
            after.get(name, Snapshot(width=None)),  # a board that is gone has no width
            frozenset(array.identity for array in unfreed),
            self.before.get(self.call.original or ""),
        )
