"""What a line of source did, found by comparing memory before and after it."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import OUTER, Array, Label, Owner, Role, Snapshot, Snapshots


class EventKind(StrEnum):
    """What a line can do to memory, in the order in which one line can do them."""

    ALLOCATE = "allocate"
    WRITE = "write"
    REPOINT = "repoint"
    FREE = "free"


class Event(NamedTuple):
    """One thing that a line did to one array, or to one of a board's own three fields."""

    kind: EventKind
    source: SourceLine | None
    array: int | None  # the array's identity, or None for a board's own field
    size: int | None = None  # of the array that is allocated or freed
    indexes: tuple[int, ...] = ()  # the entries that change
    field: Label | None = None  # which of the board's own pointers; None is the width
    board: str = ""


class Memory(NamedTuple):
    """The boards, and every live array whether or not a board points to it."""

    boards: Snapshots
    arrays: Mapping[int, Array]  # by identity, each with its role and its entries


def memory_of(boards: Snapshots, unattached: Sequence[Array], roles: Mapping[int, Role]) -> Memory:
    """An unattached array that has no role is not one of a board's, and is left out."""
    arrays: dict[int, Array] = {}
    for name, board in boards.items():
        for label, array in board.arrays().items():
            arrays.setdefault(array.identity, _attached(array, board, Owner(name, label)))
    for array in unattached:
        role = roles.get(array.identity)
        if role is Role.COLUMN:
            arrays.setdefault(array.identity, array)
        elif role is not None:
            entries = array.numbers if role is Role.HEIGHTS else array.pointers
            if entries is not None:
                arrays.setdefault(array.identity, array._replace(role=role, size=len(entries)))
    return Memory(boards, arrays)


def _attached(array: Array, board: Snapshot, owner: Owner) -> Array:
    role, columns = owner.label.role, range(array.size)
    if role is Role.HEIGHTS:
        return array._replace(role=role, owner=owner, numbers=tuple(map(board.height, columns)))
    if role is Role.DATA:
        pointers = tuple(map(board.columns.get, columns))
        return array._replace(role=role, owner=owner, pointers=pointers)
    return array._replace(owner=owner)


def events_between(old: Memory, new: Memory, source: SourceLine | None) -> list[Event]:
    events = []
    for identity, array in new.arrays.items():
        if identity not in old.arrays:
            events.append(Event(EventKind.ALLOCATE, source, identity, array.size))
        elif indexes := _changed_entries(old.arrays[identity], array):
            kind = EventKind.REPOINT if array.role is Role.DATA else EventKind.WRITE
            events.append(Event(kind, source, identity, indexes=indexes))
    for name, board in new.boards.items():
        if name in old.boards or board.width is not None or board.arrays():
            events += _field_events(name, old.boards.get(name), board, source)
    for identity in old.arrays.keys() - new.arrays.keys():
        events.append(Event(EventKind.FREE, source, identity, old.arrays[identity].size))
    order = list(EventKind)
    return sorted(events, key=lambda event: (order.index(event.kind), event.array or 0))


def _value(entry: object) -> object:
    """A pointer stays the same when the cells that it leads to change."""
    return entry.identity if isinstance(entry, Array) else entry


def _changed_entries(old: Array, new: Array) -> tuple[int, ...]:
    if old.entries == new.entries:
        return ()
    was, now = list(map(_value, old.entries)), list(map(_value, new.entries))
    shorter, longer = sorted([len(was), len(now)])
    return tuple([n for n in range(longer) if n >= shorter or was[n] != now[n]])


def _field_events(
    name: str, old: Snapshot | None, new: Snapshot, source: SourceLine | None
) -> Iterator[Event]:
    if new.width != (old.width if old else None):
        yield Event(EventKind.WRITE, source, None, board=name)
    for label in OUTER:
        now = new.outer(label.field)
        if old:
            is_repointed = _value(now) != _value(old.outer(label.field))
        else:
            is_repointed = now is not None and now.usable
        if is_repointed:
            yield Event(EventKind.REPOINT, source, None, field=label, board=name)
