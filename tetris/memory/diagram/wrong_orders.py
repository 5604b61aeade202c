"""What a right call's diagram would be if C++ did its steps in a wrong order. None was run."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum

from tetris.memory.diagram.diagram import (
    DANGLING,
    POINTER,
    UNSET,
    Arrow,
    Diagram,
    Lane,
    Outer,
    Slot,
    Stack,
    State,
)
from tetris.memory.model.change import Change
from tetris.memory.model.phase import Phase
from tetris.memory.model.snapshot import DATA, FROM_FREED


class Order(StrEnum):
    """An order of the five steps. A wrong one's value names it in the page's address."""

    RIGHT = "right"
    FREE_FIRST = "free-first"  # free before copying
    NO_FREE = "no-free"  # repoint without freeing
    SHALLOW = "shallow"  # copy a board's fields, and none of its arrays


def never_freed(diagram: Diagram) -> Diagram:
    """Each array that should have been freed is lost instead."""

    def lost(state: State) -> State:
        return State.RETAINED if state is State.FREED else state

    lanes = _with_old_arrays(diagram, lambda old: old._replace(state=lost(old.state)))
    outers = [outer._replace(state=lost(outer.state)) for outer in diagram.outers]
    arrows = [
        arrow._replace(pointer=arrow.pointer._replace(state=lost(arrow.pointer.state)))
        for arrow in diagram.arrows
    ]
    return diagram._replace(lanes=lanes, outers=outers, arrows=arrows)


def freed_first(diagram: Diagram, change: Change) -> Diagram:
    """The old arrays are gone before they are read, so nothing that is copied can be known."""
    lanes = [lane and _misread_lane(lane, change) for lane in diagram.lanes]
    if DATA in change.freed:  # the pointers themselves are lost, so no arrow can be drawn
        outers = [_misread_outer(outer, diagram.outers[0]) for outer in diagram.outers]
        return diagram._replace(lanes=lanes, outers=outers, arrows=[])

    data, heights = diagram.outers
    data = data._replace(slots=[slot and _dangling_slot(slot) for slot in data.slots])
    arrows = list(map(_dangling_arrow, diagram.arrows))
    return diagram._replace(lanes=lanes, outers=[data, heights], arrows=arrows)


def shared(diagram: Diagram, boards: Sequence[str]) -> Diagram:
    """All of these boards point to the one `data` and the one `heights`."""
    outers = [
        outer._replace(holders=tuple(f"{name}.{outer.field}" for name in boards))
        for outer in diagram.outers
    ]
    width = diagram.widths[0]
    return diagram._replace(outers=outers, widths=(width, width))


def freed_again(diagram: Diagram) -> Diagram:
    """Every array is freed already, so what it holds is unknown as it is freed once more."""
    lanes = _with_old_arrays(diagram, lambda old: old._replace(misread=len(old.cells)))
    outers = [
        outer._replace(slots=[slot and slot._replace(misread=True) for slot in outer.slots])
        for outer in diagram.outers
    ]
    return diagram._replace(lanes=lanes, outers=outers)


def unknown_cells(cells: str, count: int, filled: Iterable[int] = ()) -> str:
    """With the lowest `count` cells unknown, except those that are filled in afterwards."""
    spoilt = list(FROM_FREED * count + cells[count:])
    for row in filled:
        spoilt[row] = cells[row]
    return "".join(spoilt)


def _with_old_arrays(diagram: Diagram, altered: Callable[[Stack], Stack]) -> list[Lane | None]:
    """Its lanes, with each array that the call drops altered."""
    return [
        lane._replace(replaced=altered(lane.replaced)) if lane and lane.replaced else lane
        for lane in diagram.lanes
    ]


def _misread_lane(lane: Lane, change: Change) -> Lane:
    if not lane.replaced:
        return lane
    old = lane.replaced._replace(cells=FROM_FREED * len(lane.replaced.cells))
    if not lane.current or not (runs := change.copied_runs(lane.position)):
        return lane._replace(replaced=old)
    rows, skipped = runs[-1]
    cells = unknown_cells(lane.current.cells, rows.stop, lane.current.fresh)
    new = lane.current._replace(cells=cells, misread=rows.stop)
    return Lane(lane.position, old._replace(misread=rows.stop + skipped), new)


def _misread_outer(outer: Outer, new_data: Outer) -> Outer:
    slots = []
    for slot, new_slot in zip(outer.slots, new_data.slots, strict=True):
        is_copied = new_slot is not None and new_slot.written is Phase.COPY
        if slot and (is_copied or outer.state is State.FREED):
            slot = slot._replace(after=UNSET, misread=is_copied)
        slots.append(slot)
    return outer._replace(slots=slots)


def _dangling_slot(slot: Slot) -> Slot:
    """A slot that is going to be repointed holds a freed array's address until then."""
    return slot._replace(before=DANGLING) if slot.written and slot.before == POINTER else slot


def _dangling_arrow(arrow: Arrow) -> Arrow:
    if not arrow.pointer.to_replaced:
        return arrow
    return arrow._replace(pointer=arrow.pointer._replace(state=State.DANGLING))
