"""Find the line behind a symptom, in a line-by-line replay of the game that shows it."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tetris.homework.judge.occurrence import Spot, Symptom, Variety
from tetris.homework.runner.program import Sources, source_line
from tetris.memory.model.events import Event, EventKind
from tetris.memory.model.kinds import Kind
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.replay import Recording
from tetris.memory.model.snapshot import Field, Label, Snapshot
from tetris.script.calls import Method

_CPP_HEADS: dict[str, str] = {
    Method.NEW: r"(?<!~)\bTetris\s*\((?![^)]*Tetris)",
    Method.COPY: r"\bTetris\s*\([^)]*Tetris",
    Method.ASSIGN: r"operator\s*=\s*\(",
    Method.DESTRUCTOR: r"~\s*Tetris\s*\(",
}


class BlamedLine(NamedTuple):
    source: SourceLine | None = None
    sentence: str = ""  # what the line has to do with it
    frame: int | None = None  # where in the call it goes wrong


def blamed_line(
    symptom: Symptom, recording: Recording, births: Mapping[int, SourceLine | None]
) -> BlamedLine:
    for index, frame in enumerate(recording.frames):
        if frame.fault and frame.fault.site == symptom.site and symptom.cause is not None:
            return BlamedLine(frame.source, "", index)
        for leak in frame.leaks if symptom.kind is Kind.LEAK else ():
            if leak.held.array.identity == symptom.array:
                return _of_a_leak(leak.allocated_at, leak.lost_at, index)
    board = (recording.outcome.after or {}).get(recording.outcome.call.board)
    if symptom.spot is None or board is None or symptom.variety is Variety.NOTHING_DONE:
        return BlamedLine()
    return _of_a_spot(symptom, symptom.spot, board, recording, births)


def _of_a_leak(allocated: SourceLine | None, lost: SourceLine | None, index: int) -> BlamedLine:
    if not allocated:
        return BlamedLine(lost, "The line shown loses it." if lost else "", index)
    where = (
        f"line {lost.line}"
        if lost and lost.file == allocated.file
        else f"{lost.file}:{lost.line}"
        if lost
        else ""
    )
    loss = f", and it is lost at {where}" if lost and lost != allocated else ""
    return BlamedLine(allocated, f"The line shown allocates it{loss}.", index)


def _of_a_spot(
    symptom: Symptom,
    spot: Spot,
    board: Snapshot,
    recording: Recording,
    births: Mapping[int, SourceLine | None],
) -> BlamedLine:
    def last(sentence: str, matches: Callable[[Event], bool]) -> BlamedLine | None:
        for index in reversed(range(len(recording.frames))):
            frame = recording.frames[index]
            if frame.source and any(map(matches, frame.events)):
                return BlamedLine(frame.source, f"The line shown {sentence}.", index)
        return None

    def setting(sentence: str, label: Label | None, index: int | None) -> BlamedLine | None:
        array = identity(label)
        return last(sentence, lambda event: event.array == array and index in event.indexes)

    def allocating(label: Label) -> BlamedLine | None:
        wanted = EventKind.ALLOCATE, identity(label)
        return last(f"allocates {label}", lambda event: (event.kind, event.array) == wanted)

    def identity(label: Label | None) -> int | None:
        array = dict(board.pointers()).get(label) if label else None
        return array.identity if array else None

    label, row = spot
    if label is None:
        return (
            last("sets the width", lambda e: (e.kind, e.array) == (EventKind.WRITE, None))
            or BlamedLine()
        )
    outer, column = Label(label.field), label.column
    height = setting(f"sets heights[{column}]", Label(Field.HEIGHTS), column)
    if symptom.kind is Kind.AIR_ON_TOP or (label.field is Field.HEIGHTS and label.is_column):
        return height or allocating(Label(Field.HEIGHTS)) or BlamedLine()
    if row is not None:
        written = symptom.kind is not Kind.UNINITIALISED and setting("writes that cell", label, row)
        if written and symptom.kind not in (Kind.OUT_OF_BOUNDS, Kind.USE_AFTER_FREE):
            return written._replace(sentence=f"The line shown writes column {column}, row {row}.")
        return written or allocating(label) or height or BlamedLine()
    wanted = EventKind.FREE, symptom.array
    found = (
        last("frees it", lambda event: (event.kind, event.array) == wanted)
        or allocating(label)
        or (symptom.kind is Kind.SHARED_ARRAY and last("copies the pointer", _is_repoint))
        or height
        or setting(f"sets {label}", outer, column)
        or allocating(outer)
    )
    birth = births.get(symptom.array or 0)
    return found or BlamedLine(birth, f"The line shown allocates {label}." if birth else "")


def _is_repoint(event: Event) -> bool:
    return event.kind is EventKind.REPOINT


def method_line(method: str, sources: Sources, cpp: bool, *, returns: bool) -> BlamedLine:
    """Where no one line is to blame: the method's first, or its last `return` of a value."""
    if cpp:
        head = _CPP_HEADS.get(method, rf"\b{method}\s*\(") + r"[^;{]*\{"
    else:
        head = rf"\bdef\s+{'__init__' if method == Method.NEW else method}\s*\("
    for name, lines in sources.items():
        text = "\n".join(re.sub("//.*" if cpp else "#.*", "", each) for each in lines)
        starts = [m for m in re.finditer(head, text) if not _is_a_call(text, m.start())]
        if starts:
            number = text.count("\n", 0, starts[0].start()) + 1
            if returns and (last := _last_return(lines, number)):
                return BlamedLine(
                    source_line(sources, name, last), "The line shown is its last return."
                )
            return BlamedLine(
                source_line(sources, name, number), "The line shown begins the method."
            )
    return BlamedLine()


def _is_a_call(text: str, start: int) -> bool:
    before = text[text.rfind("\n", 0, start) + 1 : start]
    return before.count("(") > before.count(")")


def _last_return(lines: list[str], first: int) -> int | None:
    """The body is taken to be what is indented further than the first line."""
    depth, found = _indent(lines[first - 1]), None
    for number, text in enumerate(lines[first - 1 :], first):
        if number > first and text.strip() not in ("", "{") and _indent(text) <= depth:
            break
        found = number if re.search(r"\breturn\s+[^\s;]", text) else found
    return found


def _indent(text: str) -> int:
    return len(text.expandtabs()) - len(text.expandtabs().lstrip())
