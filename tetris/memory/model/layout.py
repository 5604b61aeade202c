"""The rules of the exact-size layout. The trace, `audit` and the judge all ask here."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tetris.files.styled import counted
from tetris.memory.model.kinds import Kind
from tetris.memory.model.snapshot import AIR, OUTER, Array, Field, Label, Snapshot, Status

_UNUSABLE = {
    Status.FREED: (Kind.USE_AFTER_FREE, "points to freed memory"),
    Status.WILD: (Kind.UNINITIALISED, "was never set, or is not from new[]"),
}


class Breach(NamedTuple):
    kind: Kind
    label: Label | None  # None is the width
    message: str
    array: Array | None = None


def breaches(board: Snapshot) -> list[Breach]:
    """Every way in which one board's arrays differ from what its width and heights ask."""
    if board.width is None:
        return [Breach(Kind.UNINITIALISED, None, "the width is not set to a number")]
    found: list[Breach] = []
    for label in OUTER:
        if not _fits(outer := board.outer(label.field), board.width):
            found += _misfits(label, outer, board.width)
    slots, measured = board.length(Field.DATA), board.length(Field.HEIGHTS)
    for column in sorted(board.heights.keys() | board.columns.keys()):
        array = board.columns.get(column)
        # Where `heights` is too short to say, the array stands as its own measure.
        height = board.height(column) if column < measured or not array else array.size
        if column < slots and not (array and _fits(array, height) and array.cells[-1] != AIR):
            found += _column_breaches(column, array, height)
    return found


def _fits(array: Array | None, needed: int | None) -> bool:
    if array is None:
        return needed == 0
    return array.usable and array.size == array.capacity == needed != 0


def _column_breaches(column: int, array: Array | None, height: int | None) -> Iterator[Breach]:
    label = Label(Field.DATA, column)
    if height is None:
        yield Breach(
            Kind.UNINITIALISED, Label(Field.HEIGHTS, column), f"heights[{column}] is not set"
        )
        return
    yield from _misfits(label, array, height)
    if array and array.usable:
        if AIR in (array.cells[-1:], array.cells[:height][-1:]):
            yield Breach(Kind.AIR_ON_TOP, label, f"{label} has air on top", array)
        if not array.size:
            message = f"{label} is an array of no cells; it should be null"
            yield Breach(Kind.EMPTY_ARRAY, label, message, array)


def _misfits(label: Label, array: Array | None, needed: int) -> Iterator[Breach]:
    measure = f"heights[{label.column}]" if label.is_column else "the width"
    if array is None:
        yield Breach(Kind.UNDERSIZED_ARRAY, label, f"{label} is null, but {measure} is {needed}")
    elif not array.usable:
        kind, state = _UNUSABLE[array.status]
        if needed:
            yield Breach(kind, label, f"{label} {state}, but {measure} is {needed}", array)
        else:
            yield Breach(Kind.STALE_POINTER, label, f"{label} should be null, but {state}", array)
    else:
        if array.size != needed:
            kind = Kind.OVERSIZED_ARRAY if array.size > needed else Kind.UNDERSIZED_ARRAY
            size = counted(array.size, *(("cell",) if label.is_column else ("entry", "entries")))
            yield Breach(kind, label, f"{label} has {size}, but {measure} is {needed}", array)
        if array.capacity > array.size:
            message = f"{label} holds {array.size} but has room for {array.capacity}"
            yield Breach(Kind.SPARE_CAPACITY, label, message, array)


def sharing(boards: Mapping[str, Snapshot]) -> list[Breach]:
    """Each array that a second pointer leads to, within one board or across several."""
    identities = [
        array.identity
        for board in boards.values()
        for array in (board.heights_array, board.data_array, *board.columns.values())
        if array
    ]
    if len(set(identities)) == len(identities):
        return []
    owners: dict[int, str] = {}
    found = []
    for board_name, board in boards.items():
        for label, array in board.pointers():
            name = f"{board_name}.{label}" if len(boards) > 1 else str(label)
            owner = owners.setdefault(array.identity, name)
            if owner != name and array.status is Status.LIVE:
                message = f"{name} is the same array as {owner}"
                found.append(Breach(Kind.SHARED_ARRAY, label, message, array))
    return found
