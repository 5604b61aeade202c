"""Draw a memory diagram in characters."""

from typing import NamedTuple

from tetris.files.styled import Line, line, visible
from tetris.memory.draw.call_layout import lay_out
from tetris.memory.draw.diagram import (
    POINTER,
    Diagram,
    Lane,
    Outer,
    Stack,
    State,
    number_sign,
    reached,
)
from tetris.memory.draw.elements import sign_of
from tetris.memory.draw.story import ledger, title
from tetris.memory.draw.window import Room
from tetris.memory.model.change import Change
from tetris.memory.model.snapshot import HEIGHTS, Field

WIDTH = 100
_BOXES = {  # top, sides, bottom
    State.NEW: ("┏━┓", "┃", "┗━┛"),
    State.KEPT: ("┌─┐", "│", "└─┘"),
    State.FREED: ("┌╌┐", "╎", "└╌┘"),
    State.RESIZED: ("╭~╮", "┊", "╰~╯"),
    State.RETAINED: ("╔═╗", "║", "╚═╝"),
}
_STYLES = {
    State.NEW: "green",
    State.KEPT: "",
    State.FREED: "dim",
    State.RESIZED: "yellow",
    State.RETAINED: "red",
}


class Picture(NamedTuple):
    lines: list[Line]
    note: str  # what is left out


def describe(change: Change, number: int | None = None, width: int = WIDTH) -> list[Line]:
    """A step's heading, diagram and ledger."""
    heading = title(change.call) if number is None else f"Step {number}: {title(change.call)}"
    lines, note = draw(change, width, Room(16, 24))
    facts = [[(f"{name:10}", "dim"), (text, "")] for name, text in ledger(change)]
    return [line(heading, "bold"), *lines, *[line(note, "dim")] * bool(note), line(), *facts]


def draw(change: Change, width: int, rows: Room) -> Picture:
    """At most `width` characters wide, and the rows plus 8 tall where the width is unchanged."""
    heights = [*change.before.heights.values(), *change.after.heights.values()]
    digits = len(str(max([change.after.length(Field.DATA), *filter(None, heights)])))
    both = HEIGHTS in change.live and HEIGHTS in change.freed | change.retained
    margin = max(len("old heights " if both else "heights "), digits + len("gone  "))

    def inside(lane: Lane | None) -> int:
        return max(6 if lane and lane.replaced and lane.current else 3, digits + 1 if lane else 0)

    across = width - margin - 1
    diagram = lay_out(change, Room(across, across), rows, lambda lane: inside(lane) + 1)
    sizes = [inside(lane) for lane in diagram.lanes]
    lanes = list(zip(diagram.lanes, sizes, strict=True))

    lines = []
    stacked = any(lane and (lane.replaced or lane.current) for lane in diagram.lanes)
    for level in range(len(diagram.rows), -2, -1) if stacked else ():
        spans = line(f"{_row_label(diagram, level)} ".rjust(margin), "dim")
        for lane, size in lanes:
            stacks = [s for s in (lane.replaced, lane.current) if s] if lane else []
            spans.append((" " * (1 + size - 3 * len(stacks)), ""))
            spans += [span for stack in stacks for span in _slice(diagram, stack, level)]
        lines.append(spans)
    if stacked:
        arrows = [
            ("↑ ".rjust(size + 1), _STYLES[lane.current.state])
            if lane and lane.current
            else (" " * (size + 1), "")
            for lane, size in lanes
        ]
        lines.append([(" " * margin, ""), *arrows])
    lines += [line(outer.label.ljust(margin)) + _slots(outer, lanes) for outer in diagram.outers]
    if diagram.outers:
        slots = zip(diagram.outers[0].slots, sizes, strict=True)
        numbers = "".join(f"{slot.number if slot else ''} ".rjust(size + 1) for slot, size in slots)
        lines.append(line("column".ljust(margin) + numbers, "dim"))
    was, now = diagram.widths
    lines.append(
        line(
            f"{'width':{margin}}{number_sign(now)}"
            + (f" (was {was})" if was and was != now else "")
        )
    )
    legend = [(f"{_BOXES[s][1]} {s}  ", _STYLES[s]) for s in diagram.states()]
    lines.append([*legend, ("/ null  · air", "")])
    return Picture(lines, diagram.note)


def _row_label(diagram: Diagram, level: int) -> str:
    if not 0 <= level < len(diagram.rows):
        return ""
    row = diagram.rows[level]
    return "⋮" if row is None else f"gone {row}" if row in diagram.removed_rows else str(row)


def _slice(diagram: Diagram, stack: Stack, level: int) -> Line:
    """The three characters of a stack at one level. Level -1 is its base."""
    (top, side, base), style = _BOXES[stack.state], _STYLES[stack.state]
    shown = reached(diagram.rows, stack)
    if not 0 <= level < len(shown):
        return line({-1: base, len(shown): top}.get(level, "   "), style)
    row = shown[level]
    cell = "⋮" if row is None else visible(sign_of(stack.cells[row])).replace(" ", "·")
    fresh = row is not None and row in stack.fresh
    return [(side, style), (cell, f"bold {style}" if fresh else style), (side, style)]


def _slots(outer: Outer, lanes: list[tuple[Lane | None, int]]) -> Line:
    bar, style = _BOXES[outer.state][1], _STYLES[outer.state]
    spans: Line = []
    is_open = False
    for slot, (lane, size) in zip(outer.slots, lanes, strict=True):
        drawn = bool(slot) or lane is None
        spans.append((bar if drawn or is_open else " ", style))
        text = slot.after if slot else "…" if drawn else ""
        repointed = text == POINTER and lane and lane.current and lane.current.state == State.NEW
        changed = outer.state == State.KEPT and slot and (repointed or slot.before != slot.after)
        spans.append((f"{text} ".rjust(size), "bold green" if changed else style))
        is_open = drawn
    return [*spans, (bar if is_open else "", style)]
