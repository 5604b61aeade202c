"""What a line of source did, found by comparing memory before and after it."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from tetris.memory.model.outcome import Loose, Role, Snapshots, SourceLine
from tetris.memory.model.snapshot import DATA, HEIGHTS, Array, Field, Label, Snapshot


class EventKind(StrEnum):
    ALLOCATE = "allocate"
    WRITE = "write"
    REPOINT = "repoint"
    FREE = "free"


class Event(NamedTuple):
    kind: EventKind
    source: SourceLine | None
    array: int | None  # the array's identity, or None for a board's own field
    size: int | None = None  # of the array that is allocated or freed
    indexes: tuple[int, ...] = ()  # the entries that change
    field: Label | None = None  # which of the board's own pointers; None is the width
    board: str = ""


class Held(NamedTuple):
    """A live array, wherever it hangs."""

    role: Role
    array: Array
    entries: Sequence[str] | Sequence[int | None] | Sequence[Array | None]
    owner: tuple[str, Label] | None = None  # the board that points to it, and where
    name: str = ""  # of a local that points to it


class Memory(NamedTuple):
    boards: Snapshots
    arrays: Mapping[int, Held]  # by identity


Roles: TypeAlias = Mapping[int, Role]


def role_of(label: Label) -> Role:
    return Role.COLUMN if label.is_column else Role(label.field)


def memory_of(boards: Snapshots, loose: Sequence[Loose], roles: Roles) -> Memory:
    """A loose array that has no role is not one of a board's, and is left out."""
    arrays: dict[int, Held] = {}
    for name, board in boards.items():
        for label, array in board.arrays().items():
            held = Held(role_of(label), array, _entries(board, label, array), (name, label))
            arrays.setdefault(array.identity, held)
    for array, numbers, pointers, name in loose:
        role = roles.get(array.identity)
        readings = {Role.COLUMN: array.cells, Role.HEIGHTS: numbers, Role.DATA: pointers}
        if role and (entries := readings[role]) is not None:
            sized = array._replace(size=len(entries)) if role is not Role.COLUMN else array
            arrays.setdefault(array.identity, Held(role, sized, entries, None, name))
    return Memory(boards, arrays)


def _entries(
    board: Snapshot, label: Label, array: Array
) -> str | list[int | None] | list[Array | None]:
    if label.is_column:
        return array.cells
    if label.field is Field.HEIGHTS:
        return [board.height(column) for column in range(array.size)]
    return [board.columns.get(column) for column in range(array.size)]


def events_between(old: Memory, new: Memory, source: SourceLine | None) -> list[Event]:
    """In the order in which one line can do them."""
    events = []
    for identity, held in new.arrays.items():
        if identity not in old.arrays:
            events.append(Event(EventKind.ALLOCATE, source, identity, held.array.size))
        elif indexes := _changed(old.arrays[identity], held):
            kind = EventKind.REPOINT if held.role is Role.DATA else EventKind.WRITE
            events.append(Event(kind, source, identity, indexes=indexes))
    for name, board in new.boards.items():
        if name in old.boards or board.width is not None or board.arrays():
            events += _field_events(name, old.boards.get(name), board, source)
    for identity in old.arrays.keys() - new.arrays.keys():
        events.append(Event(EventKind.FREE, source, identity, old.arrays[identity].array.size))
    order = list(EventKind)
    return sorted(events, key=lambda event: (order.index(event.kind), event.array or 0))


def _target(entry: object) -> object:
    return entry.identity if isinstance(entry, Array) else entry


def _changed(old: Held, new: Held) -> tuple[int, ...]:
    if old.entries == new.entries:
        return ()
    was, now = ([_target(entry) for entry in held.entries] for held in (old, new))
    return tuple([n for n in range(max(len(was), len(now))) if was[n : n + 1] != now[n : n + 1]])


def _field_events(
    name: str, old: Snapshot | None, new: Snapshot, source: SourceLine | None
) -> Iterator[Event]:
    if new.width != (old.width if old else None):
        yield Event(EventKind.WRITE, source, None, board=name)
    for label in (HEIGHTS, DATA):
        now = new.outer(label.field)
        if _target(now) != _target(old.outer(label.field)) if old else now and now.usable:
            yield Event(EventKind.REPOINT, source, None, field=label, board=name)
