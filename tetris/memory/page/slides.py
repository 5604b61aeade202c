"""What the page is made of: steps, each a run of slides."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tetris.memory.draw.diagram import Diagram
from tetris.memory.draw.window import Room
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.recording import TracedCall
from tetris.memory.model.snapshot import Snapshot
from tetris.script.calls import Place

ACROSS, UP = Room(21, 48), Room(13, 14)


class BoardPicture(NamedTuple):
    board: Snapshot
    classes: str = ""  # for when it shows
    marked: dict[int, Sequence[int]] | None = None
    shift: int = 0


class Slide(NamedTuple):
    name: str  # in the address
    phase: int
    sentence: str
    totals: tuple[int, ...]
    diagram: Diagram
    boards: tuple[BoardPicture, ...]
    beside: tuple[str, BoardPicture] | None = None  # a second board, and its caption
    shelf: str = ""
    source: SourceLine | None = None
    is_stop: bool = False  # it allocates, repoints or frees
    is_alarm: bool = False


class Question(NamedTuple):
    array: str
    size: int  # of the array as it is, or as it will be; 0 where there will be no new one
    freed: bool
    why: str


class Quiz(NamedTuple):
    slide: Slide
    old: list[Question]
    new: list[Question]


@dataclass
class Chapter:
    """One step."""

    traced: TracedCall
    place: Place
    slides: list[Slide] = field(default_factory=list)
    quiz: Quiz | None = None
