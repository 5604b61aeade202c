"""What the page is made of: for each call, a run of slides."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tetris.memory.diagram.board_view import shown_columns
from tetris.memory.diagram.diagram import Diagram
from tetris.memory.diagram.window import Room
from tetris.memory.diagram.wrong_orders import Order
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.phase import Phase
from tetris.memory.model.recording import TracedCall
from tetris.memory.model.snapshot import Snapshot
from tetris.memory.stepper.code import Code

ACROSS, UP = Room(21, 48), Room(13, 14)
UP_BY_LINE = Room(9, 10)  # the names of locals, and the rows of a second board, need room too


class BoardPicture(NamedTuple):
    """A board's squares, as a game would show them."""

    board: Snapshot
    columns: list[int | None]  # those that are shown
    timing: str = ""  # the class that says in which phases it shows
    marked: Mapping[int, Sequence[int]] = {}  # the rows to pick out in each column


def picture_of(board: Snapshot, beside: Diagram, shift: int = 0) -> BoardPicture:
    """`shift` leads from the board's columns to the lanes of the diagram."""
    return BoardPicture(board, shown_columns(board, beside, shift))


class Slide(NamedTuple):
    """All that the page shows at one position."""

    name: str  # in the address
    phase: Phase | None  # the one at which its pictures stand; None for a question
    sentence: str
    totals: Mapping[str, int]  # by their labels, which are the same on every slide
    diagram: Diagram
    boards: tuple[BoardPicture, ...]  # drawn in one place, each in its own phases
    second: BoardPicture | None = None  # another board, beside them
    second_name: str = ""  # in a recording, whose it is; with none, it is the expected board
    shelf: str = ""  # as HTML
    source: SourceLine | None = None
    code: Code | None = None
    is_stop: bool = False  # it allocates, repoints or frees
    is_alarm: bool = False
    after_loop: int | None = None  # the call's first slide past the innermost loop that holds this


class Question(NamedTuple):
    """About one pointer: is its array freed, and how large is its new one?"""

    array: str
    old_size: int | None  # None if it has no array before the call
    is_freed: bool
    why_freed: str
    size: int  # 0 if it gets no new array
    why_size: str
    kept_size: int  # of the array that it keeps, or 0


class Quiz(NamedTuple):
    """What predict mode asks before a call."""

    slide: Slide
    questions: list[Question]


class CallSlides(NamedTuple):
    """The slides of one call."""

    traced: TracedCall
    slides: list[Slide]
    quiz: Quiz | None = None
    wrong_orders: Mapping[Order, list[Slide]] = {}  # each stands in for `slides`
