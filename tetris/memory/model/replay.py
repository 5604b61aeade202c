"""A recorded game as frames: memory after each line that ran, with what that line did."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tetris.memory.model.change import Change
from tetris.memory.model.events import (
    Event,
    EventKind,
    Held,
    Memory,
    events_between,
    memory_of,
    role_of,
)
from tetris.memory.model.outcome import Fault, Lost, Moment, Outcome, Role, SourceLine
from tetris.memory.model.snapshot import AIR, Array, Columns, Site

_TYPES = {r"\*\s*[\[)]": Role.DATA, r"\b(int|long|unsigned|size_t)\s*[\[)]": Role.HEIGHTS}
_ASSIGNED = re.compile(r"(?<![\w.>\]])([A-Za-z_]\w*)\s*=(?!=)[^=;]*\b(?:new|[cm]alloc)\b")
_SAVED = re.compile(
    r"\*\s*(?:const\s+)?(\w+)\s*=\s*(?:this->)?(data|heights)\s*(\[[^\[\]]*\])?\s*;"
)


class Leak(NamedTuple):
    held: Held
    allocated_at: SourceLine | None
    lost_at: SourceLine | None
    holder: str = ""


class Frame(NamedTuple):
    source: SourceLine | None
    memory: Memory
    events: Sequence[Event] = ()
    fault: Fault | None = None
    leaks: Sequence[Leak] = ()  # the arrays that this line loses
    life: tuple[SourceLine | None, ...] = ()  # where the fault's array was allocated, and freed


class Recording(NamedTuple):
    """One call."""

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


class TracedCall(NamedTuple):
    """One step of a trace."""

    change: Change
    recording: Recording | None = None  # where the code is a student's, and was recorded
    expected: Columns | None = None  # the right board, at the first call that leaves another
    remark: str = ""
    blames: Mapping[int, str] = {}  # frames whose harm shows only afterwards


class Recorder:
    """Takes a game's outcomes in order."""

    def __init__(self, cpp: bool) -> None:
        self.births: dict[int, SourceLine | None] = {}  # by identity
        self._deaths: dict[int, SourceLine | None] = {}
        self._cpp = cpp

    def recording(self, outcome: Outcome, lines: Mapping[Site, SourceLine | None]) -> Recording:
        """`lines` has the site of each moment and fault."""
        roles = self._roles(outcome, lines)
        start = memory = memory_of(outcome.before, (), roles)
        frames: list[Frame] = []
        names: dict[int, str] = {}
        last: Moment | None = None
        for moment in outcome.moments:
            source, earlier = lines[moment.site], memory
            if not (last and last.boards is moment.boards and last.loose is moment.loose):
                memory = memory_of(moment.boards, moment.loose, roles)
            events = [] if memory is earlier else events_between(earlier, memory, source)
            for event in events:
                if event.kind is EventKind.ALLOCATE and event.array is not None:
                    self.births[event.array] = source
                elif event.kind is EventKind.FREE and event.array is not None:
                    self._deaths[event.array] = source
            if self._cpp and memory is not earlier:
                memory = _named(memory, earlier, events, frames, names)
            array = moment.fault.array or 0 if moment.fault else 0
            life = self.births.get(array), self._deaths.get(array)
            _append(frames, Frame(source, memory, events, moment.fault, (), life))
            last = moment
        for fault in outcome.faults:
            if all(frame.fault is not fault for frame in frames):
                _append(frames, Frame(lines[fault.site], memory, (), fault))
        if outcome.lost and not frames:
            frames.append(Frame(None, start))
        for lost in outcome.lost:
            self._mark_lost(lost, start, frames, outcome.cut_short)
        end = memory if outcome.after is None else memory_of(outcome.after, (), roles)
        return Recording(outcome, start, frames, end)

    def _roles(self, outcome: Outcome, lines: Mapping[Site, SourceLine | None]) -> dict[int, Role]:
        """What an array is for shows when a board points to it, which may be much later."""
        states = [outcome.before, *(each.boards for each in outcome.moments), outcome.after or {}]
        roles = {
            array.identity: role_of(label)
            for boards in {id(each): each for each in states}.values()
            for board in boards.values()
            for label, array in board.arrays().items()
        }
        lasting = (
            {each.array.identity for each in outcome.moments[-1].loose}
            if outcome.moments
            else set()
        )
        lasting -= {each.array.identity for each in outcome.lost}
        for moment in outcome.moments:
            for loose in moment.loose:
                identity = loose.array.identity
                # One that outlives a call that returns, and is not lost, is a table of theirs.
                if identity in roles or (identity in lasting and outcome.after is not None):
                    continue
                if self._cpp:
                    roles[identity] = _declared_role(lines[moment.site])
                elif _is_column(loose.array):
                    roles[identity] = Role.COLUMN
        return roles

    def _mark_lost(self, lost: Lost, start: Memory, frames: list[Frame], cut_short: bool) -> None:
        """It is lost where the last pointer that we can see goes, or else when the call returns."""
        identity = lost.array.identity
        memories = [start, *(frame.memory for frame in frames)]
        pointed = [n for n, memory in enumerate(memories) if identity in _pointed_to(memory)]
        index = min(pointed[-1], len(frames) - 1) if pointed else len(frames) - 1
        known = (m.arrays[identity] for m in reversed(memories) if identity in m.arrays)
        held = next(known, Held(Role.COLUMN, lost.array, lost.array.cells))
        unseen = cut_short and index == len(frames) - 1
        leak = Leak(
            held, self.births.get(identity), None if unseen else frames[index].source, lost.holder
        )
        frames[index] = frames[index]._replace(leaks=[*frames[index].leaks, leak])


def sites_of(outcome: Outcome) -> Iterator[Site]:
    yield from (moment.site for moment in outcome.moments)
    yield from (fault.site for fault in outcome.faults)


def _append(frames: list[Frame], frame: Frame) -> None:
    """A line that only reads is one frame, however often it reads."""
    last = frames[-1] if frames else None
    quiet = not frame.events and not frame.fault
    if quiet and (frame.source is None or (last and last.source == frame.source)):
        return
    if last and last.source == frame.source and not last.events and not last.fault:
        frames.pop()
    frames.append(frame)


def _pointed_to(memory: Memory) -> set[int]:
    found = {identity for identity, held in memory.arrays.items() if held.owner}
    for held in memory.arrays.values():
        found |= {entry.identity for entry in held.entries if isinstance(entry, Array)}
    return found


def _is_column(array: Array) -> bool:
    return bool(array.cells) and all(cell == AIR or cell.isalpha() for cell in array.cells)


def _declared_role(source: SourceLine | None) -> Role:
    allocation = re.search(r"\b(?:new|sizeof)\b[^;]*", source.text) if source else None
    text = allocation[0] if allocation else ""
    return next((role for sign, role in _TYPES.items() if re.search(sign, text)), Role.COLUMN)


def _named(
    memory: Memory, earlier: Memory, events: list[Event], frames: list[Frame], names: dict[int, str]
) -> Memory:
    """C++ keeps no names at run time, so they are read from the lines that have just run."""
    for event in events:
        if event.kind is EventKind.ALLOCATE and event.source and event.array is not None:
            found = _ASSIGNED.findall(event.source.text)
            if len(found) == 1 and found[0] not in ("heights", "data"):
                names[event.array] = found[0]
    for identity, held in memory.arrays.items():
        was = earlier.arrays.get(identity)
        if was and was.owner and not held.owner and events:
            names[identity] = (
                _saved_as(held.role, frames) if events[0].kind is EventKind.REPOINT else ""
            )
    arrays = {k: h._replace(name=names.get(k, "")) for k, h in memory.arrays.items()}
    return memory._replace(arrays=arrays)


def _saved_as(role: Role, frames: list[Frame]) -> str:
    """The local of a line such as `char* old = data[c];`, since the last array was freed."""
    for frame in reversed(frames):
        if any(event.kind is EventKind.FREE for event in frame.events):
            break
        for name, field, index in _SAVED.findall(frame.source.text if frame.source else ""):
            if role is (Role.COLUMN if index else Role(field)) and (field == "data" or not index):
                return str(name)
    return ""
