"""Slides for a board that was seen only before and after each call: one for each phase."""

from collections import defaultdict
from collections.abc import Sequence

from tetris.memory.draw.call_layout import lay_out
from tetris.memory.draw.story import Phase, phases
from tetris.memory.model.change import Change, cells_in
from tetris.memory.page.quiz import questions
from tetris.memory.page.slides import ACROSS, UP, BoardPicture, Chapter, Quiz, Slide
from tetris.script.calls import Call

TOTALS = "arrays allocated", "cells copied", "arrays freed", "cells live"


def fill(chapters: Sequence[Chapter]) -> None:
    several = len({chapter.traced.change.call.board for chapter in chapters}) > 1
    running: dict[str, tuple[int, ...]] = defaultdict(lambda: (0,) * len(TOTALS))
    for chapter in chapters:
        change = chapter.traced.change
        name = change.call.board
        diagram, boards = lay_out(change, ACROSS, UP), _boards(change)
        source = change.call.original
        beside = None
        if change.original and source != name:
            beside = f"{source}, the source", BoardPicture(change.original)

        still = lay_out(Change(Call(""), change.before, change.before), ACROSS, UP)
        asked = "Which arrays will this call free, and how large will the new ones be?"
        opening = Slide(
            "guess", 0, asked, running[name], still, (BoardPicture(change.before),), beside
        )
        chapter.quiz = Quiz(opening, *questions(change, diagram))
        for phase, sentence in phases(change).items():
            growth = _growth(change, phase)
            running[name] = tuple(map(sum, zip(running[name], growth, strict=True)))
            words = f"In {name}: {sentence[0].lower()}{sentence[1:]}" if several else sentence
            slide = Slide(phase.name.lower(), phase, words, running[name], diagram, boards, beside)
            chapter.slides.append(slide)


def _growth(change: Change, phase: Phase) -> tuple[int, ...]:
    resized = sum(a.size - change.earlier(a).size for k, a in change.resized.items() if k.is_column)
    return {
        Phase.ALLOCATE: (len(change.allocated), 0, 0, cells_in(change.allocated)),
        Phase.COPY: (0, change.cells_copied, 0, 0),
        Phase.FILL: (0, 0, 0, resized),
        Phase.FREE: (0, 0, len(change.freed), -cells_in(change.freed)),
    }.get(phase, (0, 0, 0, 0))


def _boards(change: Change) -> tuple[BoardPicture, ...]:
    """The board is what its fields lead to, so it changes when they are repointed."""
    if Phase.REPOINT not in phases(change):
        return (BoardPicture(change.after),)
    added = {c: change.filled_rows(c) for _, c in change.allocated if c is not None}
    return (
        BoardPicture(change.before, "z4", shift=change.shift),
        BoardPicture(change.after, "a4", added if change.before.data_array else None),
    )
