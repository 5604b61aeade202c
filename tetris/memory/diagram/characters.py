"""Draw a memory diagram in characters."""

from collections.abc import Iterator
from typing import NamedTuple

from tetris.files.styled import Line, line, visible
from tetris.memory.captions.call_captions import ledger, title
from tetris.memory.diagram.call_scene import CallScene
from tetris.memory.diagram.diagram import (
    SPARE,
    Diagram,
    Lane,
    Outer,
    Stack,
    State,
    cell_sign,
    reached,
)
from tetris.memory.diagram.layout import lay_out
from tetris.memory.diagram.window import Room
from tetris.memory.model.change import Change
from tetris.memory.model.recording import TracedCall
from tetris.memory.model.snapshot import Field

WIDTH = 100
_STACK = 3  # characters across


class _Look(NamedTuple):
    """How an array in one state is drawn. The states differ even without colour."""

    top: str
    side: str
    base: str
    style: str


_LOOKS = {
    State.NEW: _Look("┏━┓", "┃", "┗━┛", "green"),
    State.KEPT: _Look("┌─┐", "│", "└─┘", ""),
    State.FREED: _Look("┌╌┐", "╎", "└╌┘", "dim"),
    State.RESIZED: _Look("╭~╮", "┊", "╰~╯", "yellow"),
    State.RETAINED: _Look("╔═╗", "║", "╚═╝", "red"),
}


class Picture(NamedTuple):
    """A diagram's lines, and a note of what they leave out."""

    lines: list[Line]
    note: str


def describe(traced: TracedCall, number: int | None = None, width: int = WIDTH) -> list[Line]:
    """A step's heading, diagram and ledger."""
    change, heading = traced.change, title(traced.change.call, traced.written)
    if number is not None:
        heading = f"Step {number}: {heading}"
    lines, note = draw(change, width, Room(16, 24))
    if note:
        lines.append(line(note, "dim"))
    facts = [[(f"{name:10}", "dim"), (text, "")] for name, text in ledger(change)]
    return [line(heading, "bold"), *lines, line(), *facts]


def draw(change: Change, width: int, rows: Room) -> Picture:
    """At most `width` characters wide, and the rows plus 8 tall where the width is unchanged."""
    scene = CallScene(change)
    heights = [*change.before.heights.values(), *change.after.heights.values()]
    digits = len(str(max([change.after.length(Field.DATA), *filter(None, heights)])))
    labels = ["heights", "gone " + "9" * digits, *(outer.label for outer in scene.outers)]
    margin = max(map(len, labels)) + 1

    def lane_width(lane: Lane | None) -> int:
        """With the bar or the space on its left."""
        return 1 + (max(_STACK, _STACK * len(lane.stacks), digits + 1) if lane else _STACK)

    across = width - margin - 1
    diagram = lay_out(scene, Room(across, across), rows, lane_width)
    widths = list(map(lane_width, diagram.lanes))
    lines = list(_stack_lines(diagram, widths, margin)) if any(diagram.stacks()) else []
    lines += _outer_lines(diagram, widths, margin)
    lines.append(line("width".ljust(margin) + diagram.width_words()))
    legend = [
        (f"{_LOOKS[state].side} {state}  ", _LOOKS[state].style) for state in diagram.states()
    ]
    spare = f"  {SPARE} spare" if any(map(Stack.has_spare_room, diagram.stacks())) else ""
    lines.append([*legend, (f"/ null  · air{spare}", "")])
    return Picture(lines, diagram.note)


def _stack_lines(diagram: Diagram, widths: list[int], margin: int) -> Iterator[Line]:
    """From the tops of the stacks down to their bases, at level -1, and then the arrows."""
    lanes = list(zip(diagram.lanes, widths, strict=True))
    for level in range(len(diagram.rows), -2, -1):
        spans = line(f"{_row_label(diagram, level)} ".rjust(margin), "dim")
        for lane, width in lanes:
            stacks = lane.stacks if lane else []
            spans += line(" " * (width - _STACK * len(stacks)))
            for stack in stacks:
                spans += _slice(diagram, stack, level)
        yield spans
    arrows = line(" " * margin)
    for lane, width in lanes:
        if lane and lane.current:
            arrows += line("↑ ".rjust(width), _LOOKS[lane.current.state].style)
        else:
            arrows += line(" " * width)
    yield arrows


def _row_label(diagram: Diagram, level: int) -> str:
    if not 0 <= level < len(diagram.rows):
        return ""
    row = diagram.rows[level]
    if row is None:
        return "⋮"
    return f"gone {row}" if row in diagram.removed_rows else str(row)


def _slice(diagram: Diagram, stack: Stack, level: int) -> Line:
    """The three characters of a stack at one level."""
    top, side, base, style = _LOOKS[stack.state]
    shown = reached(diagram.rows, stack)
    if not 0 <= level < len(shown):
        return line({-1: base, len(shown): top}.get(level, "   "), style)
    row = shown[level]
    cell = "⋮" if row is None else visible(cell_sign(stack.cells[row])).replace(" ", "·")
    return [(side, style), (cell, f"bold {style}" if row in stack.fresh else style), (side, style)]


def _outer_lines(diagram: Diagram, widths: list[int], margin: int) -> Iterator[Line]:
    for outer in diagram.outers:
        yield line(outer.label.ljust(margin)) + _slots(outer, diagram.lanes, widths)
    if diagram.outers:
        slots = zip(diagram.outers[0].slots, widths, strict=True)
        numbers = "".join(f"{slot.number if slot else ''} ".rjust(width) for slot, width in slots)
        yield line("column".ljust(margin) + numbers, "dim")


def _slots(outer: Outer, lanes: list[Lane | None], widths: list[int]) -> Line:
    _, bar, _, style = _LOOKS[outer.state]
    spans: Line = []
    is_open = False  # the slot on the left needs a bar to close it
    for slot, lane, width in zip(outer.slots, lanes, widths, strict=True):
        text = "…" if lane is None else ""
        look = style
        if slot:
            text = slot.after
            if outer.state is State.KEPT and slot.written:
                look = "bold green"
        spans += [(bar if text or is_open else " ", style), (f"{text} ".rjust(width - 1), look)]
        is_open = bool(text)
    return [*spans, (bar if is_open else "", style)]
