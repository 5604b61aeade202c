"""The legend of some SVG diagrams. It explains only what they show."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tetris.memory.diagram.board_view import air_on_top
from tetris.memory.diagram.diagram import DANGLING, UNSET, Diagram, Stack, State
from tetris.memory.diagram.svg import group, path, rect, text
from tetris.memory.diagram.wrong_orders import Order
from tetris.memory.model.snapshot import RUBBISH


class Entry(NamedTuple):
    """A sample, 16 units square, and what it means."""

    sample: Element
    words: str


FULL_ROW = Entry(group("full", rect(0, 3, 16, 10, "box")), "full row")
AIR_ON_TOP = Entry(air_on_top(0, 0, 16, 16), "air on top")


def wrong_order_legend() -> Iterator[tuple[Order, Entry]]:
    """What each wrong order adds."""
    yield Order.FREE_FIRST, _entry("dangling", State.KEPT, text(8, 13, DANGLING, "alarm"))
    yield Order.FREE_FIRST, _entry("dangling read", State.KEPT, rect(0, 0, 16, 16, "misread"))
    yield Order.FREE_FIRST, _entry("unknown", State.KEPT, text(8, 13, UNSET, "unset"))
    yield Order.NO_FREE, _entry("leaked", State.RETAINED)
    yield Order.SHALLOW, _entry("freed twice", State.FREED, rect(0, 0, 16, 16, "misread"))


def legend(
    diagrams: Sequence[Diagram], *, by_line: bool = False, what_if: bool = False
) -> Iterator[Entry]:
    """`what_if` says that any trouble in them comes from a wrong order."""
    copied, filled = ("new", "just written") if by_line else ("new: copied", "new: filled")
    stacks = {stack for diagram in diagrams for stack in diagram.stacks()}
    if any(stack.fresh and stack.state is State.KEPT for stack in stacks):
        filled = filled.removeprefix("new: ")
    yield _entry(copied, State.NEW, rect(0, 0, 16, 16, "written"))
    yield _entry(filled, State.NEW, rect(0, 0, 16, 16, "written filled"))
    states = {state for diagram in diagrams for state in diagram.states()} - {State.NEW}
    for state in State:
        if state in states:
            yield _entry(
                "leaked" if (by_line or what_if) and state is State.RETAINED else state, state
            )
    yield _entry("null", State.KEPT, path("M0 16l16 -16", "line"))
    if any(stack.has_spare_room() for stack in stacks):
        yield _entry("spare", State.KEPT, rect(0, 0, 16, 16, "room"))
    yield from _signs_of_trouble(diagrams, stacks, "unknown" if what_if else "not written")


def _signs_of_trouble(
    diagrams: Sequence[Diagram], stacks: set[Stack], rubbish: str
) -> Iterator[Entry]:
    signs = {slot.after for diagram in diagrams for slot in diagram.slots()}
    if UNSET in signs or any(map(_has_rubbish, stacks)):
        yield _entry(rubbish, State.KEPT, text(8, 13, UNSET, "unset"))
    if any(stack.height is not None and stack.height < len(stack.cells) for stack in stacks):
        yield _entry("spare", State.KEPT, rect(0, 0, 16, 16, "spare"))
    if DANGLING in signs:
        yield _entry("dangling", State.KEPT, text(8, 13, DANGLING, "alarm"))


def _has_rubbish(stack: Stack) -> bool:
    return any(cell in stack.cells for cell in RUBBISH)


def _entry(words: str, state: State, *inside: Element) -> Entry:
    return Entry(group(state, rect(0, 0, 16, 16, "box"), *inside), words)
