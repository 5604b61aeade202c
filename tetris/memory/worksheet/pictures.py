"""A question's pictures: the board as it is, the piece, a blank diagram, and the solution."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tetris.board import Tetris
from tetris.files.styled import shortened
from tetris.memory.diagram import board_view, diagram_svg
from tetris.memory.diagram.diagram import Diagram, Lane, Outer, Slot, State
from tetris.memory.diagram.diagram_svg import Drawing
from tetris.memory.diagram.svg import element, path, rect, text
from tetris.memory.diagram.wrong_orders import Order
from tetris.memory.model.change import Change
from tetris.memory.model.snapshot import Field, Snapshot
from tetris.memory.worksheet.questions import diagram_of
from tetris.memory.worksheet.tasks import Task
from tetris.script.calls import WIDTH_CHANGES

_FEWEST_ROWS = 7  # of a blank diagram. It has these even if fewer are needed, and so tells nothing.
_SQUARE = 12


class Given(NamedTuple):
    """A board as it is before the call."""

    name: str
    squares: Element
    memory: Element


def given(change: Change) -> Iterator[Given]:
    """Each board that the call reads or replaces."""
    boards = {change.call.board: change.before, change.call.original or "": change.original}
    for name, board in boards.items():
        if board and board.width:
            diagram = diagram_of(change.at_rest(board))
            yield Given(shortened(name, 12), _squares(board, diagram), solved(diagram))


def _squares(board: Snapshot, diagram: Diagram) -> Element:
    metrics, width = diagram_svg.metrics_alone(diagram)._replace(across=18), board.width or 0
    _, _, above, below = diagram_svg.draw(diagram, metrics)
    scale = board_view.scale_for(width, max(map(len, board.contents())), metrics, above, below)
    drawn = board_view.draw_board(board, range(width), scale, {})
    parts = [each for each in drawn if each.get("class") != "full"]  # the student finds full rows
    return _framed(Drawing(parts, scale.width, above, below))


def solved(diagram: Diagram) -> Element:
    return _framed(diagram_svg.draw(diagram, diagram_svg.metrics_alone(diagram)))


def blank(task: Task, solution: Diagram) -> Element:
    """Empty slots under a faint grid. It has a slot too many wherever the width may change."""
    change = task.change
    width = max(change.before.width or 0, change.after.width or 0)
    if change.call.method in WIDTH_CHANGES:
        width = (change.before.width or 0) + 1
    slots = [Slot(c, "", " ") for c in range(width)]
    rows = len(solution.rows)
    diagram = Diagram(
        lanes=[Lane(c, None, None) for c in range(width)],
        rows=tuple(range(_FEWEST_ROWS if rows <= _FEWEST_ROWS else rows + 1)),
        removed_rows=frozenset(),
        outers=[Outer(field, field, State.KEPT, slots) for field in (Field.DATA, Field.HEIGHTS)],
        arrows=[],
        widths=(None, None),
        note="",
        busy=(),
        named_widths=[],
    )
    metrics = diagram_svg.metrics_alone(diagram)
    if task.order is not Order.RIGHT:  # an old array may have to be drawn beside each new one
        metrics = diagram_svg.metrics_for([diagram])
    parts, across, _, below = diagram_svg.draw(diagram, metrics)
    above = metrics.up * len(diagram.rows) + 2
    last_line = [text(metrics.labels - 4, below - 7, "width", "label end")]
    last_line += [path(f"M{metrics.labels + 6} {below - 3}h36", "line")]
    return _framed(Drawing([*_grid(diagram, metrics), *parts, *last_line], across, above, below))


def _grid(diagram: Diagram, metrics: diagram_svg.Metrics) -> Iterator[Element]:
    for index in range(len(diagram.lanes)):
        x = metrics.centre(index) - metrics.across // 2
        for row in range(1, len(diagram.rows) + 1):
            yield rect(x, -metrics.up * row, metrics.across, metrics.up, "grid")


def piece(board_class: type[Tetris], letter: str, rotation: int) -> Element:
    """As it is turned, so that nobody needs the 28 orientations by heart."""
    squares = board_class.piece_squares(letter, rotation)
    look = f"square piece t{letter}"
    boxes = [rect(1 + _SQUARE * x, -_SQUARE * (y + 1), _SQUARE, _SQUARE, look) for x, y in squares]
    width, height = (_SQUARE * (max(each) + 1) for each in zip(*squares, strict=True))
    return _framed(Drawing(boxes, width + 2, height + 1, 1))


def _framed(drawing: Drawing) -> Element:
    """The style sheet gives it its size on paper."""
    parts, width, above, below = drawing
    box = f"0 {-above} {width} {above + below}"
    return element("svg", "dt", *parts, viewBox=box, style=f"--width:{width}px")
