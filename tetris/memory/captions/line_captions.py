"""In words, what a line of a student's source did, and how their call ended."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from tetris.files.styled import Line, counted, joined, line, shortened
from tetris.memory.captions import call_captions
from tetris.memory.model.events import Event, EventKind, Memory
from tetris.memory.model.layout import shared_arrays
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.model.outcome import Leak, SourceLine
from tetris.memory.model.recording import Frame, Recording, TracedCall
from tetris.memory.model.sharing import frames_that_share, pointer_name, pointers_to
from tetris.memory.model.snapshot import AIR, RUBBISH, Array, Columns, Owner, Role, Snapshot, Status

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
_NAMED = 3  # pointers, in one list


def _at(source: SourceLine | None) -> str:
    return f"{source.file}:{source.line}" if source else "a line that was not recorded"


def _measured(array: Array) -> str:
    return f"array of {counted(array.size, _NOUNS[array.role])}"


def _mistake_words(mistake: Mistake) -> str:
    return f"{_HEADINGS.get(mistake.kind, 'Crash')}: {mistake.detail}"


def leak_words(leak: Leak) -> str:
    holder = f"; {leak.holder} still holds it" if leak.holder else ""
    return f"allocated at {_at(leak.allocated_at)}, lost at {_at(leak.lost_at)}{holder}"


def sentence(frame: Frame, earlier: Memory, board: str) -> str:
    """`board` is the one whose method runs."""
    parts = _changes(frame, earlier, board)
    if parts and frame.source is None:
        parts.insert(0, "No line of yours is seen to do this.")
    if frame.leaks:
        leak, *others = frame.leaks
        more = f", nor {counted(len(others), 'other array')}" if others else ""
        parts.append(
            f"Leak: the {_measured(leak.array)} is never freed ({leak_words(leak)}){more}."
        )
    if frame.mistake:
        parts.append(f"{_mistake_words(frame.mistake)}.")
    stages = {"allocated": frame.allocated_at, "freed": frame.freed_at}
    if life := [f"{verb} at {_at(source)}" for verb, source in stages.items() if source]:
        parts.append(f"That array was {joined(life)}.")
    return " ".join(parts) or "This line changes nothing that is drawn."


def _changes(frame: Frame, earlier: Memory, board: str) -> list[str]:
    told, untold = frame.events[:_TOLD_EVENTS], frame.events[_TOLD_EVENTS:]
    parts = [_event_words(event, earlier, frame.memory, board) for event in told]
    if untold:
        parts.append(f"And {counted(len(untold), 'more change')}.")
    return parts


def _event_words(event: Event, earlier: Memory, memory: Memory, board: str) -> str:
    if event.array is None:
        return _setting_a_field(event, memory)
    if event.kind is EventKind.FREE:
        return _freeing(earlier.arrays[event.array], earlier, memory)
    array = memory.arrays[event.array]
    if event.kind is EventKind.ALLOCATE:
        name = f", which only {array.name} points to" if array.name and not array.owner else ""
        return f"Allocate an {_measured(array)}{name}."
    pointer, *others = _names_of(array.identity, memory, first=board) or [""]
    words = _writing(event.indexes, earlier.arrays[event.array], array, pointer, memory)
    return f"{words} That changes {_few(others)} too." if others else words


def _names_of(identity: int, memory: Memory, first: str = "") -> list[str]:
    """Of the boards' pointers to an array, beginning with those of the board `first`."""
    pointers = sorted(pointers_to(identity, memory.boards), key=lambda each: each.board != first)
    return [pointer_name(each, memory.boards) for each in pointers]


def _few(names: list[str]) -> str:
    if len(names) > _NAMED:
        return joined([*names[: _NAMED - 1], f"{len(names) - _NAMED + 1:,} more"])
    return joined(names)


def _setting_a_field(event: Event, memory: Memory) -> str:
    board = memory.boards[event.board]
    if event.field is None:
        name = f"{event.board}.width" if len(memory.boards) > 1 else "the width"
        return f"Set {name} to {'rubbish' if board.width is None else board.width}."
    name = pointer_name(Owner(event.board, event.field), memory.boards)
    return _pointing(name, board.outer(event.field.field), memory)


def _freeing(array: Array, earlier: Memory, memory: Memory) -> str:
    words = f"Free the {_measured(array)}"
    if dangling := _names_of(array.identity, memory):
        return f"{words}. {_few(dangling)} still {'point' if dangling[1:] else 'points'} to it."
    # In Python, the line that repoints also frees, so there are two arrays to tell apart.
    was = _names_of(array.identity, earlier)
    return f"{words} that was {was[0]}." if was else f"{words}."


def _writing(
    indexes: tuple[int, ...], was: Array, array: Array, pointer: str, memory: Memory
) -> str:
    own_name = pointer or array.name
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


def _difference(board: Snapshot, expected: Columns) -> str:
    actual = board.contents()
    if len(actual) != len(expected):
        return f"it is {len(actual)} wide, and should be {len(expected)}"
    column = next(c for c, cells in enumerate(actual) if cells != expected[c])
    has, needs = actual[column], expected[column]
    if len(has) != (height := board.height(column)) and height is not None:
        return (
            f"heights[{column}] is {height}, but the column has {counted(len(has), 'cell')} to read"
        )
    if len(has) != len(needs):
        air = ", with air on top," if has.endswith(AIR) else ""
        return f"column {column} is {len(has)} high{air} and should be {len(needs)}"
    row = next(r for r, cell in enumerate(has) if cell != needs[r])
    found, wanted = _value_words(has[row], "unset"), _value_words(needs[row], "unset")
    return f"column {column}, row {row} is {found}, and should be {wanted}"


def sharing(recording: Recording) -> dict[int, str]:
    """By frame, what a line shares and the call leaves shared."""
    found: dict[int, list[str]] = {}
    shared = shared_arrays(recording.outcome.after or {}, smallest=1)
    frames = frames_that_share(recording) if shared else {}
    for identity in dict.fromkeys(mistake.array for mistake in shared if mistake.array):
        if (number := frames.get(identity)) is not None:
            names = _names_of(identity, recording.frames[number].memory)
            found.setdefault(number, []).append(_few(names))
    sentences = {}
    for number, (first, *others) in found.items():
        also = "".join(f", and so are {names}" for names in others[:1])
        more = f", with {counted(len(others) - 1, 'more such array')}" if others[1:] else ""
        sentences[number] = f"Shared: {first} are the same array{also}{more}."
    return sentences


def _left_dangling(recording: Recording) -> list[str]:
    """The pointers of other boards whose arrays this call frees."""
    return [
        f"{name}.{label}"
        for name, board in recording.end.boards.items()
        if name != recording.outcome.call.board
        for label, array in board.pointers()
        if array.status is Status.FREED and array.identity in recording.start.arrays
    ]


def complaints(traced: TracedCall) -> list[str]:
    """What is wrong once a call has returned."""
    found = [f"{mistake.detail}." for mistake in call_captions.mistakes_after(traced.change)]
    if traced.recording and (dangling := _left_dangling(traced.recording)):
        found.insert(0, f"It leaves {_few(dangling)} pointing to freed memory.")
    if traced.expected is not None:
        difference = _difference(traced.change.after, traced.expected)
        found.insert(0, f"The board differs: {difference}.")
    return [*found[:2], traced.remark] if traced.remark else found[:2]


def _totals(traced: TracedCall) -> str:
    """Before and after alone would miss an array that no board ever points to."""
    recording = traced.recording
    if recording is None or not recording.outcome.is_recorded:
        return call_captions.totals(traced.change)
    kinds = Counter(event.kind for event in recording.events)
    parts = [f"{kinds[EventKind.ALLOCATE]:,} allocated", f"{kinds[EventKind.FREE]:,} freed"]
    if traced.change.resized:
        parts.append(f"{len(traced.change.resized):,} resized")
    if recording.leaks:
        parts.append(f"{len(recording.leaks):,} leaked")
    return ", ".join([*parts, f"{counted(traced.change.cells_copied, 'cell')} copied"])


def closing(traced: TracedCall) -> str:
    parts = [f"The call returns: {_totals(traced)}.", *complaints(traced)]
    if traced.is_truncated:
        parts.append(TRUNCATED)
    return " ".join(parts)


def alarms(traced: TracedCall) -> Iterator[str]:
    """All that went wrong in a call, with its lines."""
    if traced.recording:
        for mistake, source in traced.recording.faults:
            yield f"{_mistake_words(mistake)} ({_at(source)})."
        for leak in traced.recording.leaks:
            yield f"Leak: an {_measured(leak.array)}, {leak_words(leak)}."
    if traced.expected is not None:
        yield complaints(traced)[0]
    for number, words in traced.blames.items():
        yield f"{words.removesuffix('.')} ({_at(traced.frames[number].source)})."
    if traced.remark:
        yield traced.remark


def listing(recording: Recording) -> list[Line]:
    """Each line that changes memory. A run of writes by one line to one array is given once."""

    def action(number: int) -> Event:
        return recording.frames[number].events[0]._replace(indexes=())

    memories, board = recording.memories, recording.outcome.call.board
    busy = [number for number, frame in enumerate(recording.frames) if frame.events]
    lines = []
    for event, run in groupby(busy, action):
        source, (first, *others) = event.source, run
        words = _changes(recording.frames[first], memories[first], board)
        if others:
            words.append(f"And {counted(len(others), 'more entry', 'more entries')}.")
        code = shortened(source.text) if source else ""
        lines += [[(f"{_at(source)}: ", "bold"), (code, "dim")], line(f"    {' '.join(words)}")]
    return lines
