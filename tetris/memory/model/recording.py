"""What a trace holds for each call: its change and, for a student's code, its frames."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tetris.memory.model.change import Change
from tetris.memory.model.events import Event, Memory
from tetris.memory.model.mistake import Cause, Mistake
from tetris.memory.model.outcome import Leak, Outcome, SourceLine
from tetris.memory.model.snapshot import Columns, Site
from tetris.script.calls import DEFINITIONS, Place


class Frame(NamedTuple):
    """Memory after one line of source, and what that line did."""

    source: SourceLine | None
    memory: Memory
    events: Sequence[Event] = ()
    leaks: Sequence[Leak] = ()  # the arrays that this line loses
    mistake: Mistake | None = None
    # Of the array that the mistake concerns:
    allocated_at: SourceLine | None = None
    freed_at: SourceLine | None = None
    site: Site = None
    loops: tuple[int, ...] = ()  # a number for each run of a loop that holds it, outermost first


class Recording(NamedTuple):
    """One call, line by line."""

    outcome: Outcome
    start: Memory
    frames: list[Frame]
    end: Memory

    @property
    def events(self) -> list[Event]:
        return [event for frame in self.frames for event in frame.events]

    @property
    def leaks(self) -> list[Leak]:
        return [leak for frame in self.frames for leak in frame.leaks]

    @property
    def memories(self) -> list[Memory]:
        """Before each frame, and then after the last."""
        return [self.start, *(frame.memory for frame in self.frames)]

    @property
    def faults(self) -> list[tuple[Mistake, SourceLine | None]]:
        """What the code was caught at. A line that repeats a kind of mistake is listed once."""
        found, seen = [], set()
        for frame in self.frames:
            if mistake := frame.mistake:
                # Two unset variables on one line are two mistakes.
                variable = mistake.origin if mistake.cause is Cause.UNSET_VALUE else None
                key = frame.source, mistake.kind, mistake.cause, variable
                if key not in seen:
                    seen.add(key)
                    found.append((mistake, frame.source))
        return found


class TracedCall(NamedTuple):
    """One call of a trace, with all that is shown of it."""

    change: Change
    place: Place = Place(1, 0, 0)  # in the script
    written: str = ""  # a call that gives a name its board, as the script spells it
    # Where the code is a student's:
    recording: Recording | None = None
    expected: Columns | None = None  # the right board, at the first call that leaves another
    remark: str = ""
    blames: Mapping[int, str] = {}  # by frame: the harm that it does, which shows only afterwards

    def at(self, place: Place, statement: str) -> "TracedCall":
        """A method's call reads the same in either language, but a definition does not."""
        written = " ".join(statement.split()) if self.change.call.method in DEFINITIONS else ""
        return self._replace(place=place, written=written)

    @property
    def frames(self) -> list[Frame]:
        return self.recording.frames if self.recording else []

    @property
    def is_truncated(self) -> bool:
        return self.recording is not None and self.recording.outcome.truncated
