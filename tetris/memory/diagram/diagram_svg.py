"""Draw a diagram as SVG elements. The floor is y = 0, and the columns grow into negative y.

No text is smaller than 14 units. For the page, class `aN` makes an element appear at phase N,
and `zN` vanish there.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tetris.files.styled import shortened, visible
from tetris.memory.diagram.diagram import (
    DANGLING,
    DROPPED,
    NULL,
    POINTER,
    SPARE,
    UNSET,
    Arrow,
    Diagram,
    Outer,
    Rows,
    Slot,
    Stack,
    State,
    cell_sign,
    first_rows,
    number_sign,
    reached,
)
from tetris.memory.diagram.svg import LETTER, element, group, moved, path, rect, text, with_text
from tetris.memory.model.phase import Phase
from tetris.memory.model.snapshot import AIR, RUBBISH

_LABELS = 88  # the least room on the left
_HOLDER, _HOLDER_ARROW = 19, 36  # the height of a field beside a row, and the room for its arrow
_ARROW, _SLOT, _ROW, _NAMES = 26, 24, 28, 40  # the heights of the parts
_NO_ROWS: frozenset[int] = frozenset()
_TROUBLE = {UNSET: "unset", DANGLING: "alarm"}  # the classes of these signs


class Metrics(NamedTuple):
    """The sizes in which a diagram is drawn."""

    pitch: int  # of the lanes
    across: int  # a cell
    up: int
    aside: int  # how far left of its replacement an old array stands
    labels: int = _LABELS  # room on the left

    def centre(self, index: int) -> int:
        return self.labels + self.pitch * index + self.pitch // 2


_ROOMY, _SINGLE, _TIGHT = Metrics(68, 24, 24, 29), Metrics(48, 24, 24, 0), Metrics(42, 18, 20, 20)


class Drawing(NamedTuple):
    """A diagram's elements, and how far they reach to the right of, above and below the origin."""

    parts: list[Element]
    width: int
    above: int
    below: int


def appearing(phase: Phase | None) -> str:
    return f"a{phase}" if phase else ""


def vanishing(phase: Phase | None) -> str:
    return f"z{phase}" if phase else ""


def metrics_for(diagrams: Sequence[Diagram], roomy_lanes: int = 9) -> Metrics:
    """Twenty columns must fit across a projector's screen, unless their numbers are too long."""
    has_long_numbers = any(
        len(slot.after) > 4 or slot.number > 9999 for d in diagrams for slot in d.slots()
    )
    is_crowded = any(len(diagram.lanes) > roomy_lanes for diagram in diagrams)
    metrics = _TIGHT if is_crowded and not has_long_numbers else _ROOMY
    holders = [name for d in diagrams for outer in d.outers for name in outer.holders]
    longest = max(map(len, holders), default=0)
    return metrics._replace(labels=max(_LABELS, LETTER * longest + _HOLDER_ARROW))


def metrics_alone(diagram: Diagram) -> Metrics:
    """A diagram that stands by itself can be narrower if no lane holds two arrays."""
    metrics = metrics_for([diagram])
    is_single = len(diagram.outers) <= 2 and all(len(k.stacks) < 2 for k in diagram.lanes if k)
    is_narrow = all((width or 0) <= 100 for width in diagram.widths)
    is_low = all(len(stack.cells) < 1000 for stack in diagram.stacks())
    return _SINGLE if metrics == _ROOMY and is_single and is_narrow and is_low else metrics


def draw(diagram: Diagram, metrics: Metrics, *, animated: bool = False) -> Drawing:
    rows = diagram.rows
    above = metrics.up * len(rows) + 20
    parts, named, has_stray = [_row_labels(rows, metrics)], [], False
    for x, stack, is_aside in _placed_stacks(diagram, metrics):
        struck = diagram.removed_rows if stack.state in DROPPED else _NO_ROWS
        parts.append(_stack(x, stack, reached(rows, stack), struck, metrics, animated, is_aside))
        has_stray |= stack.stray is not None
        if stack.name:
            named.append((x, stack))
    parts += [_outer(diagram, depth, metrics, animated) for depth in range(len(diagram.outers))]
    arrows = [arrow for arrow in diagram.arrows if animated or not arrow.pointer.vanishes]
    middles = [_middle_of_row(diagram, depth) for depth in range(len(diagram.outers))]
    for arrow in arrows:
        lane = diagram.lanes[arrow.end]
        parts.append(_arrow(arrow, middles[arrow.outer], bool(lane and lane.current), metrics))
    footer, below = _footer(diagram, metrics, animated)
    parts += [footer, *_names(named, rows, metrics, above + metrics.up)]
    if named or has_stray:
        above += metrics.up + _NAMES
    width = (
        metrics.labels
        + max(metrics.pitch * len(diagram.lanes), LETTER * (len(diagram.note) + 4))
        + 4
    )
    return Drawing(parts, width, above, below)


@lru_cache(maxsize=256)
def _row_labels(rows: Rows, metrics: Metrics) -> Element:
    labels = []
    for level, row in enumerate(rows):
        y = -metrics.up * level - metrics.up // 2 + 5
        labels.append(text(metrics.labels - 16, y, "⋮" if row is None else row, "label end faint"))
    return group("", *labels)


def _placed_stacks(diagram: Diagram, metrics: Metrics) -> Iterator[tuple[int, Stack, bool]]:
    """Each with its x, and whether it stands aside for the one that replaces it."""
    for index, lane in enumerate(diagram.lanes):
        if lane and (stack := lane.current or lane.replaced):
            x = metrics.centre(index)
            if lane.replaced and lane.current:
                yield x - metrics.aside, lane.replaced, True
            yield x, stack, False


@lru_cache(maxsize=4096)
def _stack(
    x: int,
    stack: Stack,
    shown: Rows,
    struck: frozenset[int],
    metrics: Metrics,
    animated: bool,
    is_aside: bool,
) -> Element:
    across, up = metrics.across, metrics.up
    left, height = -across // 2, up * len(shown) or 4
    parts = [rect(left, -height, across, height, "box")]
    cells, fresh, misread = stack.cells, stack.fresh, stack.misread
    copied = Phase.COPY if stack.state is State.NEW else None
    first_spare = len(cells) if stack.height is None else stack.height
    top = 0
    for row, lowest in zip(shown, first_rows(shown), strict=True):  # a gap looks as its first row
        top -= up
        if lowest in fresh:
            parts += _cell(
                cells[lowest], row is None, Phase.FILL, lowest >= first_spare, top, metrics
            )
            if animated and stack.state is State.KEPT:  # it was spare
                parts.append(rect(left, top, across, up, f"room {vanishing(Phase.FILL)}"))
        elif lowest < misread and row not in struck:
            parts += _misread_cell(stack, row is None, top, metrics)
        else:
            parts += _cell(cells[lowest], row is None, copied, lowest >= first_spare, top, metrics)
        if row in struck:
            parts.append(path(f"M{left} {top + up // 2}h{across}", "strike"))
    if len(shown) > 1:
        parts.append(_rules(len(shown), across, up))
    if stack.stray is not None:
        parts += _stray(stack.stray, shown, metrics)
        if stack.stray >= 0 and stack.stray not in shown:
            height += up
    size = str(len(stack.cells))
    if LETTER * len(size) <= across + 2:  # a longer number would run into the array beside it
        parts.append(text(0, -height - 5, size, "label"))
    classes = f"{stack.state} aside" if animated and is_aside else stack.state
    return moved(x, 0, *parts, classes=classes)


@lru_cache(maxsize=256)
def _rules(cells: int, across: int, up: int) -> Element:
    return path("".join(f"M{-across // 2} {-up * n}h{across}" for n in range(1, cells)), "rule")


@lru_cache(maxsize=4096)
def _cell(
    cell: str, is_gap: bool, written: Phase | None, is_spare: bool, top: int, metrics: Metrics
) -> Sequence[Element]:
    parts, timing, across, up = [], appearing(written), metrics.across, metrics.up
    box = -across // 2, top, across, up
    if cell == SPARE:
        timing = ""
        parts.append(rect(*box, "room"))
    elif is_spare:
        parts.append(rect(*box, "spare"))
    elif written and cell not in RUBBISH:
        parts.append(rect(*box, f"{timing} written {'filled' if written is Phase.FILL else ''}"))
    y = top + up // 2 + 5
    if is_gap:
        parts.append(text(0, y, "⋮", timing))
    elif cell not in (AIR, SPARE):
        parts.append(text(0, y, cell_sign(cell), "unset" if cell in RUBBISH else timing))
    return parts


def _misread_cell(stack: Stack, is_gap: bool, top: int, metrics: Metrics) -> Iterator[Element]:
    timing = appearing(Phase.COPY)
    yield rect(-metrics.across // 2, top, metrics.across, metrics.up, f"misread {timing}")
    classes = f"alarm {timing}" if stack.state is State.NEW else "unset"
    yield text(0, top + metrics.up // 2 + 5, "⋮" if is_gap else UNSET, classes)


def _stray(row: int, shown: Rows, metrics: Metrics) -> Iterator[Element]:
    """A red box on the cell of a mistake, or just outside the array."""
    if row in shown:
        level = shown.index(row)
    else:
        level = -1 if row < 0 else len(shown)
    across, up = metrics.across, metrics.up
    yield rect(-across // 2 - 1, -up * (level + 1), across + 2, up, "stray")
    if row not in shown:
        yield text(0, -up * level - up // 2 + 5, DANGLING, "alarm")


def _names(
    named: list[tuple[int, Stack]], rows: Rows, metrics: Metrics, top: int
) -> Iterator[Element]:
    """Above everything, on two levels, each with a line down to its array."""
    for number, (x, stack) in enumerate(named):
        y = -top - 6 - 18 * (number % 2)
        foot = metrics.up * len(reached(rows, stack)) + 22
        if stack.stray is not None:
            foot += metrics.up
        leader = path(f"M{x} {y + 5}V{-foot}", "leader")
        yield group(stack.state, leader, text(x, y, shortened(stack.name, 12)))


def _row_height(outer: Outer) -> int:
    return max(_ROW, _HOLDER * len(outer.holders) + 4)


def _middle_of_row(diagram: Diagram, depth: int) -> int:
    top = _ARROW + sum(map(_row_height, diagram.outers[:depth]))
    return top + (_row_height(diagram.outers[depth]) - _ROW + _SLOT) // 2


@lru_cache(maxsize=256)
def _row_label(label: str, y: int, metrics: Metrics) -> Element:
    squeezed: dict[str, str | float] = {}
    if len(label) > 10:
        squeezed = {"textLength": _LABELS - 6, "lengthAdjust": "spacingAndGlyphs"}
    words = visible(shortened(label, 12))
    return with_text("text", words, "label end", x=metrics.labels - 4, y=y + 5, **squeezed)


def _holders(outer: Outer, middle: int, metrics: Metrics) -> Iterator[Element]:
    """Each board's field, with an arrow to the start of the array. A shared array has several."""
    first = next((index for index, slot in enumerate(outer.slots) if slot and slot.number == 0), 0)
    tip = metrics.centre(first) - metrics.pitch // 2 + 3
    dot, look = metrics.labels - _HOLDER_ARROW + 8, "alarm" if outer.state is State.FREED else ""
    for number, name in enumerate(outer.holders):
        y = middle + _HOLDER * (2 * number + 1 - len(outer.holders)) // 2
        end = (middle + y) // 2  # the arrows draw together, and each keeps its own head
        yield text(dot - 8, y + 5, name, "label end")
        yield group(
            f"holder {look}",
            element("circle", cx=dot, cy=y, r=3.5),
            path(f"M{dot} {y}h6L{dot + 16} {end}H{tip - 8}", "line"),
            path(f"M{tip} {end}l-9 4v-8z", "head"),
        )


def _outer(diagram: Diagram, depth: int, metrics: Metrics, animated: bool) -> Element:
    outer, middle = diagram.outers[depth], _middle_of_row(diagram, depth)
    y = middle - _SLOT // 2
    if outer.holders:
        parts = list(_holders(outer, middle, metrics))
    else:
        parts = [_row_label(outer.label, middle, metrics)]
    centres = count(metrics.centre(0), metrics.pitch)
    for x, lane, slot in zip(centres, diagram.lanes, outer.slots, strict=False):
        if lane is None:
            parts.append(text(x, y + 17, "⋯", "faint"))
        elif slot:
            parts.append(_slot(slot, outer.state, x, y, metrics, animated))
    return group("", *parts)


@lru_cache(maxsize=4096)
def _slot(slot: Slot, state: State, x: int, y: int, metrics: Metrics, animated: bool) -> Element:
    width = metrics.pitch - (10 if metrics.pitch > 45 else 6)
    left = x - width // 2

    def value(sign: str, timing: str, look: str = "") -> Element:
        classes = f"{timing} {_TROUBLE.get(sign, look)}"
        if sign == NULL:
            return path(f"M{left} {y + _SLOT}l{width} {-_SLOT}", f"line {classes}")
        if sign == POINTER:
            return element("circle", classes, cx=x, cy=y + _SLOT // 2, r=3.5)
        return text(x, y + 17, sign, classes)

    parts = []
    if slot.after:
        parts.append(rect(left, y, width, _SLOT, "box"))
    if slot.stray:
        parts.append(rect(left - 1, y - 1, width + 2, _SLOT + 2, "stray"))
    if slot.misread:
        parts.append(rect(left, y, width, _SLOT, f"misread {appearing(Phase.COPY)}"))
    if animated and slot.before and slot.written:
        parts.append(value(slot.before, vanishing(slot.written)))
    look = "changed" if slot.written is Phase.REPOINT else ""
    parts.append(value(slot.after or DANGLING, appearing(slot.written), look))
    return group(state, *parts)


@lru_cache(maxsize=1024)
def _arrow(arrow: Arrow, y: int, has_current: bool, metrics: Metrics) -> Element:
    """`has_current` says whether the lane that it leads to has an array after the call."""
    pointer, x, tip = arrow.pointer, metrics.centre(arrow.start), metrics.centre(arrow.end)
    if pointer.to_replaced and has_current:
        tip -= metrics.aside
    elif arrow.outer > 0:  # beside the arrow from the row above
        tip -= 6
    if arrow.outer > 0:  # up the gutter between the slots above, so that it crosses none of them
        route = f"M{x} {y}H{x - metrics.pitch // 2}V{_ARROW - 4}L{tip} 12V9"
    elif tip == x:
        route = f"M{x} {y}V9"
    else:
        route = f"M{x} {y}V{_ARROW - 3}L{tip} 13V9"
    classes = f"arrow {pointer.state} {appearing(pointer.appears)} {vanishing(pointer.vanishes)}"
    return group(classes, path(route, "line"), path(f"M{tip} 1l4 9h-8z", "head"))


def _footer(diagram: Diagram, metrics: Metrics, animated: bool) -> tuple[Element, int]:
    """The columns' numbers, the width and the note, and the y at which they end."""
    y, parts = _ARROW + sum(map(_row_height, diagram.outers)) + 13, []
    if diagram.outers:
        numbers = tuple([slot.number if slot else None for slot in diagram.outers[0].slots])
        parts.append(_column_numbers(numbers, y, metrics))
        y += 20
    (was, now), words, left = diagram.widths, diagram.width_words(), metrics.labels
    if diagram.note:
        parts.append(text(left + 24 + 9 * len(words), y, diagram.note, "label start faint"))
    if diagram.named_widths is not None:
        for number, (name, width) in enumerate(diagram.named_widths):
            y += _HOLDER if number else 0
            parts.append(text(left - 4, y, name, "label end"))
            parts.append(text(left + 8, y, number_sign(width), "start"))
        return group("", *parts), y + 7
    timing = appearing(Phase.REPOINT) if was != now else ""
    parts.append(text(left - 4, y, "width", "label end"))
    parts.append(text(left + 8, y, words, f"start {timing}"))
    if animated and was and was != now:
        parts.append(text(left + 8, y, was, f"start {vanishing(Phase.REPOINT)}"))
    return group("", *parts), y + 7


@lru_cache(maxsize=256)
def _column_numbers(numbers: tuple[int | None, ...], y: int, metrics: Metrics) -> Element:
    parts = [text(metrics.labels - 4, y, "column", "label end faint")]
    for index, number in enumerate(numbers):
        if number is not None:
            parts.append(text(metrics.centre(index), y, number, "label faint"))
    return group("", *parts)
