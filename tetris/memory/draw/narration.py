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

TRUNCATED = "The recording has reached its limit, so only whole calls are shown from here."
_HEADINGS = {
    Kind.OUT_OF_BOUNDS: "Out of bounds",
    Kind.USE_AFTER_FREE: "Use after free",
    Kind.DOUBLE_FREE: "Second free",
    Kind.BAD_FREE: "Wrong free",
    Kind.UNINITIALISED: "Unset value",
    Kind.MISSING_RETURN: "No return",
    Kind.HANG: "Hang",
    Kind.MEMORY_LIMIT: "Out of memory",
}
_NOUNS = {Role.COLUMN: "cell", Role.HEIGHTS: "number", Role.DATA: "pointer"}
_TOLD_EVENTS = 3  # of one line


def _at(source: SourceLine | None) -> str:
    return f"{source.file}:{source.line}" if source else "a line that was not recorded"


def _measured(array: Array) -> str:
    return f"array of {counted(array.size, _NOUNS[array.role])}"


def _mistake_words(mistake: Mistake) -> str:
    return f"{_HEADINGS.get(mistake.kind, 'Crash')}: {mistake.detail}"


def leak_words(leak: Leak) -> str:
    holder = f"; {leak.holder} still holds it" if leak.holder else ""
    return f"allocated at {_at(leak.allocated_at)}, lost at {_at(leak.lost_at)}{holder}"


def sentence(frame: Frame, earlier: Memory) -> str:
    parts = _changes(frame, earlier)
    if frame.leaks:
        leak, *others = frame.leaks
        more = f", and so are {len(others)} more" if others else ""
        parts.append(
            f"Leak: the {_measured(leak.array)} is never freed ({leak_words(leak)}){more}."
        )
    if frame.mistake:
        parts.append(f"{_mistake_words(frame.mistake)}.")
    stages = {"allocated": frame.allocated_at, "freed": frame.freed_at}
    if life := [f"{verb} at {_at(source)}" for verb, source in stages.items() if source]:
        parts.append(f"That array was {joined(life)}.")
    return " ".join(parts) or "This line changes no array."


def _changes(frame: Frame, earlier: Memory) -> list[str]:
    parts = [_event_words(event, earlier, frame.memory) for event in frame.events[:_TOLD_EVENTS]]
    if untold := frame.events[_TOLD_EVENTS:]:
        parts.append(f"And {counted(len(untold), 'more change')}.")
    return parts


def _event_words(event: Event, earlier: Memory, memory: Memory) -> str:
    if event.array is None:
        board = memory.boards[event.board]
        if event.field is None:
            return f"Set the width to {'rubbish' if board.width is None else board.width}."
        return _pointing(str(event.field), board.outer(event.field.field), memory)
    if event.kind is EventKind.FREE:
        return _freeing(earlier.arrays[event.array], memory)
    array = memory.arrays[event.array]
    if event.kind is EventKind.ALLOCATE:
        name = f", which only {array.name} points to" if array.name and not array.owner else ""
        return f"Allocate an {_measured(array)}{name}."
    return _writing(event.indexes, earlier.arrays[event.array], array, memory)


def _freeing(array: Array, memory: Memory) -> str:
    dangling = [
        str(label)
        for board in memory.boards.values()
        for label, target in board.pointers()
        if target.identity == array.identity
    ]
    still = f" {joined(dangling)} still points to it." if dangling else ""
    return f"Free the {_measured(array)}.{still}"


def _writing(indexes: tuple[int, ...], was: Array, array: Array, memory: Memory) -> str:
    own_name = str(array.owner.label) if array.owner else array.name
    name = own_name or f"the {_measured(array)}"
    if was.size != array.size:
        return f"Resize {name} in place, from {was.size} to {array.size}."
    if len(indexes) > 1:
        return f"Write {len(indexes)} entries of {name}, from {indexes[0]} to {indexes[-1]}."
    [index] = indexes
    target = f"{name}[{index}]" if own_name else f"entry {index} of {name}"
    if array.role is Role.DATA:
        return _pointing(target, dict(array.targets()).get(index), memory)
    return f"Set {target} to {_value_words(array.entries[index], 'rubbish')}."


def _value_words(value: object, for_rubbish: str) -> str:
    if value is None or value in RUBBISH:
        return for_rubbish
    return "air" if value == AIR else repr(value)


def _pointing(pointer: str, target: Array | None, memory: Memory) -> str:
    if target is None:
        return f"Set {pointer} to null."
    if target.identity in memory.arrays:
        return f"Point {pointer} to the {_measured(memory.arrays[target.identity])}."
    return f"Point {pointer} to {'freed memory' if target.status is Status.FREED else 'no array'}."


def _difference(actual: Columns, expected: Columns) -> str:
    if len(actual) != len(expected):
        return f"it is {len(actual)} wide, and should be {len(expected)}"
    column = next(c for c, cells in enumerate(actual) if cells != expected[c])
    has, needs = actual[column], expected[column]
    if len(has) != len(needs):
        air = ", with air on top," if has.endswith(AIR) else ""
        return f"column {column} is {len(has)} high{air} and should be {len(needs)}"
    row = next(r for r, cell in enumerate(has) if cell != needs[r])
    found, wanted = _value_words(has[row], "unset"), _value_words(needs[row], "unset")
    return f"column {column}, row {row} is {found}, and should be {wanted}"


def complaints(traced: TracedCall) -> list[str]:
    """What is wrong once a call has returned."""
    found = [f"{mistake.detail}." for mistake in story.mistakes_after(traced.change)]
    if traced.expected is not None:
        difference = _difference(traced.change.after.contents(), traced.expected)
        found.insert(0, f"The board differs: {difference}.")
    return [*found[:2], traced.remark] if traced.remark else found[:2]


def closing(traced: TracedCall) -> str:
    parts = [f"The call returns: {story.totals(traced.change)}.", *complaints(traced)]
    if traced.is_truncated:
        parts.append(TRUNCATED)
    return " ".join(parts)


def alarms(traced: TracedCall) -> Iterator[str]:
    """All that went wrong in a call, with its lines."""
    for frame in traced.frames:
        if frame.mistake:
            yield f"{_mistake_words(frame.mistake)} ({_at(frame.source)})."
        for leak in frame.leaks:
            yield f"Leak: an {_measured(leak.array)}, {leak_words(leak)}."
    if traced.expected is not None:
        yield complaints(traced)[0]
    for number, words in traced.blames.items():
        yield f"{words.removesuffix('.')} ({_at(traced.frames[number].source)})."
    if traced.remark:
        yield traced.remark


def listing(recording: Recording) -> list[Line]:
    """Each line that changes memory. A run of writes by one line to one array is given once."""

    def action(number: int) -> tuple[SourceLine | None, EventKind, int | None]:
        frame = recording.frames[number]
        return frame.source, frame.events[0].kind, frame.events[0].array

    memories = [recording.start, *(frame.memory for frame in recording.frames)]
    busy = [number for number, frame in enumerate(recording.frames) if frame.events]
    lines = []
    for (source, _, _), run in groupby(busy, action):
        first, *others = run
        words = _changes(recording.frames[first], memories[first])
        if others:
            words.append(f"And {counted(len(others), 'more entry', 'more entries')}.")
        code = shortened(source.text) if source else ""
        lines += [[(f"{_at(source)}: ", "bold"), (code, "dim")], line(f"    {' '.join(words)}")]
    return lines
