"""A diagram's SVG elements. The floor is y = 0, and the columns grow into negative y.

No text is smaller than 14 units. For the page, class `aN` makes an element appear at phase N,
and `zN` vanish there.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from tetris.files.styled import shortened, visible
from tetris.memory.draw.diagram import (
    DANGLING,
    NULL,
    POINTER,
    UNSET,
    Arrow,
    Diagram,
    Slot,
    Stack,
    State,
    reached,
)
from tetris.memory.draw.story import Phase
from tetris.memory.model.snapshot import AIR, RUBBISH

LABELS = 88  # room on the left
LETTER = 8  # the width of one, roughly
_ARROW, _SLOT, _ROW, _NAMES = 26, 24, 28, 40


class Metrics(NamedTuple):
    pitch: int  # of the lanes
    across: int  # a cell
    up: int
    aside: int  # how far left of its replacement an old array stands

    def centre(self, index: int) -> int:
        return LABELS + self.pitch * index + self.pitch // 2


ROOMY, SINGLE, TIGHT = Metrics(68, 24, 24, 29), Metrics(48, 24, 24, 0), Metrics(42, 18, 20, 20)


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


def sign_of(cell: str) -> str:
    return UNSET if cell in RUBBISH else cell


def metrics_for(diagrams: Sequence[Diagram], roomy_lanes: int = 9) -> Metrics:
    """Twenty columns must fit across a projector's screen, unless their numbers are too long."""
    slots = [slot for d in diagrams for outer in d.outers for slot in outer.slots if slot]
    if any(len(slot.after) > 4 or slot.number > 9999 for slot in slots):
        return ROOMY
    return TIGHT if any(len(diagram.lanes) > roomy_lanes for diagram in diagrams) else ROOMY


def draw(diagram: Diagram, metrics: Metrics | None = None, *, animated: bool = False) -> Drawing:
    if metrics is None:
        metrics = metrics_for([diagram])
        plain = len(diagram.outers) <= 2 and max(w or 0 for w in diagram.widths) <= 100
        if (
            plain
            and metrics is ROOMY
            and all(len(each.stacks) < 2 for each in diagram.lanes if each)
        ):
            metrics = (
                SINGLE if all(len(stack.cells) < 1000 for stack in diagram.stacks()) else ROOMY
            )
    rows = tuple(diagram.rows)
    top = metrics.up * len(rows) + 20
    parts = ["".join(_row_labels(rows, metrics))]
    names = []
    for index, lane in enumerate(diagram.lanes):
        for stack in lane.stacks if lane else ():
            aside = lane is not None and stack is lane.replaced and lane.current is not None
            x = metrics.centre(index) - metrics.aside * aside
            drawn = _stack(stack, rows, diagram.removed_rows, metrics, aside, animated)
            parts.append(f'<g transform="translate({x})">{drawn}</g>')
            names += [(x, stack)] * bool(stack.name)
    for depth, outer in enumerate(diagram.outers):
        y = _ARROW + _ROW * depth
        label = text(LABELS - 4, y + 17, shortened(outer.label, 12), "label end")
        squeezed = f'<text textLength="{LABELS - 6}" lengthAdjust="spacingAndGlyphs"'
        cells = [label.replace("<text", squeezed) if len(outer.label) > 10 else label]
        for index, (lane, slot) in enumerate(zip(diagram.lanes, outer.slots, strict=True)):
            x = metrics.centre(index)
            cells += [text(x, y + 17, "⋯", "faint")] if lane is None else []
            cells += [_slot(slot, outer.state, x, y, metrics, animated)] if slot else []
        parts.append("".join(cells))
    shown = [arrow for arrow in diagram.arrows if animated or not arrow.vanishes]
    parts.append("".join(_arrow(arrow, diagram, metrics) for arrow in shown))
    footer, below = _footer(diagram, metrics, animated)
    parts += [footer, "".join(_names(names, rows, metrics, top + metrics.up))]
    width = LABELS + max(metrics.pitch * len(diagram.lanes), LETTER * (len(diagram.note) + 4)) + 4
    strays = any(stack.stray is not None for stack in diagram.stacks())
    return Drawing(parts, width, top + (metrics.up + _NAMES) * bool(names or strays), below)


def _row_labels(rows: Sequence[int | None], metrics: Metrics) -> Iterator[str]:
    for level, row in enumerate(rows):
        y = -metrics.up * level - metrics.up // 2 + 5
        yield text(LABELS - 16, y, "⋮" if row is None else row, "label end faint")


def _footer(diagram: Diagram, metrics: Metrics, animated: bool) -> tuple[str, int]:
    y, parts = _ARROW + _ROW * len(diagram.outers) + 13, []
    if diagram.outers:
        parts.append(text(LABELS - 4, y, "column", "label end faint"))
        for index, slot in enumerate(diagram.outers[0].slots):
            parts += [text(metrics.centre(index), y, slot.number, "label faint")] if slot else []
        y += 20
    was, now = diagram.widths
    parts.append(text(LABELS - 4, y, "width", "label end"))
    words = UNSET if now is None else f"{now} (was {was})" if was and was != now else str(now)
    parts.append(text(LABELS + 8, y, words, "start a4" if was != now else "start"))
    if animated and was and was != now:
        parts.append(text(LABELS + 8, y, was, "start z4"))
    if diagram.note:
        parts.append(text(LABELS + 24 + 9 * len(words), y, diagram.note, "label start faint"))
    return "".join(parts), y + 7


@lru_cache(maxsize=4096)
def _stack(
    stack: Stack,
    rows: tuple[int | None, ...],
    removed: frozenset[int],
    metrics: Metrics,
    aside: bool,
    animated: bool,
) -> str:
    shown, (_, across, up, _) = reached(rows, stack), metrics
    left, height = -across // 2, up * len(shown) or 4
    parts = [rect(left, -height, across, height, "box")]
    lowest = -1
    for level, row in enumerate(shown):
        top = -up * (level + 1)
        lowest = lowest + 1 if row is None else row  # a gap is shaded as its first row
        fresh, cell = lowest in stack.fresh, stack.cells[lowest]
        phase = "a3" if fresh else "a2" if stack.state is State.NEW else ""
        if stack.height is not None and lowest >= stack.height:
            parts.append(rect(left, top, across, up, "spare"))
        elif phase and cell not in RUBBISH:
            parts.append(rect(left, top, across, up, f"{phase} written{' filled' * fresh}"))
        if row is None or cell != AIR:
            look = "unset" if row is not None and cell in RUBBISH else phase
            parts.append(text(0, top + up // 2 + 5, "⋮" if row is None else sign_of(cell), look))
        if stack.state in (State.FREED, State.RETAINED) and row in removed:
            parts.append(f'<path d="M{left} {top + up // 2}h{across}" class="strike"/>')
    rules = "".join(f"M{left} {-up * level}h{across}" for level in range(1, len(shown)))
    parts.append(f'<path d="{rules}" class="rule"/>' if rules else "")
    if stack.stray is not None:
        inside = stack.stray in shown
        level = shown.index(stack.stray) if inside else -1 if stack.stray < 0 else len(shown)
        parts.append(rect(left - 1, -up * (level + 1), across + 2, up, "stray"))
        parts.append("" if inside else text(0, -up * level - up // 2 + 5, DANGLING, "alarm"))
        height += up * (level == len(shown))
    size = str(len(stack.cells))  # a longer number would run into the array beside it
    parts.append(text(0, -height - 5, size, "label") if LETTER * len(size) <= across + 2 else "")
    return f'<g class="{stack.state}{" aside" * (aside and animated)}">{"".join(parts)}</g>'


def _names(
    named: list[tuple[int, Stack]], rows: Sequence[int | None], metrics: Metrics, top: int
) -> Iterator[str]:
    """Above everything, on two levels, each with a line down to its array."""
    for count, (x, stack) in enumerate(named):
        y = -top - 6 - 18 * (count % 2)
        foot = metrics.up * (len(reached(rows, stack)) + (stack.stray is not None)) + 22
        leader = f'<path d="M{x} {y + 5}V{-foot}" class="leader"/>'
        yield f'<g class="{stack.state}">{leader}{text(x, y, shortened(stack.name, 12))}</g>'


@lru_cache(maxsize=4096)
def _slot(slot: Slot, state: State, x: int, y: int, metrics: Metrics, animated: bool) -> str:
    width = metrics.pitch - (10 if metrics.pitch > 45 else 6)
    left = x - width // 2

    def value(sign: str, classes: str) -> str:
        if sign == NULL:
            return f'<path d="M{left} {y + _SLOT}l{width} {-_SLOT}" class="line {classes}"/>'
        if sign == POINTER:
            return f'<circle cx="{x}" cy="{y + _SLOT // 2}" r="3.5" class="{classes}"/>'
        return text(x, y + 17, sign, {UNSET: "unset", DANGLING: "alarm"}.get(sign, classes))

    parts = [rect(left, y, width, _SLOT, "box")] * bool(slot.after)
    if slot.stray:
        parts.append(rect(left - 1, y - 1, width + 2, _SLOT + 2, "stray"))
    if animated and slot.before and slot.written:
        parts.append(value(slot.before, f"z{slot.written}"))
    changed = " changed" * (slot.written is Phase.REPOINT)
    parts.append(value(slot.after or DANGLING, f"a{slot.written}{changed}" if slot.written else ""))
    return f'<g class="{state}">{"".join(parts)}</g>'


def _arrow(arrow: Arrow, diagram: Diagram, metrics: Metrics) -> str:
    lane = diagram.lanes[arrow.end]
    x, y = metrics.centre(arrow.start), _ARROW + _ROW * arrow.outer + _SLOT // 2
    tip = metrics.centre(arrow.end)
    if arrow.to_replaced and lane and lane.current:
        tip -= metrics.aside
    elif arrow.outer:  # beside the arrow from the row above
        tip -= 6
    if arrow.outer:  # up the gutter between the slots above, so that it crosses none of them
        route = f"M{x} {y}H{x - metrics.pitch // 2}V{_ARROW - 4}L{tip} 12V9"
    else:
        route = f"M{x} {y}V9" if tip == x else f"M{x} {y}V{_ARROW - 3}L{tip} 13V9"
    timing = (
        f" a{arrow.appears}" if arrow.appears else f" z{arrow.vanishes}" if arrow.vanishes else ""
    )
    head = f'<path d="M{tip} 1l4 9h-8z" class="head"/>'
    return f'<g class="arrow {arrow.state}{timing}"><path d="{route}" class="line"/>{head}</g>'


def legend_entries(diagrams: Sequence[Diagram], *, by_line: bool = False) -> list[tuple[str, str]]:
    """Each entry's sample, 16 units square, and its words."""

    def sample(state: State, *inner: str) -> str:
        return f'<g class="{state}">{rect(0, 0, 16, 16, "box")}{"".join(inner)}</g>'

    shades = [rect(0, 0, 16, 16, "written"), rect(0, 0, 16, 16, "written filled")]
    words = ("new", "just written") if by_line else ("new: copied", "new: filled")
    entries = [
        (sample(State.NEW, shade), label) for shade, label in zip(shades, words, strict=True)
    ]
    for state in list(State)[1:]:
        if any(state in diagram.states() for diagram in diagrams):
            entries.append(
                (sample(state), "leaked" if by_line and state is State.RETAINED else state)
            )
    entries.append((sample(State.KEPT, '<path d="M0 16l16 -16" class="line"/>'), "null"))
    stacks = [stack for diagram in diagrams for stack in diagram.stacks()]
    signs = {s.after for d in diagrams for outer in d.outers for s in outer.slots if s}
    if UNSET in signs or any(cell in stack.cells for stack in stacks for cell in RUBBISH):
        entries.append((sample(State.KEPT, text(8, 13, UNSET, "unset")), "not written"))
    if any(stack.height is not None and stack.height < len(stack.cells) for stack in stacks):
        entries.append((sample(State.KEPT, rect(0, 0, 16, 16, "spare")), "spare"))
    if DANGLING in signs:
        entries.append((sample(State.KEPT, text(8, 13, DANGLING, "alarm")), "dangling"))
    return entries
