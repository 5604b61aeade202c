"""Find the line behind a mistake. The first rule that names one counts."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

from tetris.homework.runner.program import Program
from tetris.memory.model.events import Event, EventKind
from tetris.memory.model.mistake import Kind, Mistake, Spot, Variety
from tetris.memory.model.outcome import Leak, SourceLine
from tetris.memory.model.recording import Recording
from tetris.memory.model.snapshot import HEIGHTS, Field, Label, Snapshot
from tetris.script.calls import Method

Allocations: TypeAlias = Mapping[int | None, SourceLine | None]  # a game's arrays, by identity


class BlamedLine(NamedTuple):
    """The line that a finding shows."""

    source: SourceLine | None = None
    sentence: str = ""  # what the line has to do with it
    frame: int | None = None  # where in the recorded call it goes wrong


class _Search:
    """Finds the last line of a recorded call that did something to the board that it left."""

    def __init__(self, recording: Recording, board: Snapshot, allocated_at: Allocations) -> None:
        self.allocated_at = allocated_at
        self._frames = recording.frames
        self._identities = {label: array.identity for label, array in board.pointers()}

    def last(self, does: str, matches: Callable[[Event], bool]) -> BlamedLine | None:
        for number, frame in reversed(list(enumerate(self._frames))):
            if frame.source and any(map(matches, frame.events)):
                return BlamedLine(frame.source, f"The line shown {does}.", number)
        return None

    def writing(self, does: str, label: Label, index: int | None) -> BlamedLine | None:
        array = self._identities.get(label)
        return self.last(does, lambda event: event.array == array and index in event.indexes)

    def setting_height(self, column: int | None) -> BlamedLine | None:
        return self.writing(f"sets heights[{column}]", HEIGHTS, column)

    def allocating(self, label: Label) -> BlamedLine | None:
        wanted = EventKind.ALLOCATE, self._identities.get(label)
        return self.last(f"allocates {label}", lambda event: (event.kind, event.array) == wanted)


def blamed_line(mistake: Mistake, recording: Recording, allocated_at: Allocations) -> BlamedLine:
    if found := _where_it_was_caught(mistake, recording) or _where_it_leaks(mistake, recording):
        return found
    board = (recording.outcome.after or {}).get(recording.outcome.call.board)
    if mistake.spot is None or board is None or mistake.variety is Variety.NOTHING_DONE:
        return BlamedLine()
    search = _Search(recording, board, allocated_at)
    for rule in _RULES_FOR_A_SPOT:
        if found := rule(mistake, mistake.spot, search):
            return found
    return BlamedLine()


def _where_it_was_caught(mistake: Mistake, recording: Recording) -> BlamedLine | None:
    """Example: `grown[row] = piece` writes past the end of `grown`."""
    for number, frame in enumerate(recording.frames):
        if mistake.is_caught and frame.mistake and frame.mistake.site == mistake.site:
            return BlamedLine(frame.source, "", number)
    return None


def _where_it_leaks(mistake: Mistake, recording: Recording) -> BlamedLine | None:
    """Example: `new char[height]` allocates a column, which `data[c] = grown` later loses."""
    for number, frame in enumerate(recording.frames):
        for leak in frame.leaks:
            if mistake.kind is Kind.LEAK and leak.array.identity == mistake.array:
                return BlamedLine(leak.allocated_at or leak.lost_at, _life_of(leak), number)
    return None


def _life_of(leak: Leak) -> str:
    allocated, lost = leak.allocated_at, leak.lost_at
    if not allocated:
        return "The line shown loses it." if lost else ""
    if not lost or lost == allocated:
        return "The line shown allocates it."
    where = f"line {lost.line}" if lost.file == allocated.file else f"{lost.file}:{lost.line}"
    return f"The line shown allocates it, and it is lost at {where}."


# Rules for a wrong part of the board. Each gives None for a part that is not its own, and an
# empty `BlamedLine` for its own part if no line touched it.


def _wrong_width(mistake: Mistake, spot: Spot, search: _Search) -> BlamedLine | None:
    """Example: `width += 2`."""
    if spot.label is not None:
        return None
    wanted = EventKind.WRITE, None
    return search.last("sets the width", lambda e: (e.kind, e.array) == wanted) or BlamedLine()


def _wrong_height(mistake: Mistake, spot: Spot, search: _Search) -> BlamedLine | None:
    """Example: `heights[c] = height` counts air on top, or `new int[w]` leaves heights unset."""
    assert spot.label
    is_a_height = spot.label.field is Field.HEIGHTS and spot.label.is_column
    if not is_a_height and mistake.kind is not Kind.AIR_ON_TOP:
        return None
    return search.setting_height(spot.label.column) or search.allocating(HEIGHTS) or BlamedLine()


def _wrong_cell(mistake: Mistake, spot: Spot, search: _Search) -> BlamedLine | None:
    """Example: `grown[row] = piece` is a row too high, or `new char[height]` leaves air unset."""
    label, row = spot
    if label is None or row is None:
        return None
    written = None
    if mistake.kind in (Kind.OUT_OF_BOUNDS, Kind.USE_AFTER_FREE):  # the detail names the cell
        written = search.writing("writes that cell", label, row)
    elif mistake.kind is not Kind.UNINITIALISED:
        written = search.writing(f"writes column {label.column}, row {row}", label, row)
    return (
        written or search.allocating(label) or search.setting_height(label.column) or BlamedLine()
    )


def _freed_too_soon(mistake: Mistake, spot: Spot, search: _Search) -> BlamedLine | None:
    """Example: `delete[] grown` after `data[c] = grown`."""
    wanted = EventKind.FREE, mistake.array
    return search.last("frees it", lambda event: (event.kind, event.array) == wanted)


def _allocated_wrongly(mistake: Mistake, spot: Spot, search: _Search) -> BlamedLine | None:
    """Example: `new char[height + 1]`."""
    assert spot.label
    return search.allocating(spot.label)


def _pointer_copied(mistake: Mistake, spot: Spot, search: _Search) -> BlamedLine | None:
    """Example: `data[c] = other.data[c]` in a copy constructor."""
    if mistake.kind is not Kind.SHARED_ARRAY:
        return None
    return search.last("copies the pointer", lambda event: event.kind is EventKind.REPOINT)


def _height_changed_alone(mistake: Mistake, spot: Spot, search: _Search) -> BlamedLine | None:
    """Example: `heights[c]--`, while the column keeps its longer array."""
    assert spot.label
    return search.setting_height(spot.label.column)


def _slot_set_wrongly(mistake: Mistake, spot: Spot, search: _Search) -> BlamedLine | None:
    """Example: `data[c] = nullptr` for a column with squares, or `new char*[w]` left unset."""
    assert spot.label
    outer = Label(spot.label.field)
    setting = search.writing(f"sets {spot.label}", outer, spot.label.column)
    return setting or search.allocating(outer)


def _allocated_earlier(mistake: Mistake, spot: Spot, search: _Search) -> BlamedLine | None:
    """Example: `add_piece` fills a column that the constructor made 100 cells long."""
    source = search.allocated_at.get(mistake.array)
    return BlamedLine(source, f"The line shown allocates {spot.label}.") if source else None


_RULES_FOR_A_SPOT = (
    _wrong_width,
    _wrong_height,
    _wrong_cell,
    # What remains is a pointer, or the size of the array that it leads to.
    _freed_too_soon,
    _allocated_wrongly,
    _pointer_copied,
    _height_changed_alone,
    _slot_set_wrongly,
    _allocated_earlier,
)


def line_without_a_recording(mistake: Mistake, method: Method, program: Program) -> BlamedLine:
    """For when the recording names none: the mistake's own site, or else the method."""
    if source := program.player.locate(mistake.site):
        return BlamedLine(source, "" if mistake.is_caught else "The line shown allocates it.")
    if mistake.kind is Kind.WRONG_RESULT and (source := program.index.last_return(method)):
        return BlamedLine(source, "The line shown is its last return.")
    if source := program.index.first_line(method):
        return BlamedLine(source, "The line shown begins the method.")
    return BlamedLine()
