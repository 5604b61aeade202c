"""A change in words: its ledger, and a sentence for each of its phases.

The class may be anybody's, so each sentence says only what the snapshots prove.
"""

from collections.abc import Iterator

from tetris.doubling import Growth
from tetris.files.styled import counted, joined, shortened
from tetris.memory.model.change import Arrays, Change, cells_in
from tetris.memory.model.layout import layout_mistakes, shared_arrays
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.model.phase import Phase
from tetris.memory.model.snapshot import AIR, DATA, HEIGHTS, RUBBISH, Field, Label
from tetris.script.calls import CONSTRUCTORS, DEFINITIONS, Call, Method

_MISFITS = (Kind.OVERSIZED_ARRAY, Kind.UNDERSIZED_ARRAY, Kind.SPARE_CAPACITY)
_NAMED = 6  # arrays, before the rest are counted


def title(call: Call, written: str = "") -> str:
    """The call as it was written, or else with its board's name, if it has one."""
    text = shortened(written or str(call), 200)
    if written or not call.board or call.method == Method.ASSIGN:
        return text
    return f"{call.board}{' = ' if call.method in CONSTRUCTORS else '.'}{text}"


def mistakes_after(change: Change) -> list[Mistake]:
    """How the board breaks the layout after the call."""
    if not change.after.width and not change.after.data_array:  # destroyed
        return []
    boards = {change.call.board: change.after}
    if change.original and change.call.args[0] != change.call.board:
        boards = {change.call.args[0]: change.original} | boards
    return ([] if change.growth else layout_mistakes(change.after)) + shared_arrays(boards)


def ledger(change: Change) -> list[tuple[str, str]]:
    copied = counted(change.cells_copied, "cell")
    if change.entries_copied:
        copied += f", {counted(change.entries_copied, 'entry', 'entries')} of the outer arrays"
    live = counted(cells_in(change.live), "cell")
    if change.growth:
        live += f" ({change.spare_cells(change.live):,} spare)"
    rows = [
        ("allocated", _listed(change.allocated) or "nothing"),
        ("in place", _in_place(change)),
        ("copied", copied),
        ("freed", _listed(change.freed) or "nothing"),
        ("retained", _listed(change.retained)),
        ("kept", _listed(change.kept) or "nothing"),
        ("rule", rule(change.growth) if change.growth else ""),
        ("live", f"{live}, {change.after.footprint:,} bytes"),
        *(("wrong", mistake.detail) for mistake in mistakes_after(change)[:_NAMED]),
    ]
    return [(name, text) for name, text in rows if text]


def rule(growth: Growth) -> str:
    """Enough to work out any capacity from."""
    if growth.factor == 2 and not growth.added:
        step = "doubles"
    elif growth.factor == 1:
        step = f"gains {growth.added:,}"
    else:
        added = f" and gains {growth.added:,}" if growth.added else ""
        step = f"grows x{float(growth.factor):.10g}, rounded up,{added}"
    return f"a column's size starts at {growth.grown(0, 1):,}, and {step} until it is enough"


def totals(change: Change) -> str:
    """The ledger in one line."""
    parts = [f"{len(change.allocated):,} allocated", f"{len(change.freed):,} freed"]
    if change.resized:
        parts.append(f"{len(change.resized):,} resized")
    if change.retained:
        parts.append(f"{len(change.retained):,} retained")
    return ", ".join([*parts, f"{counted(change.cells_copied, 'cell')} copied"])


def _few(names: list[str]) -> str:
    if len(names) > _NAMED:
        names[_NAMED - 1 :] = [f"{len(names) - _NAMED + 1:,} more"]
    return joined(names)


def _listed(arrays: Arrays) -> str:
    return _few([f"{label} ({array.size:,})" for label, array in arrays.items()])


def _in_place(change: Change) -> str:
    resized = [
        f"{label} is resized from {change.earlier(array).size:,} to {array.size:,}"
        for label, array in change.resized.items()
    ]
    written = [f"{label} {_how_written(change, label)}" for label in change.overwritten]
    return _few(resized + written)


def _how_written(change: Change, label: Label) -> str:
    if not change.growth:
        return "is overwritten"
    array = change.live[label]
    return f"({len(array.cells):,} of {array.size:,})"


def spoken(arrays: Arrays) -> str:
    sizes = [array.size for label, array in arrays.items() if label.is_column]
    parts = [f"{k} with {counted(a.size, 'slot')}" for k, a in arrays.items() if not k.is_column]
    if len(sizes) == 1:
        parts.append(f"a column of {counted(sizes[0], 'cell')}")
    elif len(sizes) > _NAMED:
        parts.append(f"{len(sizes):,} columns of {sum(sizes):,} cells in all")
    elif sizes:
        parts.append(f"columns of {joined([f'{size:,}' for size in sizes])} cells")
    return joined(parts)


def phases(change: Change) -> dict[Phase, str]:
    """The phases that this call has."""
    if only_fills(change):
        return {Phase.FILL: _only_filling(change)}
    told = {
        Phase.ALLOCATE: _allocating(change),
        Phase.COPY: _copying(change),
        Phase.FILL: _filling(change),
        Phase.REPOINT: _repointing(change),
        Phase.FREE: _freeing(change),
    }
    return {phase: text for phase, text in told.items() if text} or {Phase.UNCHANGED: _idle(change)}


def only_fills(change: Change) -> bool:
    """Whether a board with spare room changes within its arrays, so that no pointer does."""
    return bool(change.growth and change.overwritten and not (change.allocated or change.freed))


def _only_filling(change: Change) -> str:
    if change.removed_rows:
        done = f"{_rows_must_go(change)}: move any higher cells down, and lower the heights."
    elif change.call.method == Method.CLEAR:
        done = "Set the heights to 0, so that every cell is spare."
    else:
        done = f"There is room. {_filling_cells(change)[:-1]}, and store the heights."
    return f"{done} Nothing is allocated, copied or freed."


def _idle(change: Change) -> str:
    if change.call.method != Method.REMOVE_FULL_ROWS:
        return "Every array stays as it was."
    if full := change.before.full_rows():
        return f"Row {full[0]:,} is full, but every array stays as it was."
    return "No row is full, so every array stays as it was."


def _rows_must_go(change: Change) -> str:
    return f"{counted(len(change.removed_rows), 'row')} must go"


def _allocating(change: Change) -> str:
    if not change.allocated:
        return ""
    if change.growth and change.call.method == Method.NEW:
        return f"Allocate {spoken(change.allocated)}. On this board, {rule(change.growth)}."
    if change.growth and cells_in(change.allocated):
        spare = change.spare_cells(change.allocated) or "none"
        return f"{_lack_of_room(change)} {spoken(change.allocated)}, with {spare} to spare."
    reason = f"{_rows_must_go(change)}, so allocate" if change.removed_rows else "Allocate"
    start = f"{reason} {spoken(change.allocated)}"
    wrong = [
        mistake for mistake in layout_mistakes(change.after) if mistake.label in change.allocated
    ]
    if wrong:
        first = min(wrong, key=lambda mistake: mistake.kind not in _MISFITS)
        return f"{start}. That is not an exact fit: {first.detail}."
    return f"{start}: exactly the size needed."


def _lack_of_room(change: Change) -> str:
    """The start of a sentence on allocating: why some columns need new arrays."""
    if change.call.method in DEFINITIONS:
        return "Allocate"
    label, *others = change.allocated
    if others:
        return f"{len(change.allocated):,} columns lack room, so allocate"
    room = f"room for {change.freed[label].size:,}" if label in change.freed else "no array"
    needed = counted(len(change.allocated[label].cells), "cell")
    return f"{label} needs {needed} and has {room}, so allocate"


def what_is_copied(change: Change) -> str:
    parts = []
    for label, noun in ((HEIGHTS, "height"), (DATA, "pointer")):
        is_refilled = label in change.allocated and change.entries_copied
        if is_refilled and (entries := change.entries_copied_into(label.field)):
            parts.append(counted(entries, noun))
    if change.cells_copied:
        parts.append(counted(change.cells_copied, "cell"))
    return joined(parts)


def _copying(change: Change) -> str:
    if not (what := what_is_copied(change)):
        return ""
    if change.original:
        apart = not any(mistake.kind is Kind.SHARED_ARRAY for mistake in mistakes_after(change))
        aim = ", so that the two boards share nothing" if apart else ""
        return f"Copy {what} from {change.call.args[0]}{aim}."
    if not change.cells_copied:
        return f"Copy {what}; no column is copied."
    columns = [column for _, column in change.allocated if column is not None]
    if change.removed_rows:
        trimmed = any(len(change.inherited(c)) > len(change.after.cells(c)) for c in columns)
        skipped = "the removed rows and the air left on top" if trimmed else "the removed rows"
        return f"Copy the {what} left, skipping {skipped}."
    air = any(AIR in change.inherited(column) for column in columns)
    return f"Copy the old {what} across{', air included' if air else ''}."


def _filling(change: Change) -> str:
    sentences = [_filling_slots(change), _filling_cells(change)]
    if not change.growth and (in_place := _in_place(change)):
        sentences.append(f"With no new array, {in_place}.")
    return " ".join(filter(None, sentences))


def _filling_slots(change: Change) -> str:
    after, shift = change.after, change.source_shift
    if DATA not in change.allocated:
        return ""
    slots = after.length(Field.DATA)
    if change.call.method in DEFINITIONS:
        empty = slots - len(after.columns.keys() | after.heights.keys())
        if change.original:
            return f"Store a null pointer for {counted(empty, 'empty column')}." if empty else ""
        return "Fill the slots: an empty column has height 0 and a null pointer." if empty else ""
    added = 0 if shift > 0 else slots - 1
    if slots == change.before.length(Field.DATA) + 1 and added not in after.columns:
        height = " and height 0" if after.height(added) == 0 else ""
        return f"Fill the new column's slots with a null pointer{height}."
    return ""


def _filling_cells(change: Change) -> str:
    fresh = "".join(
        change.after.cells(column)[row]
        for _, column in change.allocated | (change.overwritten if change.growth else {})
        if column is not None
        for row in change.filled_rows(column)
    )
    unset = sum(map(fresh.count, RUBBISH))
    air = fresh.count(AIR)
    squares = len(fresh) - air - unset
    parts, sentences = [], []
    if squares:
        parts.append(counted(squares, "square"))
    if air:
        parts.append(f"{counted(air, 'cell')} of air")
    if parts:
        where = "the rest" if change.cells_copied else "the new cells"
        start = "Write" if change.growth else f"Fill {where} with"  # spare cells are left alone
        sentences.append(f"{start} {joined(parts)}.")
    if unset:
        sentences.append(f"Leave {counted(unset, 'cell')} unset.")
    return " ".join(sentences)


def _repointing(change: Change) -> str:
    before, after = change.before, change.after
    if before.data_array and not after.data_array and not after.heights_array:
        return "Let go of data and heights" + (", and of every column." if before.columns else ".")
    actions = list(_repointing_actions(change))
    if not actions:
        return ""
    *earlier, last = actions
    sentence = f"{', '.join(earlier)}, then {last}" if earlier else last
    if change.removed_rows and not change.allocated:  # no earlier phase has said why
        emptied = "" if any(after.contents()) else ", which empties the board"
        sentence = f"{_rows_must_go(change)}{emptied}, so {sentence}"
    return f"{sentence[0].upper()}{sentence[1:]}."


def _repointing_actions(change: Change) -> Iterator[str]:
    before, after = change.before, change.after
    if outer := [str(label) for label in (DATA, HEIGHTS) if label in change.allocated]:
        yield f"point the board at its new {joined(outer)}"
    if DATA not in change.allocated:
        yield from _repointing_slots(change)
    if before.heights != after.heights and HEIGHTS not in change.allocated:
        yield "store the heights"
    if before.width != after.width and after.width is not None:
        yield f"set the width to {after.width:,}"


def _repointing_slots(change: Change) -> Iterator[str]:
    if new := [label for label in change.allocated if label.is_column]:
        yield f"point {_slots(new)} to {'their new arrays' if len(new) > 1 else 'its new array'}"
    slots = range(change.after.length(Field.DATA))
    moved = [column + change.shift for column in change.before.columns]
    if emptied := [c for c in moved if c in slots and c not in change.after.columns]:
        yield f"set {_slots([Label(Field.DATA, column) for column in emptied])} to null"


def _slots(labels: list[Label]) -> str:
    return joined(list(map(str, labels))) if len(labels) <= 4 else f"{len(labels):,} slots of data"


def _freeing(change: Change) -> str:
    sentences = []
    if change.freed:
        sentences.append(f"Free {spoken(change.freed)}.")
    if change.retained:
        sentences.append(f"The board drops {spoken(change.retained)}, but that is not freed.")
    return " ".join(sentences)
