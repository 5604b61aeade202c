"""What the page is made of: for each call, a run of slides."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tetris.memory.draw.diagram import Diagram
from tetris.memory.draw.story import Phase
from tetris.memory.draw.window import Room
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.recording import TracedCall
from tetris.memory.model.snapshot import Snapshot

ACROSS, UP = Room(21, 48), Room(13, 14)


class BoardPicture(NamedTuple):
    """A board's squares, as a game would show them."""

    board: Snapshot
    timing: str = ""  # the class that says in which phases it shows
    marked: Mapping[int, Sequence[int]] = {}  # the rows to pick out in each column
    shift: int = 0  # from its columns to the lanes of the diagram


class Slide(NamedTuple):
    """All that the page shows at one position."""

    name: str  # in the address
    phase: Phase | None  # None for a question
    sentence: str
    totals: Mapping[str, int]  # by their labels, which are the same on every slide
    diagram: Diagram
    boards: tuple[BoardPicture, ...]  # drawn in one place, each in its own phases
    second: BoardPicture | None = None  # another board, beside them
    second_caption: str = ""
    shelf: str = ""  # as HTML
    source: SourceLine | None = None
    is_stop: bool = False  # it allocates, repoints or frees
    is_alarm: bool = False


class Question(NamedTuple):
    """About one array, with the answer and its reason."""

    array: str
    size: int  # of the array as it is, or as it will be; 0 where there will be no new one
    freed: bool
    why: str


class Quiz(NamedTuple):
    """What predict mode asks before a call."""

    slide: Slide
    old_arrays: list[Question]
    new_arrays: list[Question]


class CallSlides(NamedTuple):
    """The slides of one call."""

    traced: TracedCall
    slides: list[Slide]
    quiz: Quiz | None = None
