"""In words, what a line of a student's source did, and how their call ended."""

from collections.abc import Iterator
from itertools import groupby

from tetris.files.styled import Line, counted, joined, line, shortened
from tetris.memory.draw import story
from tetris.memory.model.events import Event, EventKind, Memory
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.model.outcome import Leak, SourceLine
from tetris.memory.model.recording import Frame, Recording, TracedCall
from tetris.memory.model.snapshot import AIR, RUBBISH, Array, Columns, Role, Status

_FAULTS = {
    Kind.OUT_OF_BOUNDS: "Out of bounds",
    Kind.USE_AFTER_FREE: "Use after free",
    Kind.DOUBLE_FREE: "Second free",
    Kind.BAD_FREE: "Wrong free",
    Kind.HANG: "Hang",
    Kind.MEMORY_LIMIT: "Out of memory",
}
CUT_SHORT = "The recording has reached its limit, so only whole calls are shown from here."


def at(source: SourceLine | None) -> str:
    return f"{source.file}:{source.line}" if source else "a line that was not recorded"


def measured(held: Array) -> str:
    nouns = {Role.COLUMN: "cell", Role.HEIGHTS: "number", Role.DATA: "pointer"}
    return f"array of {counted(held.size, nouns[held.role])}"


def _called(held: Array) -> str:
    return str(held.owner[1]) if held.owner else held.name or f"the {measured(held)}"


def fault_words(fault: Mistake) -> str:
    return f"{_FAULTS.get(fault.kind, 'Crash')}: {fault.detail}."


def leak_words(leak: Leak) -> str:
    holder = f"; {leak.holder} still holds it" if leak.holder else ""
    return f"allocated at {at(leak.allocated_at)}, lost at {at(leak.lost_at)}{holder}"


def sentence(frame: Frame, earlier: Memory) -> str:
    parts = [_event_words(event, earlier, frame.memory) for event in frame.events[:3]]
    parts += [f"And {counted(len(frame.events) - 3, 'more change')}."] * (len(frame.events) > 3)
    for leak in frame.leaks[:1]:
        others = f", and so are {len(frame.leaks) - 1} more" if frame.leaks[1:] else ""
        parts.append(
            f"Leak: the {measured(leak.array)} is never freed ({leak_words(leak)}){others}."
        )
    parts += [fault_words(frame.mistake)] if frame.mistake else []
    stages = zip(("allocated", "freed"), (frame.allocated_at, frame.freed_at), strict=True)
    if life := [f"{verb} at {at(source)}" for verb, source in stages if source]:
        parts.append(f"That array was {joined(life)}.")
    return " ".join(parts) or "This line changes no array."


def _event_words(event: Event, earlier: Memory, memory: Memory) -> str:
    if event.array is None:
        board = memory.boards[event.board]
        if event.field is None:
            return f"Set the width to {'rubbish' if board.width is None else board.width}."
        return _pointing(str(event.field), board.outer(event.field.field), memory)
    if event.kind is EventKind.FREE:
        was = earlier.arrays[event.array]
        dangling = [
            str(label)
            for board in memory.boards.values()
            for label, array in board.pointers()
            if array.identity == event.array
        ]
        still = f" {joined(dangling)} still points to it." if dangling else ""
        return f"Free the {measured(was)}.{still}"
    held = memory.arrays[event.array]
    if event.kind is EventKind.ALLOCATE:
        name = f", which only {held.name} points to" if held.name and not held.owner else ""
        return f"Allocate an {measured(held)}{name}."
    name, size = _called(held), earlier.arrays[event.array].size
    if size != held.size:
        return f"Resize {name} in place, from {size} to {held.size}."
    index, entry = event.indexes[0], held.entries[event.indexes[0]]
    if event.indexes[1:]:
        return f"Write {len(event.indexes)} entries of {name}, from {index} to {event.indexes[-1]}."
    target = f"{name}[{index}]" if held.owner or held.name else f"entry {index} of {name}"
    if held.role is Role.DATA:
        return _pointing(target, entry if isinstance(entry, Array) else None, memory)
    shown = (
        "rubbish" if entry is None or entry in RUBBISH else "air" if entry == AIR else repr(entry)
    )
    return f"Set {target} to {shown}."


def _pointing(pointer: str, target: Array | None, memory: Memory) -> str:
    if target is None:
        return f"Set {pointer} to null."
    if target.identity in memory.arrays:
        return f"Point {pointer} to the {measured(memory.arrays[target.identity])}."
    return f"Point {pointer} to {'freed memory' if target.status is Status.FREED else 'no array'}."


def difference(actual: Columns, expected: Columns) -> str:
    if len(actual) != len(expected):
        return f"it is {len(actual)} wide, and should be {len(expected)}"
    column = next(c for c, cells in enumerate(actual) if cells != expected[c])
    has, needs = actual[column], expected[column]
    if len(has) != len(needs):
        air = ", with air on top," if has.endswith(AIR) else ""
        return f"column {column} is {len(has)} high{air} and should be {len(needs)}"
    row = next(r for r, cell in enumerate(has) if cell != needs[r])
    names = [
        "air" if c == AIR else "unset" if c in RUBBISH else repr(c) for c in (has[row], needs[row])
    ]
    return f"column {column}, row {row} is {names[0]}, and should be {names[1]}"


def complaints(traced: TracedCall) -> list[str]:
    """What is wrong once a call has returned."""
    found = [f"{mistake.detail}." for mistake in story.faults(traced.change)[:2]]
    if traced.expected is not None:
        found = [
            f"The board differs: {difference(traced.change.after.contents(), traced.expected)}.",
            *found[:1],
        ]
    return found + [traced.remark] * bool(traced.remark)


def closing(traced: TracedCall) -> str:
    cut = [CUT_SHORT] if traced.recording and traced.recording.outcome.cut_short else []
    return " ".join(
        [f"The call returns: {story.totals(traced.change)}.", *complaints(traced), *cut]
    )


def alarms(traced: TracedCall) -> Iterator[str]:
    """All that went wrong in a call, with its lines."""
    for frame in traced.recording.frames if traced.recording else ():
        if frame.mistake:
            yield f"{fault_words(frame.mistake)[:-1]} ({at(frame.source)})."
        for leak in frame.leaks:
            yield f"Leak: an {measured(leak.array)}, {leak_words(leak)}."
    if traced.expected is not None:
        yield complaints(traced)[0]
    for index, words in traced.blames.items():
        source = traced.recording.frames[index].source if traced.recording else None
        yield f"{words[:-1]} ({at(source)})."
    yield from filter(None, [traced.remark])


def listing(recording: Recording) -> list[Line]:
    """Each line that changes memory. A run of writes by one line is given once."""
    memories = [recording.start, *(frame.memory for frame in recording.frames)]
    busy = [(frame, memories[n]) for n, frame in enumerate(recording.frames) if frame.events]
    lines = []
    for (source, _), group in groupby(
        busy, lambda each: (each[0].source, each[0].events[0][::2][:2])
    ):
        run = list(group)
        words = sentence(
            run[0][0]._replace(leaks=(), mistake=None, allocated_at=None, freed_at=None), run[0][1]
        )
        more = f" And {counted(len(run) - 1, 'more entry', 'more entries')}." if run[1:] else ""
        lines.append(
            [(f"{at(source)}: ", "bold"), (shortened(source.text) if source else "", "dim")]
        )
        lines.append(line(f"    {words}{more}"))
    return lines
