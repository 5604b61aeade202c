"""Look through a recorded call for the lines that did something."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from tetris.homework.runner.program import Program
from tetris.homework.runner.recorder import Recorder
from tetris.memory.model.events import Event, EventKind
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.recording import Frame, Recording
from tetris.memory.model.snapshot import HEIGHTS, Label, Snapshot

MAY_BE_EARLIER = " The mistake may come earlier."
_BESIDE_THE_POINT = re.compile(r"\bfor \([^;]*;[^;]*;|this -> ")  # they look like comparisons
_ACCESSOR = r".*\breturn [\w .>-]*heights ?\[ ?\w+ ?\][ ;}]*"


class BlamedLine(NamedTuple):
    """The line that a finding shows."""

    source: SourceLine | None = None
    sentence: str = ""  # what the line has to do with it
    frame: int | None = None  # where in the recorded call it goes wrong
    deed: str = ""  # what the line does, such as "sets the width", if the sentence says no more
    is_a_guess: bool = False  # the line had a part in it, but the mistake may lie elsewhere
    span: range | None = None  # the lines to look in
    marks_a_line: bool = True  # if not, `source` only begins the span


def doing(source: SourceLine | None, deed: str, frame: int | None = None) -> BlamedLine:
    return BlamedLine(source, f"The line shown {deed}.", frame, deed)


def named(line: SourceLine, beside: SourceLine | None) -> str:
    """A second line, for a finding that shows `beside`."""
    if beside and beside.file == line.file:
        return f"line {line.line}"
    return f"{line.file}:{line.line}"


class Search:
    """Finds lines of one recorded call by what they did to the board that it left."""

    def __init__(self, recording: Recording, program: Program) -> None:
        self.recording, self.frames, self.index = recording, recording.frames, program.index
        self.program = program
        outcome = recording.outcome
        self.before = outcome.before.get(outcome.call.board, Snapshot())
        self.board = (outcome.after or {}).get(outcome.call.board, Snapshot())
        self._identities = {label: array.identity for label, array in self.board.pointers()}

    def stack(self, frame: int) -> list[SourceLine]:
        """A frame's line, and then the lines that called its function."""
        return self.program.player.stack(self.frames[frame].site)

    @cached_property
    def lines_run(self) -> frozenset[SourceLine]:
        return Recorder(self.program).lines_run(self.recording.outcome)

    def last_to_change(self, variable: str, line: SourceLine) -> SourceLine | None:
        """The nearest line above that ran, and gives a local a value."""
        changes = rf"(?<![.\w]){variable} ?(?:[-+*]?=(?!=)|\+ ?\+|- ?-)|(?:\+ \+|- -) {variable}\b"
        return next((e for e in self.index.lines_above(line, changes) if e in self.lines_run), None)

    def last(self, deed: str, matches: Callable[[Event], bool]) -> BlamedLine | None:
        for number, frame in reversed(list(enumerate(self.frames))):
            if frame.source and any(map(matches, frame.events)):
                return doing(frame.source, deed, number)
        return None

    def writing(self, deed: str, label: Label, index: int | None) -> BlamedLine | None:
        """With no index, any entry counts."""
        array = self._identities.get(label)

        def writes(event: Event) -> bool:
            return bool(event.indexes) if index is None else index in event.indexes

        return self.last(deed, lambda event: event.array == array and writes(event))

    def setting_height(self, column: int | None, deed: str = "") -> BlamedLine | None:
        return self.writing(deed or f"sets heights[{column}]", HEIGHTS, column)

    def setting_width(self, deed: str = "sets the width") -> BlamedLine | None:
        return self.last(deed, lambda e: (e.kind, e.array) == (EventKind.WRITE, None))

    def allocating(self, label: Label) -> BlamedLine | None:
        wanted = EventKind.ALLOCATE, self._identities.get(label)
        return self.last(f"allocates {label}", lambda event: (event.kind, event.array) == wanted)

    def has_fitted(self, column: int) -> bool:
        """Whether the call gave a column the height of its last array, on the way to another."""
        name, array = self.recording.outcome.call.board, self.board.columns[column]
        boards = (memory.boards.get(name, Snapshot()) for memory in self.recording.memories)
        heights = {b.height(column) for b in boards if b.columns.get(column, ())[:1] == array[:1]}
        return array.size in heights - {self.before.height(column), self.board.height(column)}

    def deciding(self, pattern: str) -> list[BlamedLine]:
        """The lines that match, and run before the board changes. For an accessor, its caller."""
        found = []
        for number, frame in enumerate(self.frames):
            if self._changes_the_board(frame):
                break
            code = self.index.code_of(frame.source) if frame.source else ""
            if re.search(pattern, _BESIDE_THE_POINT.sub("", code)):
                callers = self.stack(number)[1:] if re.fullmatch(_ACCESSOR, code) else []
                line = callers[0] if callers else frame.source
                found.append(BlamedLine(line, frame=number, is_a_guess=True))
        return found

    def _changes_the_board(self, frame: Frame) -> bool:
        arrays = {*self._identities.values(), *(a.identity for _, a in self.before.pointers())}
        return any(event.array in arrays for event in frame.events)
