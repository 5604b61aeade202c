"""Slides for a board that was seen only before and after each call: one for each phase."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tetris.memory.draw.call_scene import CallScene
from tetris.memory.draw.diagram_svg import appearing, vanishing
from tetris.memory.draw.layout import lay_out
from tetris.memory.draw.story import Phase, phases
from tetris.memory.model.change import Change, cells_in
from tetris.memory.model.recording import TracedCall
from tetris.memory.page.quiz import questions
from tetris.memory.page.slides import ACROSS, UP, BoardPicture, CallSlides, Quiz, Slide
from tetris.script.calls import Call

_QUESTION = "Which arrays will this call free, and how large will the new ones be?"


@dataclass
class _Totals:
    """One board's running figures."""

    allocated: int = 0
    copied: int = 0
    freed: int = 0
    live: int = 0

    def labelled(self) -> dict[str, int]:
        return {
            "arrays allocated": self.allocated,
            "cells copied": self.copied,
            "arrays freed": self.freed,
            "cells live": self.live,
        }

    def add(self, change: Change, phase: Phase) -> None:
        if phase is Phase.ALLOCATE:
            self.allocated += len(change.allocated)
            self.live += cells_in(change.allocated)
        elif phase is Phase.COPY:
            self.copied += change.cells_copied
        elif phase is Phase.FILL:  # which is where an array grows or shrinks in place
            earlier = {label: change.earlier(array) for label, array in change.resized.items()}
            self.live += cells_in(change.resized) - cells_in(earlier)
        elif phase is Phase.FREE:
            self.freed += len(change.freed)
            self.live -= cells_in(change.freed)


def slides_of(trace: Sequence[TracedCall]) -> Iterator[CallSlides]:
    has_several_boards = len({traced.change.call.board for traced in trace}) > 1
    running: dict[str, _Totals] = defaultdict(_Totals)
    for traced in trace:
        change, name = traced.change, traced.change.call.board
        sentences, totals = phases(change), running[name]
        opening = _question_slide(change, totals.labelled())
        diagram = lay_out(CallScene(change), ACROSS, UP)
        common = opening._replace(
            diagram=diagram, boards=_boards(change, Phase.REPOINT in sentences)
        )
        slides = []
        for phase, sentence in sentences.items():
            totals.add(change, phase)
            if has_several_boards:
                sentence = f"In {name}: {sentence[0].lower()}{sentence[1:]}"
            slides.append(
                common._replace(
                    name=phase.name.lower(),
                    phase=phase,
                    sentence=sentence,
                    totals=totals.labelled(),
                )
            )
        yield CallSlides(traced, slides, Quiz(opening, *questions(change, diagram)))


def _question_slide(change: Change, totals: dict[str, int]) -> Slide:
    """Memory before the call, with nothing given away."""
    still = lay_out(CallScene(Change(Call(""), change.before, change.before)), ACROSS, UP)
    slide = Slide("guess", None, _QUESTION, totals, still, (BoardPicture(change.before),))
    if change.original and change.call.original != change.call.board:
        caption = f"{change.call.original}, the source"
        return slide._replace(second=BoardPicture(change.original), second_caption=caption)
    return slide


def _boards(change: Change, repoints: bool) -> tuple[BoardPicture, ...]:
    """The board is what its fields lead to, so it changes when they are repointed."""
    if not repoints:
        return (BoardPicture(change.after),)
    added = {}
    if change.before.data_array:  # in a new board, no square is more new than another
        added = {c: change.filled_rows(c) for _, c in change.allocated if c is not None}
    return (
        BoardPicture(change.before, vanishing(Phase.REPOINT), shift=change.shift),
        BoardPicture(change.after, appearing(Phase.REPOINT), added),
    )
