"""The rules of the exact-size layout. The trace, `audit` and the judge all ask here."""

from collections.abc import Iterator

from tetris.files.styled import counted
from tetris.memory.model.mistake import Kind, Mistake, mistake_at
from tetris.memory.model.snapshot import (
    AIR,
    OUTER,
    Array,
    Field,
    Label,
    Snapshot,
    Snapshots,
    Status,
)

_UNUSABLE = {
    Status.FREED: (Kind.USE_AFTER_FREE, "points to freed memory"),
    Status.WILD: (Kind.UNINITIALISED, "was never set, or is not from new[]"),
}


def layout_mistakes(board: Snapshot) -> list[Mistake]:
    """Every way in which one board's arrays differ from what its width and heights ask."""
    if board.width is None:
        return [mistake_at(Kind.UNINITIALISED, None, "the width is not set to a number")]
    found: list[Mistake] = []
    for label in OUTER:
        outer = board.outer(label.field)
        if not _fits(outer, board.width):
            found += _misfits(label, outer, board.width)
    slots, heights = board.length(Field.DATA), board.length(Field.HEIGHTS)
    for column in sorted(board.heights.keys() | board.columns.keys()):
        if column >= slots:
            break
        array, height = board.columns.get(column), board.height(column)
        if array and column >= heights:
            height = array.size  # `heights` is too short to say
        is_right = array and _fits(array, height) and array.cells[-1] != AIR
        if not is_right:
            found += _column_mistakes(column, array, height)
    return found


def _fits(array: Array | None, needed: int | None) -> bool:
    if array is None:
        return needed == 0
    return array.usable and array.size > 0 and array.size == needed and array.capacity == needed


def _column_mistakes(column: int, array: Array | None, height: int | None) -> Iterator[Mistake]:
    label = Label(Field.DATA, column)
    if height is None:
        unset = Label(Field.HEIGHTS, column)
        yield mistake_at(Kind.UNINITIALISED, unset, f"{unset} is not set to a number")
        return
    yield from _misfits(label, array, height)
    if array and array.usable:
        if array.cells.endswith(AIR) or array.cells[:height].endswith(AIR):
            yield mistake_at(Kind.AIR_ON_TOP, label, f"{label} has air on top", array)
        if array.size == 0:
            detail = f"{label} is an array of no cells; it should be null"
            yield mistake_at(Kind.EMPTY_ARRAY, label, detail, array)


def _misfits(label: Label, array: Array | None, needed: int) -> Iterator[Mistake]:
    measure = f"heights[{label.column}]" if label.is_column else "the width"
    but = f"but {measure} is {needed}"
    if array is None:
        yield mistake_at(Kind.UNDERSIZED_ARRAY, label, f"{label} is null, {but}")
    elif not array.usable:
        kind, state = _UNUSABLE[array.status]
        if needed:
            yield mistake_at(kind, label, f"{label} {state}, {but}", array)
        else:
            detail = f"{label} should be null, but {state}"
            yield mistake_at(Kind.STALE_POINTER, label, detail, array)
    else:
        if array.size != needed:
            kind = Kind.OVERSIZED_ARRAY if array.size > needed else Kind.UNDERSIZED_ARRAY
            if label.is_column:
                size = counted(array.size, "cell")
            else:
                size = counted(array.size, "entry", "entries")
            yield mistake_at(kind, label, f"{label} has {size}, {but}", array)
        if array.capacity > array.size:
            detail = f"{label} holds {array.size} but has room for {array.capacity}"
            yield mistake_at(Kind.SPARE_CAPACITY, label, detail, array)


def shared_arrays(boards: Snapshots, smallest: int = 0) -> list[Mistake]:
    """Each array of at least that size that a second pointer leads to, in one board or another."""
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
        pointers = [(label, board.outer(label.field)) for label in OUTER]
        # The columns of a shared `data` are shared with it. No line copied their pointers.
        data = board.data_array
        if not (data and data.status is Status.LIVE and data.identity in owners):
            pointers += [(Label(Field.DATA, c), array) for c, array in board.columns.items()]
        for label, array in pointers:
            if array is None:
                continue
            name = f"{board_name}.{label}" if len(boards) > 1 else str(label)
            owner = owners.setdefault(array.identity, name)
            if owner != name and array.status is Status.LIVE and array.size >= smallest:
                detail = f"{name} is the same array as {owner}"
                found.append(mistake_at(Kind.SHARED_ARRAY, label, detail, array))
    return found
