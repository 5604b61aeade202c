"""Draw the slides, and turn them into the data that the page's JavaScript shows."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from tetris.files.styled import visible
from tetris.memory.captions.call_captions import title
from tetris.memory.diagram import board_view, diagram_svg
from tetris.memory.diagram.diagram import Diagram
from tetris.memory.diagram.svg import element, group
from tetris.memory.model.snapshot import Snapshot
from tetris.memory.stepper.pool import Pool, Shapes
from tetris.memory.stepper.slides import BoardPicture, CallSlides, Question, Slide
from tetris.script.calls import Place

_LEAST_ABOVE, _LEAST_ABOVE_BY_LINE = 140, 70


class Canvas(NamedTuple):
    """The room that some slides need. They are all drawn in it, so that nothing jumps."""

    width: int
    above: int
    below: int
    scale: board_view.Scale


class Painter:
    """A lecture has one canvas. A replay, whose calls differ more, has one for each call."""

    def __init__(self, calls: Sequence[CallSlides], files: list[str], *, animated: bool) -> None:
        self.pool, self.shapes, self._files, self._animated = Pool(), Shapes(), files, animated
        slides = list(_every_slide(calls))
        self._pictures: dict[int, str] = {}  # each diagram and board is drawn once, by its id
        self._boards_drawn: dict[Hashable, Element] = {}

        roomy_lanes = 8 if animated else 6
        if any(slide.second for slide in slides):
            roomy_lanes -= 2
        self.metrics = diagram_svg.metrics_for(diagrams_of(slides), roomy_lanes)
        self._lecture = self._draw_diagrams(slides) if animated else None

    def _draw_diagrams(self, slides: list[Slide]) -> Canvas:
        width, above, below = 0, _LEAST_ABOVE if self._animated else _LEAST_ABOVE_BY_LINE, 0
        for diagram in diagrams_of(slides):
            drawing = diagram_svg.draw(diagram, self.metrics, animated=self._animated)
            self._pictures[id(diagram)] = self.shapes[group("", *drawing.parts)]
            width = max(width, drawing.width)
            above, below = max(above, drawing.above), max(below, drawing.below)
        widest, tallest = largest_board(slides)
        scale = board_view.scale_for(widest, tallest, self.metrics, above, below)
        return Canvas(width, above, below, scale)

    def step(self, call: CallSlides) -> dict[str, Any]:
        traced, quiz = call.traced, call.quiz
        canvas = self._lecture or self._draw_diagrams(call.slides)
        paint = partial(self._slide, scale=canvas.scale)
        step: dict[str, Any] = {
            "call": visible(title(traced.change.call, traced.written)),
            "board": visible(traced.change.call.board),
            "place": anchor(traced.place),
            "canvas": self._canvas(canvas),
            "slides": list(map(paint, call.slides)),
        }
        if quiz:
            step["quiz"] = {
                "slide": paint(quiz.slide),
                "questions": list(map(self._question, quiz.questions)),
            }
        if traced.change.call.original:
            step["original"] = visible(traced.change.call.original)
        if call.wrong_orders:
            step["wrongOrders"] = {
                order: list(map(paint, slides)) for order, slides in call.wrong_orders.items()
            }
        return step

    def _canvas(self, canvas: Canvas) -> int:
        fields = {
            "memory": canvas.width,
            "board": canvas.scale.width,
            "above": canvas.above,
            "tall": canvas.above + canvas.below,
        }
        return self.pool.add(self.pool.record(fields))

    def _question(self, question: Question) -> int:
        fields = {
            "array": question.array,
            "oldSize": question.old_size,
            "isFreed": question.is_freed,
            "whyFreed": self.pool.add(question.why_freed),
            "size": question.size,
            "whySize": self.pool.add(question.why_size),
            "keptSize": question.kept_size,
        }
        return self.pool.add(self.pool.record(fields))

    def _slide(self, slide: Slide, scale: board_view.Scale) -> tuple[Any, ...]:
        """Words, code and lanes are numbers in the pool. What is unset is left out."""
        diagram = slide.diagram
        data: dict[str, Any] = {
            "name": slide.name,
            "sentence": self.pool.add(visible(slide.sentence)),
            "totals": list(slide.totals.values()),
            "memory": self._pictures[id(diagram)],
            "lanes": self.pool.add((len(diagram.lanes), diagram.busy)),
            "board": self._boards(slide.boards, scale),
        }
        if slide.phase:
            data["phase"] = slide.phase
        if slide.second:
            data["second"] = self._boards([slide.second], scale)
        if slide.second_name:
            data["secondName"] = visible(slide.second_name)
        if slide.shelf:
            data["shelf"] = self.pool.add(slide.shelf)
        if slide.source:
            data["file"], data["line"] = self._files.index(slide.source.file), slide.source.line
        if slide.code:
            data["note"] = self.pool.add(slide.code.note)
            data["cpp"] = [self.pool.add(each.cpp) for each in slide.code.statements if each.cpp]
            data["python"] = [self.pool.add(e.python) for e in slide.code.statements if e.python]
        if slide.is_stop:
            data["isStop"] = True
        if slide.is_alarm:
            data["isAlarm"] = True
        if slide.after_loop is not None:
            data["afterLoop"] = slide.after_loop
        return self.pool.record(data)

    def _boards(self, pictures: Sequence[BoardPicture], scale: board_view.Scale) -> str:
        if (key := id(pictures[0])) not in self._pictures:
            drawn = [group(each.timing, self._squares(each, scale)) for each in pictures]
            used = scale._replace(columns=max(len(each.columns) for each in pictures))
            whole = element("g", "", *drawn, **{"data-width": used.width})
            self._pictures[key] = self.shapes[whole]
        return self._pictures[key]

    def _squares(self, picture: BoardPicture, scale: board_view.Scale) -> Element:
        """A call's question shows the same board as its first slides do."""
        board, columns, _, marked = picture
        key = id(board), tuple(columns), scale, id(marked)
        if key not in self._boards_drawn:
            self._boards_drawn[key] = group(
                "", *board_view.draw_board(board, columns, scale, marked)
            )
        return self._boards_drawn[key]


def diagrams_of(slides: Sequence[Slide]) -> list[Diagram]:
    """Each once, though slides share them."""
    return list({id(slide.diagram): slide.diagram for slide in slides}.values())


def anchor(place: Place) -> str:
    """The id of a call in the page's listing of the script."""
    return f"at-{place.line}-{place.start}"


def _every_slide(calls: Sequence[CallSlides]) -> Iterator[Slide]:
    for call in calls:
        yield from call.slides
        if call.quiz:
            yield call.quiz.slide
        for slides in call.wrong_orders.values():
            yield from slides


def largest_board(slides: list[Slide]) -> tuple[int, int]:
    """The most columns and the most rows that any board picture shows."""
    pictures = {}
    for slide in slides:
        for picture in (*slide.boards, slide.second):
            if picture:
                pictures[id(picture)] = picture
    widest = tallest = 0
    for picture in pictures.values():
        widest = max(widest, len(picture.columns))
        tallest = max(tallest, _tallest(picture.board))
    return widest, tallest


def _tallest(board: Snapshot) -> int:
    return max((min(board.height(c) or 0, a.size) for c, a in board.columns.items()), default=0)
