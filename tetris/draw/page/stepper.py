"""The stepper: one HTML page. Everything is drawn here; its JavaScript only turns pages."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from string import Template

from tetris.calls import Place
from tetris.draw import elements
from tetris.draw.diagram import Diagram, Room, lay_out
from tetris.draw.elements import CELL
from tetris.draw.sheet import resource
from tetris.draw.story import Phase, phases, title
from tetris.errors import FormatError
from tetris.heap.change import Change, cells_in
from tetris.heap.snapshot import Field, Snapshot
from tetris.styled import shortened, visible

MAX_STEPS, MAX_LINES = 2_000, 20_000
_ACROSS, _UP = Room(12, 12), Room(14, 18)
_AXIS, _FULL_MARK = 36, 40


def check_length(steps: int, lines: int) -> None:
    if steps > MAX_STEPS or lines > MAX_LINES:
        raise FormatError(
            f"the stepper takes at most {MAX_STEPS:,} steps and {MAX_LINES:,} lines: "
            "shorten the script, or use the text or JSON format"
        )


def page(
    name: str, lines: Sequence[str], steps: Sequence[tuple[Change, Place]], first_step: int = 0
) -> str:
    check_length(len(steps), len(lines))
    diagrams = [lay_out(step, _ACROSS, _UP) for step, _ in steps]
    drawings = [elements.draw(diagram, animated=True) for diagram in diagrams]
    # Most elements recur from step to step, so each is stored once and named by number.
    parts: dict[str, int] = {}

    def numbered(markup: Iterable[str]) -> list[int]:
        tags = re.findall("<[^/][^<]*(?:</[^<]*)*", "".join(markup))
        return [parts.setdefault(tag, len(parts)) for tag in tags]

    records, totals = [], [0, 0, 0, 0]
    for (step, place), diagram, drawing in zip(steps, diagrams, drawings, strict=True):
        records.append(
            {
                "call": visible(title(step.call)),
                "place": f"at-{place.line}-{place.start}",
                "memory": numbered(drawing.parts),
                "board": numbered(_board(step, diagram)),
                "pages": list(_pages(step, totals)),
            }
        )
    # One frame for all steps, so that nothing jumps.
    width = max(drawing.width for drawing in drawings)
    above, below = max(d.above for d in drawings), max(d.below for d in drawings)
    board_width = _AXIS + CELL * max(len(diagram.lanes) for diagram in diagrams) + _FULL_MARK
    legend = elements.legend(diagrams, 2, 16)
    data = json.dumps(
        {"parts": list(parts), "steps": records, "first": first_step}, separators=(",", ":")
    )
    return Template(resource("page/stepper.html")).substitute(
        title=escape(visible(name)),
        style=resource("diagram.css") + resource("page/stepper.css"),
        script=_listing(lines, {place for _, place in steps}),
        memory_box=f"0 {-above} {width} {above + below}",
        board_box=f"0 {-above} {board_width} {above + below}",
        memory_width=width,
        board_width=board_width,
        legend="".join(legend.parts),
        legend_width=legend.width,
        # No text can end the element or open a comment inside it.
        data=data.replace("</", r"<\/").replace("<!", r"\u003c!"),
        code=resource("page/stepper.js"),
    )


def _pages(step: Change, totals: list[int]) -> Iterator[tuple[int, str, str, list[int]]]:
    """Adds to the running totals: arrays allocated, cells copied, arrays freed, cells live."""
    changes = {
        Phase.ALLOCATE: (len(step.allocated), 0, 0, cells_in(step.allocated)),
        Phase.COPY: (0, step.cells_copied, 0, 0),
        Phase.FREE: (0, 0, len(step.freed), -cells_in(step.freed)),
    }
    for phase, sentence in phases(step).items():
        for index, change in enumerate(changes.get(phase, ())):
            totals[index] += change
        yield phase, phase.name.lower(), sentence, list(totals)


def _listing(lines: Sequence[str], places: set[Place]) -> str:
    by_line = defaultdict(list)
    for place in sorted(places):
        by_line[place.line].append(place)

    def shown(text: str) -> str:
        return escape(visible(shortened(text.replace("\t", " "), 300)))

    items = []
    for number, text in enumerate(lines, 1):
        item, done = "", 0
        for _, start, end in by_line[number]:
            call = f'<a id="at-{number}-{start}">{shown(text[start:end])}</a>'
            item, done = item + shown(text[done:start]) + call, end
        items.append(f"<li>{item}{shown(text[done:])}</li>")
    return "\n".join(items)


def _board(step: Change, diagram: Diagram) -> Iterator[str]:
    """The board as a player sees it, in the diagram's rows and lanes."""
    yield from elements.row_labels(diagram, _AXIS - 8)
    grows = any(lane and lane.current and lane.current.fresh for lane in diagram.lanes)
    if grows or not step.before.data_array:
        yield from _squares(step.after, diagram, 0, "")
    else:
        yield from _squares(step.before, diagram, step.shift, "z4")
        yield from _squares(step.after, diagram, 0, "a4")


def _squares(board: Snapshot, diagram: Diagram, shift: int, classes: str) -> Iterator[str]:
    full = set(board.full_rows())
    rows = [(-CELL * (level + 1), row) for level, row in enumerate(diagram.rows) if row is not None]
    for index, lane in enumerate(diagram.lanes):
        x = _AXIS + CELL * index
        if lane is None:
            yield elements.text(x + CELL // 2, 18, "⋯", "faint")
        elif 0 <= lane.position - shift < board.length(Field.DATA):
            column = lane.position - shift
            cells, fresh = board.cells(column), lane.current.fresh if lane.current else ()
            parts = [f'<path d="M{x} 1h{CELL}" class="floor"/>']
            parts.append(elements.text(x + CELL // 2, 18, column % 1000, "small faint"))
            for y, row in rows:
                if cells[row : row + 1].strip():
                    kind = "square piece" if row in fresh else "square"
                    parts.append(elements.rect(x + 1, y + 1, CELL - 2, CELL - 2, kind))
                    parts.append(elements.text(x + CELL // 2, y + 17, cells[row]))
            yield f'<g class="{classes}">{"".join(parts)}</g>'
    width = CELL * len(diagram.lanes)
    for y, row in rows:
        if row in full:
            label = elements.text(_AXIS + width + 6, y + 17, "full", "label start")
            frame = elements.rect(_AXIS, y, width, CELL, "box")
            yield f'<g class="full {classes}">{frame}{label}</g>'
