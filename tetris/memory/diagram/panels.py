"""Whole SVG pictures: one step, or a sheet of steps."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from tetris.errors import FormatError
from tetris.files.styled import shortened, visible
from tetris.files.templates import resource
from tetris.memory.captions.call_captions import title, totals
from tetris.memory.captions.line_captions import alarms
from tetris.memory.diagram.call_scene import CallScene
from tetris.memory.diagram.diagram_svg import draw, metrics_alone
from tetris.memory.diagram.layout import lay_out
from tetris.memory.diagram.legend import Entry, legend
from tetris.memory.diagram.svg import LETTER, element, moved, rect, text, with_text
from tetris.memory.diagram.window import Room
from tetris.memory.model.change import Change
from tetris.memory.model.recording import TracedCall

MAX_STEPS = 200
_ACROSS, _UP = Room(21, 24, whole=24), Room(16, 24, whole=40)  # any game's board is whole
_SHEET_WIDTH, _PADDING, _HEADING, _LINE = 1150, 20, 42, 18


class Panel(NamedTuple):
    """One step of a sheet. With no title it is only the diagram."""

    title: str
    change: Change
    alarms: Sequence[str] = ()


def titled(trace: Iterable[tuple[int, TracedCall]]) -> list[Panel]:
    panels = []
    for number, traced in trace:
        heading = f"{number}. {title(traced.change.call, traced.written)}"
        panels.append(Panel(heading, traced.change, list(alarms(traced))))
        if len(panels) > MAX_STEPS:
            raise FormatError(
                f"a sheet holds at most {MAX_STEPS} steps: choose one with --step, "
                "or use another format"
            )
    return panels


class _DrawnPanel:
    """A panel with its diagram drawn, ready to be put somewhere."""

    def __init__(self, panel: Panel) -> None:
        self.diagram = lay_out(CallScene(panel.change), _ACROSS, _UP)
        self.drawing = draw(self.diagram, metrics_alone(self.diagram))
        self.title = shortened(panel.title, 60)
        self.caption = totals(panel.change) if panel.title else ""
        self.width = max(self.drawing.width, 10 * len(self.title), LETTER * len(self.caption))
        self.above = self.drawing.above + (_HEADING if self.title else 0)
        self._alarms = panel.alarms[:4]

    def notes(self, width: int) -> list[str]:
        return [line for alarm in self._alarms for line in wrap(alarm, width // LETTER)]

    def below(self, width: int) -> int:
        return self.drawing.below + _LINE * len(self.notes(width))

    def parts(self, x: int, top: int, floor: int, width: int) -> Iterator[Element]:
        if self.title:
            yield text(x, top + 16, self.title, "start")
            yield text(x, top + 35, self.caption, "label start faint")
        yield moved(x, floor, *self.drawing.parts)
        for count, note in enumerate(self.notes(width), 1):
            yield text(x, floor + self.drawing.below + _LINE * count, note, "label start alarm")


def sheet(panels: Sequence[Panel]) -> str:
    return tostring(sheet_element(panels), encoding="unicode") + "\n"


def sheet_element(panels: Sequence[Panel]) -> Element:
    """Steps side by side and in rows, standing on a common floor, with one legend."""
    drawn = list(map(_DrawnPanel, panels))
    parts, width, height = _in_rows(drawn)
    summary = "; ".join(f"{each.title}: {each.caption}" for each in drawn if each.title)
    if summary:
        entries = list(legend([each.diagram for each in drawn]))
        width = max(width, _PADDING + sum(map(_width_of, entries)))
        key, height = legend_rows(entries, width, height)
        parts += key
    return whole_picture(parts, width, height, summary or "The arrays of a Tetris board")


def _width_of(entry: Entry) -> int:
    return 36 + LETTER * len(entry.words)


def legend_rows(entries: Iterable[Entry], width: int, y: int) -> tuple[list[Element], int]:
    """The entries side by side, on more lines if need be, and the y at which they end."""
    parts, x = [], _PADDING
    for entry in entries:
        if x + _width_of(entry) > width:
            x, y = _PADDING, y + _PADDING + 2
        parts += [moved(x, y - 7, entry.sample), text(x + 22, y + 6, entry.words, "label start")]
        x += _width_of(entry)
    return parts, y + _PADDING


def whole_picture(
    parts: Iterable[Element], width: int, height: int, description: str, *, boards: bool = False
) -> Element:
    """An SVG that needs no other file. With `boards`, it has the styles of a board's squares."""
    sheets = ["diagram", "board"] if boards else ["diagram"]
    return element(
        "svg",
        "dt",
        with_text("desc", visible(description)),
        with_text("style", "".join(resource(f"memory/diagram/{name}.css") for name in sheets)),
        rect(0, 0, width, height, "paper"),
        *parts,
        xmlns="http://www.w3.org/2000/svg",
        role="img",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
    )


def _in_rows(drawn: list[_DrawnPanel]) -> tuple[list[Element], int, int]:
    """The panels' elements, and the width and height that they take."""
    each_width = max(panel.width for panel in drawn)
    pitch = _PADDING + each_width
    across = max(1, min(len(drawn), _SHEET_WIDTH // pitch))
    parts: list[Element] = []
    top = _PADDING // 2
    for first in range(0, len(drawn), across):
        row = drawn[first : first + across]
        floor = top + max(panel.above for panel in row)
        for number, panel in enumerate(row):
            parts += panel.parts(_PADDING + pitch * number, top, floor, each_width)
        top = floor + max(panel.below(each_width) for panel in row) + _PADDING
    return parts, _PADDING + pitch * across, top
