"""The one layout behind every memory diagram: choose what fits of a scene, and join it up."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from tetris.files.styled import counted
from tetris.memory.diagram.diagram import (
    SPARE,
    Arrow,
    Diagram,
    Lane,
    NamedWidths,
    Outer,
    Pointer,
    Slot,
    Stack,
    State,
)
from tetris.memory.diagram.window import Room, window
from tetris.memory.model.snapshot import Field


class Scene(ABC):
    """All that could be drawn. A board can be huge, so lanes and slots are made only on demand.

    A *position* is a lane's number. A *depth* is an index into `outers`.
    """

    span: range  # the positions
    busy: Sequence[int]  # those in which something happens, most important first
    occupied: Iterable[int]  # those that have a stack
    changed: Collection[int] | None = None  # those that the call changes, if that is known
    outers: Sequence[Outer]  # from the top down, without their slots
    widths: tuple[int | None, int | None]
    named_widths: NamedWidths | None = None
    removed_rows: Sequence[int] = ()

    @abstractmethod
    def lane(self, position: int) -> Lane: ...

    @abstractmethod
    def slots(self, depth: int, positions: Sequence[int]) -> list[Slot | None]: ...

    @abstractmethod
    def pointers(self, depth: int, position: int, slot: Slot) -> Iterable[Pointer]:
        """Where a slot of `data` leads. It has two pointers if it is repointed within the scene."""

    def urgent_rows(self, stack: Stack) -> Iterable[int]:
        """Those that must be shown before any other."""
        return ()


def lay_out(
    scene: Scene, across: Room, up: Room, lane_cost: Callable[[Lane | None], int] | None = None
) -> Diagram:
    """`lane_cost` says how much of the room across a lane takes; by default each takes 1."""
    lane_at = cache(scene.lane) if lane_cost else scene.lane

    def cost(position: int | None) -> int:
        return lane_cost(None if position is None else lane_at(position)) if lane_cost else 1

    positions = window(scene.span, scene.busy, scene.occupied, across, cost)
    lanes = [None if position is None else lane_at(position) for position in positions]
    stacks = [each for lane in lanes if lane for each in (lane.replaced, lane.current) if each]
    all_rows = range(max((len(stack.cells) for stack in stacks), default=0))
    wanted_rows = [0, *map(_top, stacks), *(len(s.cells.rstrip(SPARE)) - 1 for s in stacks)]
    rows = window(all_rows, _busy_rows(scene, stacks), wanted_rows, up)
    indexes = {position: n for n, position in enumerate(positions) if position is not None}
    outers = list(_outers(scene, positions))
    return Diagram(
        lanes,
        tuple(rows),
        frozenset(scene.removed_rows),
        outers,
        list(_arrows(scene, outers, indexes)),
        scene.widths,
        _note(scene, indexes.keys(), len(all_rows) - len(rows) + rows.count(None)),
        busy=tuple(dict.fromkeys(indexes[each] for each in scene.busy if each in indexes)),
        named_widths=scene.named_widths,
    )


def _top(stack: Stack) -> int:
    return len(stack.cells) - 1


def _busy_rows(scene: Scene, stacks: list[Stack]) -> Iterator[int]:
    """The most important first."""
    yield from chain.from_iterable(map(scene.urgent_rows, stacks))
    yield from (_top(stack) for stack in stacks if stack.state is State.NEW)
    yield from scene.removed_rows[:8]
    for stack in stacks:
        yield from reversed(stack.fresh[-4:])
    yield from (_top(stack) for stack in stacks if stack.state is not State.KEPT)


def _outers(scene: Scene, positions: list[int | None]) -> Iterator[Outer]:
    shown = [position for position in positions if position is not None]
    for depth, (field, label, state, _, holders) in enumerate(scene.outers):
        slots: dict[int | None, Slot | None] = dict(
            zip(shown, scene.slots(depth, shown), strict=True)
        )
        yield Outer(field, label, state, list(map(slots.get, positions)), holders)


def _arrows(scene: Scene, outers: list[Outer], indexes: dict[int, int]) -> Iterator[Arrow]:
    for depth, outer in enumerate(outers):
        for position, start in indexes.items() if outer.field is Field.DATA else ():
            slot = outer.slots[start]
            for pointer in scene.pointers(depth, position, slot) if slot else ():
                if pointer.position in indexes:
                    yield Arrow(depth, start, indexes[pointer.position], pointer)


def _note(scene: Scene, shown: Collection[int], hidden_rows: int) -> str:
    hidden = len(scene.span) - len(shown)
    if scene.changed is None:
        parts = [(hidden, "column")]
    else:
        changed = len(set(scene.changed) - set(shown))
        parts = [(hidden - changed, "unchanged column"), (changed, "changed column")]
    left_out = [counted(number, noun) for number, noun in [*parts, (hidden_rows, "row")] if number]
    return f"not shown: {', '.join(left_out)}" if left_out else ""
