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
from tetris.memory.stepper.code import Code
from tetris.memory.stepper.slides import BoardPicture, CallSlides, Question, Slide
from tetris.script.calls import Place

_LEAST_ABOVE, _LEAST_ABOVE_BY_LINE = 140, 70


class Pool:
    """Most of a page recurs from slide to slide, so each value is stored once, by number."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._numbers: dict[Hashable, int] = {}

    def add(self, key: Hashable, value: Any) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self.values)
            self.values.append(value)
        return self._numbers[key]

    def add_text(self, text: str) -> int:
        return self.add(text, text)

    def add_question(self, question: Question) -> int:
        value = {
            "array": question.array,
            "oldSize": question.old_size,
            "isFreed": question.is_freed,
            "whyFreed": self.add_text(question.why_freed),
            "size": question.size,
            "whySize": self.add_text(question.why_size),
            "keptSize": question.kept_size,
        }
        return self.add(question, value)

    def add_code(self, code: Code) -> int:
        value = {
            "note": code.note,
            "cpp": [each.cpp for each in code.statements if each.cpp],
            "python": [each.python for each in code.statements if each.python],
        }
        return self.add(code, value)

    def add_canvas(self, canvas: "Canvas") -> int:
        value = {
            "memory": canvas.width,
            "board": canvas.scale.width,
            "above": canvas.above,
            "tall": canvas.above + canvas.below,
        }
        return self.add(("canvas", canvas), value)

    def add_lanes(self, diagram: Diagram) -> int:
        count, busy = len(diagram.lanes), diagram.busy
        return self.add(("lanes", count, busy), {"count": count, "busy": busy})

    def add_element(self, shape: Element) -> int:
        """As its tag, its attributes, and its text or the numbers of its children."""
        if (number := self._numbers.get(shape)) is None:  # the very same one often recurs
            children = tuple(map(self.add_element, shape))
            value = {"tag": shape.tag, **shape.attrib}
            if shape.text:
                value["text"] = shape.text
            key = tuple(value.items()), children
            number = self.add(key, {**value, "children": children} if children else value)
            self._numbers[shape] = number
        return number


class Canvas(NamedTuple):
    """The room that some slides need. They are all drawn in it, so that nothing jumps."""

    width: int
    above: int
    below: int
    scale: board_view.Scale


class Painter:
    """A lecture has one canvas. A replay, whose calls differ more, has one for each call."""

    def __init__(self, calls: Sequence[CallSlides], files: list[str], *, animated: bool) -> None:
        self.pool, self._files, self._animated = Pool(), files, animated
        slides = list(_every_slide(calls))
        self._pictures: dict[int, int] = {}  # each diagram and board is drawn once, by its id

        roomy_lanes = 8 if animated else 6
        if any(slide.second for slide in slides):
            roomy_lanes -= 2
        self.metrics = diagram_svg.metrics_for(diagrams_of(slides), roomy_lanes)
        self._lecture = self._draw_diagrams(slides) if animated else None

    def _draw_diagrams(self, slides: list[Slide]) -> Canvas:
        width, above, below = 0, _LEAST_ABOVE if self._animated else _LEAST_ABOVE_BY_LINE, 0
        for diagram in diagrams_of(slides):
            drawing = diagram_svg.draw(diagram, self.metrics, animated=self._animated)
            self._pictures[id(diagram)] = self.pool.add_element(group("", *drawing.parts))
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
            "canvas": self.pool.add_canvas(canvas),
            "slides": list(map(paint, call.slides)),
        }
        if quiz:
            step["quiz"] = {
                "slide": paint(quiz.slide),
                "questions": list(map(self.pool.add_question, quiz.questions)),
            }
        if traced.change.call.original:
            step["original"] = visible(traced.change.call.original)
        if call.wrong_orders:
            step["wrongOrders"] = {
                order: list(map(paint, slides)) for order, slides in call.wrong_orders.items()
            }
        return step

    def _slide(self, slide: Slide, scale: board_view.Scale) -> dict[str, Any]:
        """Words, code, lanes and pictures are numbers in the pool. What is unset is left out."""
        diagram = slide.diagram
        data: dict[str, Any] = {
            "name": slide.name,
            "sentence": self.pool.add_text(visible(slide.sentence)),
            "totals": list(slide.totals.values()),
            "memory": self._pictures[id(diagram)],
            "lanes": self.pool.add_lanes(diagram),
            "board": self._boards(slide.boards, scale),
        }
        if slide.phase:
            data["phase"] = slide.phase
        if slide.second:
            data["second"] = self._boards([slide.second], scale)
        if slide.second_name:
            data["secondName"] = visible(slide.second_name)
        if slide.shelf:
            data["shelf"] = self.pool.add_text(slide.shelf)
        if slide.source:
            data["file"], data["line"] = self._files.index(slide.source.file), slide.source.line
        if slide.code:
            data["code"] = self.pool.add_code(slide.code)
        if slide.is_stop:
            data["isStop"] = True
        if slide.is_alarm:
            data["isAlarm"] = True
        if slide.after_loop is not None:
            data["afterLoop"] = slide.after_loop
        return data

    def _boards(self, pictures: Sequence[BoardPicture], scale: board_view.Scale) -> int:
        if (key := id(pictures[0])) not in self._pictures:
            drawn = []
            for each in pictures:
                parts = board_view.draw_board(each.board, each.columns, scale, each.marked)
                drawn.append(group(each.timing, group("", *parts)))
            used = scale._replace(columns=max(len(each.columns) for each in pictures))
            whole = element("g", "", *drawn, **{"data-width": used.width})
            self._pictures[key] = self.pool.add_element(whole)
        return self._pictures[key]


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
