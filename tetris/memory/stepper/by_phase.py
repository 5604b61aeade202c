"""Slides for a board that was seen only before and after each call: one for each phase."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy

from tetris.memory.captions.call_captions import only_fills, phases
from tetris.memory.diagram.board_view import added_rows
from tetris.memory.diagram.call_scene import CallScene
from tetris.memory.diagram.diagram import Diagram
from tetris.memory.diagram.diagram_svg import appearing, vanishing
from tetris.memory.diagram.layout import lay_out
from tetris.memory.diagram.wrong_orders import Order
from tetris.memory.model.change import Change
from tetris.memory.model.phase import Phase
from tetris.memory.model.recording import TracedCall
from tetris.memory.stepper.code import CallCode, is_by_the_book
from tetris.memory.stepper.quiz import quiz
from tetris.memory.stepper.shallow_copy import shallow_copy
from tetris.memory.stepper.slides import ACROSS, UP, BoardPicture, CallSlides, Slide, picture_of
from tetris.memory.stepper.totals import Totals
from tetris.memory.stepper.what_if import MAX_STEPS, wrong_orders


def slides_of(trace: Iterable[TracedCall]) -> Iterator[CallSlides]:
    running: dict[str, Totals] = defaultdict(Totals)
    for number, traced in enumerate(trace):
        change, totals = traced.change, running[traced.change.call.board]
        earlier_totals = copy(totals)
        code = CallCode(change) if is_by_the_book(change) else None
        slides = list(_slides(change, code, totals))
        wrong = {}
        if code and number <= MAX_STEPS:
            wrong = wrong_orders(change, code, slides, earlier_totals)
        if code and change.original and not change.call.is_self_assignment:
            wrong[Order.SHALLOW] = list(shallow_copy(change, earlier_totals))
        yield CallSlides(traced, slides, quiz(change, slides[0], earlier_totals), wrong)


def _slides(change: Change, code: CallCode | None, totals: Totals) -> Iterator[Slide]:
    sentences, diagram = phases(change), lay_out(CallScene(change), ACROSS, UP)
    boards, source = _boards(change, diagram, Phase.REPOINT in sentences), None
    if change.original and not change.call.is_self_assignment:
        source = picture_of(change.original, diagram)
    for phase, sentence in sentences.items():
        totals.add(change, phase)
        slide = Slide(phase.name.lower(), phase, sentence, totals.labelled(), diagram, boards)
        if only_fills(change):  # its one slide shows all that the call does
            slide = slide._replace(phase=Phase.UNCHANGED)
        yield slide._replace(second=source, code=code.of(phase) if code else None)


def _boards(change: Change, diagram: Diagram, repoints: bool) -> tuple[BoardPicture, ...]:
    """The board is what its fields lead to, so it changes when they are repointed."""
    after = picture_of(change.after, diagram)
    if not repoints:
        return (after,)
    return (
        picture_of(change.before, diagram, change.shift)._replace(timing=vanishing(Phase.REPOINT)),
        after._replace(timing=appearing(Phase.REPOINT), marked=added_rows(change)),
    )
