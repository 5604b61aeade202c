"""Whole SVG pictures: one step, or a sheet of steps."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from tetris.draw import elements
from tetris.draw.diagram import Room, lay_out
from tetris.draw.story import title, totals
from tetris.errors import FormatError
from tetris.heap.change import Change
from tetris.styled import shortened, visible

MAX_STEPS = 200
ACROSS, UP = Room(14, 24), Room(16, 24)
_SHEET_WIDTH, _PADDING, _HEADING = 1150, 20, 40


def resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def titled(steps: Iterable[tuple[int, Change]]) -> list[tuple[str, Change]]:
    panels = []
    for number, change in steps:
        panels.append((f"{number}. {title(change.call)}", change))
        if len(panels) > MAX_STEPS:
            raise FormatError(
                f"a sheet holds at most {MAX_STEPS} steps: choose one with --step, "
                "or use another format"
            )
    return panels


def sheet(panels: Sequence[tuple[str, Change]]) -> str:
    """Steps side by side and in rows, standing on a common floor, with one legend."""
    diagrams = [lay_out(change, ACROSS, UP) for _, change in panels]
    drawings = [elements.draw(diagram) for diagram in diagrams]
    titles = [shortened(text, 60) for text, _ in panels]
    heading = _HEADING if any(titles) else 0
    captions = [totals(change) if heading else "" for _, change in panels]
    pitch = _PADDING + max(
        max(drawing.width, 10 * len(text), 7 * len(caption))
        for drawing, text, caption in zip(drawings, titles, captions, strict=True)
    )
    across = max(1, min(len(panels), _SHEET_WIDTH // pitch))

    parts, y = [], _PADDING // 2
    for first in range(0, len(panels), across):
        row = range(first, min(first + across, len(panels)))
        floor = y + heading + max(drawings[n].above for n in row)
        for n in row:
            x = _PADDING + pitch * (n - first)
            if heading:
                parts.append(elements.text(x, y + 16, titles[n], "start"))
                parts.append(elements.text(x, y + 34, captions[n], "label start faint"))
            parts += [f'<g transform="translate({x} {floor})">', *drawings[n].parts, "</g>"]
        y = floor + max(drawings[n].below for n in row) + _PADDING
    width = _PADDING + pitch * across
    if heading:
        legend = elements.legend(diagrams, _PADDING, y + 6)
        parts += legend.parts
        width, y = max(width, legend.width), y + _PADDING
    summary = "; ".join(f"{t}: {c}" for t, c in zip(titles, captions, strict=True) if t)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="dt" role="img" width="{width}" '
            f'height="{y}" viewBox="0 0 {width} {y}">',
            f"<desc>{escape(visible(summary)) or 'The arrays of a Tetris board'}</desc>",
            f"<style>{resource('diagram.css')}</style>",
            elements.rect(0, 0, width, y, "paper"),
            *parts,
            "</svg>\n",
        ]
    )
