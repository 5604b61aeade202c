"""Whole SVG pictures: one step, or a sheet of steps."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from textwrap import wrap
from typing import NamedTuple

from tetris.errors import FormatError
from tetris.files.styled import shortened, visible
from tetris.memory.draw import elements
from tetris.memory.draw.call_layout import lay_out
from tetris.memory.draw.elements import LETTER
from tetris.memory.draw.narration import alarms
from tetris.memory.draw.story import title, totals
from tetris.memory.draw.window import Room
from tetris.memory.model.change import Change
from tetris.memory.model.recording import TracedCall

MAX_STEPS = 200
ACROSS, UP = Room(21, 24), Room(16, 24)
_SHEET_WIDTH, _PADDING, _HEADING, _LINE = 1150, 20, 42, 18


def resource(name: str) -> str:
    return (Path(__file__).parent / name).read_text("utf-8")


class Panel(NamedTuple):
    title: str
    change: Change
    alarms: Sequence[str] = ()


def titled(trace: Iterable[tuple[int, TracedCall]]) -> list[Panel]:
    panels = []
    for number, traced in trace:
        panels.append(
            Panel(f"{number}. {title(traced.change.call)}", traced.change, list(alarms(traced)))
        )
        if len(panels) > MAX_STEPS:
            raise FormatError(
                f"a sheet holds at most {MAX_STEPS} steps: choose one with --step, "
                "or use another format"
            )
    return panels


def sheet(panels: Sequence[Panel]) -> str:
    """Steps side by side and in rows, standing on a common floor, with one legend."""
    diagrams = [lay_out(panel.change, ACROSS, UP) for panel in panels]
    drawings = [elements.draw(diagram) for diagram in diagrams]
    titles = [shortened(panel.title, 60) for panel in panels]
    heading = _HEADING if any(titles) else 0
    captions = [totals(panel.change) if heading else "" for panel in panels]
    pitch = _PADDING + max(
        max(drawing.width, 10 * len(text), LETTER * len(caption))
        for drawing, text, caption in zip(drawings, titles, captions, strict=True)
    )
    across = max(1, min(len(panels), _SHEET_WIDTH // pitch))
    notes = [
        [text for each in panel.alarms[:4] for text in wrap(each, (pitch - _PADDING) // LETTER)]
        for panel in panels
    ]

    parts, y = [], _PADDING // 2
    for first in range(0, len(panels), across):
        row = range(first, min(first + across, len(panels)))
        floor = y + heading + max(drawings[n].above for n in row)
        for n in row:
            x = _PADDING + pitch * (n - first)
            if heading:
                parts.append(elements.text(x, y + 16, titles[n], "start"))
                parts.append(elements.text(x, y + 35, captions[n], "label start faint"))
            parts += [f'<g transform="translate({x} {floor})">', *drawings[n].parts, "</g>"]
            for count, text in enumerate(notes[n], 1):
                depth = floor + drawings[n].below + _LINE * count
                parts.append(elements.text(x, depth, text, "label start alarm"))
        y = floor + max(drawings[n].below + _LINE * len(notes[n]) for n in row) + _PADDING
    width, x = _PADDING + pitch * across, _PADDING
    for sample, words in elements.legend_entries(diagrams) if heading else ():
        parts.append(f'<g transform="translate({x} {y - 7})">{sample}</g>')
        parts.append(elements.text(x + 22, y + 6, words, "label start"))
        x += 36 + LETTER * len(words)
    width, y = max(width, x), y + _PADDING * bool(heading)
    summary = "; ".join(f"{t}: {c}" for t, c in zip(titles, captions, strict=True) if t)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="dt" role="img" width="{width}" '
            f'height="{y}" viewBox="0 0 {width} {y}">',
            f"<desc>{escape(visible(summary)) or 'The arrays of a Tetris board'}</desc>",
            f"<style>{resource('diagram.css')}</style>",
            elements.rect(0, 0, width, y, "paper"),
            *filter(None, parts),
            "</svg>\n",
        ]
    )
