"""Turn a recorded call's moments into frames: its lines of source, and what each did."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from tetris.homework.runner.loops import LoopRuns
from tetris.homework.runner.program import Program
from tetris.homework.runner.protocol import frames_of
from tetris.memory.model.events import Event, EventKind, Memory, events_between, memory_of
from tetris.memory.model.mistake import Cause, Mistake
from tetris.memory.model.outcome import Leak, Moment, Outcome, SourceLine
from tetris.memory.model.recording import Frame, Recording
from tetris.memory.model.snapshot import Role, Site

Lines: TypeAlias = Mapping[Site, SourceLine | None]


class Recorder:
    """Takes each game's outcomes in order."""

    def __init__(self, program: Program) -> None:
        self._player, self._index = program.player, program.index
        self._loops = LoopRuns(program)
        # By each array's identity:
        self._allocated_at: dict[int | None, SourceLine | None] = {}
        self._freed_at: dict[int | None, SourceLine | None] = {}

    def look_up(self, outcomes: Iterable[Outcome | None]) -> None:
        """Have the player learn the lines of many recordings at once, which is quicker."""
        self._player.locate_all({site for each in outcomes if each for site in _sites(each)})

    def lines_run(self, outcome: Outcome) -> frozenset[SourceLine]:
        steps = {site for moment in outcome.moments for site in moment.passed}
        sites = [each.site for each in outcome.moments] + [each.site for each in outcome.mistakes]
        frames = {f for site in (*sites, *(step[1:] for step in steps)) for f in frames_of(site)}
        seen, begun = (
            set(filter(None, self._player.locate_all(each).values()))
            for each in (frames, {step[0] for step in steps if step})
        )
        last = None if outcome.returned else self._player.locate(outcome.mistakes[-1].site)
        return self._index.lines_run(seen, begun, last)

    def recording(self, outcome: Outcome) -> Recording:
        lines = self._player.locate_all(_sites(outcome))
        roles = self._roles(outcome, lines)
        first = outcome.start or Moment(None, outcome.before, ())
        start = memory_of(first.boards, first.unattached, roles)
        frames, end = self._frames(outcome, start, lines, roles)
        for mistake in outcome.mistakes:
            if all(frame.mistake is not mistake for frame in frames):
                frame = Frame(lines[mistake.site], end, mistake=mistake, site=mistake.site)
                _append(frames, self._with_its_past(frame))
        if outcome.leaks and not frames:
            frames.append(Frame(None, start))
        for leak in outcome.leaks:
            self._mark_leak(leak, start, frames, outcome.truncated)
        if outcome.after is not None:
            # The last moment also has the entries that lie beyond the width.
            boards = end.boards if outcome.is_recorded else outcome.after
            end = memory_of(
                {name: boards.get(name, b) for name, b in outcome.after.items()}, (), roles
            )
        return Recording(outcome, start, frames, end)

    def _frames(
        self, outcome: Outcome, memory: Memory, lines: Lines, roles: Mapping[int, Role]
    ) -> tuple[list[Frame], Memory]:
        """The frames of the moments, and the memory after the last of them."""
        frames: list[Frame] = []
        names: dict[int, str] = {}  # of the locals that point to arrays
        last = outcome.start
        self._loops.begin_call()
        for moment in outcome.moments:
            source, events = lines[moment.site], []
            if not (last and _is_unchanged(moment, last)):
                earlier, memory = memory, memory_of(moment.boards, moment.unattached, roles)
                events = events_between(earlier, memory, source)
                self._note_lines(events)
                names |= self._new_names(earlier, memory, events, frames)
                memory = _with_names(memory, names)
            mistake, loops = moment.mistake or moment.repeat, self._loops.at(moment)
            frame = Frame(source, memory, events, mistake=mistake, site=moment.site, loops=loops)
            _append(frames, self._with_its_past(frame))
            last = moment
        return frames, memory

    def _with_its_past(self, frame: Frame) -> Frame:
        """Adds where the array of a mistake was allocated and freed."""
        if frame.mistake is None:
            return frame
        array = frame.mistake.array
        return frame._replace(
            allocated_at=self._allocated_at.get(array), freed_at=self._freed_at.get(array)
        )

    def _note_lines(self, events: list[Event]) -> None:
        for event in events:
            if event.kind is EventKind.ALLOCATE:
                self._allocated_at[event.array] = event.source
            elif event.kind is EventKind.FREE:
                self._freed_at[event.array] = event.source

    def _roles(self, outcome: Outcome, lines: Lines) -> dict[int, Role]:
        """What an array is for shows when a board points to it, which may be much later."""
        roles = _attached_roles(outcome)
        tables: set[int] = set()  # they outlive the call and are no leak, so they are not a board's
        if outcome.returned and outcome.moments:
            tables = {array.identity for array in outcome.moments[-1].unattached}
            tables -= {leak.array.identity for leak in outcome.leaks}
        if outcome.start:
            tables |= {array.identity for array in outcome.start.unattached}
        for moment in outcome.moments:
            for array in moment.unattached:
                if array.identity in roles or array.identity in tables:
                    continue
                if role := self._index.likely_role(array, lines[moment.site]):
                    roles[array.identity] = role
        return roles

    def _new_names(
        self, earlier: Memory, memory: Memory, events: list[Event], frames: list[Frame]
    ) -> dict[int, str]:
        names = {}
        for event in events:
            if event.kind is EventKind.ALLOCATE and event.source and event.array is not None:
                names[event.array] = self._index.name_allocated(event.source)
        for identity, array in memory.arrays.items():
            was = earlier.arrays.get(identity)
            if events and was and was.owner and not array.owner:
                is_replaced = events[0].kind is EventKind.REPOINT
                names[identity] = self._saved_as(array.role, frames) if is_replaced else ""
        return names

    def _saved_as(self, role: Role, frames: list[Frame]) -> str:
        """The local of a line such as `char* old = data[c];`, since the last array was freed."""
        for frame in reversed(frames):
            if any(event.kind is EventKind.FREE for event in frame.events):
                break
            if frame.source and (name := self._index.name_saved(frame.source, role)):
                return name
        return ""

    def _mark_leak(self, leak: Leak, start: Memory, frames: list[Frame], truncated: bool) -> None:
        """It is lost where the last pointer that we can see goes, or else when the call returns."""
        array, last = leak.array, len(frames) - 1
        lost_in = last
        for number, memory in enumerate([start, *(frame.memory for frame in frames)]):
            array = memory.arrays.get(array.identity, array)
            if array.identity in _pointed_to(memory):
                lost_in = min(number, last)  # the frame that follows this memory
                leak = leak._replace(was_a_boards=True)
        frame = frames[lost_in]
        leak = leak._replace(array=array, allocated_at=self._allocated_at.get(array.identity))
        if not (truncated and lost_in == last):
            leak = leak._replace(lost_at=frame.source)
        frames[lost_in] = frame._replace(leaks=[*frame.leaks, leak])


def _sites(outcome: Outcome) -> set[Site]:
    passed = {site for moment in outcome.moments for site in (moment.site, *moment.passed)}
    return passed | {mistake.site for mistake in outcome.mistakes}


def _is_unchanged(moment: Moment, last: Moment) -> bool:
    return moment.boards is last.boards and moment.unattached is last.unattached


def _attached_roles(outcome: Outcome) -> dict[int, Role]:
    states = [outcome.before, *(moment.boards for moment in outcome.moments), outcome.after or {}]
    if outcome.start:
        states.insert(0, outcome.start.boards)
    distinct = {id(boards): boards for boards in states}
    roles = {}
    for boards in distinct.values():
        for board in boards.values():
            for label, array in board.arrays().items():
                roles[array.identity] = label.role
    return roles


def _with_names(memory: Memory, names: Mapping[int, str]) -> Memory:
    arrays = dict(memory.arrays)
    for identity, name in names.items():
        if name and identity in arrays:
            arrays[identity] = arrays[identity]._replace(name=name)
    return Memory(memory.boards, arrays)


def _append(frames: list[Frame], frame: Frame) -> None:
    """A line that only reads is one frame, however often it reads."""
    is_same_line = bool(frames) and frames[-1].source == frame.source
    if _only_reads(frame) and (frame.source is None or is_same_line):
        return
    if is_same_line and _is_the_same_read(frame.mistake, frames[-1].mistake):
        return
    if is_same_line and _only_reads(frames[-1]):
        frames.pop()
    frames.append(frame)


def _is_the_same_read(mistake: Mistake | None, last: Mistake | None) -> bool:
    """`delete[] data[c]` reads `data[c]` twice: to see if it is null, and to free it."""
    if not mistake or not last or not mistake.cause is last.cause is Cause.STRAY_READ:
        return False
    return (mistake.array, mistake.offset) == (last.array, last.offset)


def _only_reads(frame: Frame) -> bool:
    return not frame.events and not frame.mistake


def _pointed_to(memory: Memory) -> set[int]:
    found = set()
    for array in memory.arrays.values():
        if array.owner:
            found.add(array.identity)
        found |= {target.identity for _, target in array.targets()}
    return found
