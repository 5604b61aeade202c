"""A diagram's SVG elements. The floor is y = 0, and the columns grow into negative y.

For the stepper, class `aN` makes an element appear at phase N, and `zN` vanish there.
"""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from tetris.draw.diagram import NULL, POINTER, Diagram, Lane, Outer, Slot, Stack, State
from tetris.draw.story import Phase
from tetris.heap.snapshot import Field
from tetris.styled import visible

CELL = 24
WIDE_PITCH, NARROW_PITCH = 68, 48
ASIDE = 29  # how far left of its replacement an old array stands
LABELS = 96  # room on the left
_GUTTER, _ARROW, _SLOT, _ROW = 10, 30, 28, 36


class Drawing(NamedTuple):
    parts: list[str]
    width: int
    above: int
    below: int


def text(x: float, y: float, words: object, classes: str = "") -> str:
    attribute = f' class="{classes.strip()}"' if classes.strip() else ""
    return f'<text x="{x:g}" y="{y:g}"{attribute}>{escape(visible(str(words)))}</text>'


def rect(x: float, y: float, width: float, height: float, classes: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" class="{classes}"/>'


def row_labels(diagram: Diagram, x: int) -> Iterator[str]:
    for level, row in enumerate(diagram.rows):
        yield text(x, -CELL * level - 8, "⋮" if row is None else row, "small end faint")


def draw(diagram: Diagram, *, animated: bool = False) -> Drawing:
    paired = any(lane and lane.replaced and lane.current for lane in diagram.lanes)
    digits = max((len(s.after) for o in diagram.outers for s in o.slots if s), default=0)
    pitch = (
        WIDE_PITCH
        if animated or paired or diagram.outers[2:] or digits > 3 or max(diagram.widths) > 100
        else NARROW_PITCH
    )
    parts = list(row_labels(diagram, LABELS - 16))
    for index, lane in enumerate(diagram.lanes):
        x = LABELS + pitch * index + pitch // 2
        parts += _lane(diagram, lane, x) if lane else []
        for depth, outer in enumerate(diagram.outers):
            y, slot = _ARROW + _ROW * depth, outer.slots[index]
            if lane is None:
                parts.append(text(x, y + 18, "⋯", "faint"))
            elif slot:
                parts.append(_slot(outer, slot, lane, x, y, pitch - _GUTTER, animated))
                if outer.field is Field.DATA:
                    parts += _arrows(outer, lane, x, y + _SLOT // 2, pitch, animated)
    for depth, outer in enumerate(diagram.outers):
        parts.append(text(LABELS - 6, _ARROW + _ROW * depth + 19, outer.label, "label end"))
    y = _ARROW + _ROW * len(diagram.outers) + 15
    was, now = diagram.widths
    parts.append(text(LABELS - 6, y, "width", "label end"))
    changed = f"{now} (was {was})" if 0 != was != now else now
    parts.append(text(LABELS + 8, y, changed, "start a4" if was != now else "start"))
    if animated and 0 != was != now:
        parts.append(text(LABELS + 8, y, was, "start z4"))
    if diagram.note:
        y += 22
        parts.append(text(LABELS + 8, y, diagram.note, "small start faint"))
    width = LABELS + max(pitch * len(diagram.lanes), 7 * len(diagram.note)) + 4
    return Drawing(parts, width, CELL * len(diagram.rows) + 20, y + 10)


def _lane(diagram: Diagram, lane: Lane, x: int) -> Iterator[str]:
    if lane.replaced:
        aside = bool(lane.current)
        yield _stack(diagram, lane.replaced, x - ASIDE * aside, " aside" * aside)
    if lane.current:
        yield _stack(diagram, lane.current, x, "")


def _stack(diagram: Diagram, stack: Stack, x: int, classes: str) -> str:
    rows, half = diagram.cells(stack), CELL // 2
    height = CELL * len(rows) or 4
    old = stack.state in (State.FREED, State.RETAINED)
    parts = [rect(-half, -height, CELL, height, "box")]
    lowest = -1
    for level, row in enumerate(rows):
        top = -CELL * (level + 1)
        lowest = lowest + 1 if row is None else row  # a gap is shaded as its first row
        fresh = lowest in stack.fresh
        phase = "" if stack.state != State.NEW and not fresh else "a3" if fresh else "a2"
        if phase:
            shade = "written filled" if fresh else "written"
            parts.append(rect(-half, top, CELL, CELL, f"{phase} {shade}"))
        if row is None or stack.cells[row] != " ":
            parts.append(text(0, top + 17, "⋮" if row is None else stack.cells[row], phase))
        if old and row in diagram.removed_rows:
            parts.append(f'<path d="M{-half} {top + half}h{CELL}" class="strike"/>')
    rules = "".join(f"M{-half} {-CELL * level}h{CELL}" for level in range(1, len(rows)))
    parts.append(f'<path d="{rules}" class="rule"/>' if rules else "")
    size = len(stack.cells)  # a longer number would run into the array beside it
    parts.append(text(0, -height - 5, size, "small") if size < 10_000 else "")
    inner = f'<g class="{stack.state}{classes}">{"".join(parts)}</g>'
    return f'<g transform="translate({x})">{inner}</g>'


def _slot(outer: Outer, slot: Slot, lane: Lane, x: int, y: int, width: int, animated: bool) -> str:
    def value(shown: str, classes: str) -> str:
        if shown == NULL:
            slash = f"M{x - width // 2} {y + _SLOT}l{width} {-_SLOT}"
            return f'<path d="{slash}" class="line {classes}"/>'
        if shown == POINTER:
            return f'<circle cx="{x}" cy="{y + _SLOT // 2}" r="3.5" class="{classes}"/>'
        return text(x, y + 19, shown, classes)

    parts = [rect(x - width // 2, y, width, _SLOT, "box")]
    if outer.field is Field.DATA:
        if slot.number < 1000:
            parts.append(text(x - width // 2 + 3, y + 10, slot.number, "tiny start"))
        else:  # under the pointer's dot, where there is room
            parts.append(text(x + width // 2 - 2, y + _SLOT - 2, slot.number, "tiny end"))
    if outer.state == State.NEW:
        parts.append(value(slot.after, f"a{Phase.COPY if slot.before else Phase.FILL}"))
    elif outer.state == State.KEPT and slot.before != slot.after:
        parts += [value(slot.before, "z4")] if animated else []
        parts.append(value(slot.after, "a4 changed"))
    else:
        parts.append(value(slot.after, ""))
        if outer.state == State.KEPT and outer.field is Field.DATA and lane.replaced:
            parts.append(value(slot.after, "a4 changed"))
    return f'<g class="{outer.state}">{"".join(parts)}</g>'


def _arrows(outer: Outer, lane: Lane, x: int, y: int, pitch: int, animated: bool) -> Iterator[str]:
    old_x = x - ASIDE if lane.current else x
    if outer.state in (State.FREED, State.RETAINED):
        target = old_x if lane.replaced else x
        if y > _ARROW + _SLOT and (lane.replaced or lane.current):
            # Up the gutter between the new slots, so that it crosses none of them.
            tip = target - 9 if target == x else target
            route = f"M{x} {y}H{x - pitch // 2}V{_ARROW - 6}L{tip} 12V9"
            yield _arrow(route, tip, outer.state)
        elif lane.replaced:
            yield _arrow(f"M{x} {y}V9", x, outer.state)
        return
    if lane.replaced and outer.state == State.KEPT and animated:
        yield _arrow(f"M{x} {y}V{_ARROW - 4}L{old_x} 14V9", old_x, "kept z4")
    if lane.current:
        moved = State.NEW in (outer.state, lane.current.state)
        phase = Phase.COPY if lane.current.state == State.KEPT else Phase.REPOINT
        yield _arrow(f"M{x} {y}V9", x, f"new a{phase}" if moved else "kept")


def _arrow(route: str, tip: int, classes: str) -> str:
    head = f'<path d="M{tip} 1l4 9h-8z" class="head"/>'
    return f'<g class="{classes}"><path d="{route}" class="line"/>{head}</g>'


def legend(diagrams: list[Diagram], x: int, y: int) -> Drawing:
    states = [state for state in State if any(state in d.states() for d in diagrams)]
    entries = [("new", "new: copied", "written"), ("new", "new: filled", "written filled")]
    entries += [(state, state, "") for state in states if state != State.NEW]
    parts = []
    for state, label, fill in [*entries, ("kept", "null", "")]:
        sample = rect(x, y - 13, 16, 16, "box") + (rect(x, y - 13, 16, 16, fill) if fill else "")
        sample += f'<path d="M{x} {y + 3}l16 -16" class="line"/>' if label == "null" else ""
        parts.append(f'<g class="{state}">{sample}</g>{text(x + 22, y, label, "label start")}')
        x += 38 + 7 * len(label)
    return Drawing(parts, x, 0, 0)
