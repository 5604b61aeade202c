"""A step in words: its ledger, and a sentence for each of its phases."""

from enum import IntEnum

from tetris.calls import ASSIGN, COPY, DEFINITIONS
from tetris.memory.step import OUTER, Array, Step, cells_in
from tetris.styled import counted


class Phase(IntEnum):
    ALLOCATE = 1
    COPY = 2
    FILL = 3
    REPOINT = 4
    FREE = 5
    UNCHANGED = 6


def ledger(step: Step) -> list[tuple[str, str]]:
    copied = counted(step.cells_copied, "cell")
    if step.entries_copied:
        copied += f", {counted(step.entries_copied, 'entry', 'entries')} of the outer arrays"
    return [
        ("allocated", _listed(step.allocated)),
        ("copied", copied),
        ("freed", _listed(step.freed)),
        *([("retained", _listed(step.retained))] if step.retained else []),
        ("kept", _listed(step.kept)),
        ("live", f"{counted(step.live_cells, 'cell')}, {step.live_bytes:,} bytes"),
    ]


def _joined(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _listed(arrays: tuple[Array, ...]) -> str:
    names = [f"{array.name} ({array.size:,})" for array in arrays]
    if len(names) > 6:
        names[5:] = [f"{len(names) - 5:,} more"]
    return _joined(names) or "nothing"


def _spoken(arrays: tuple[Array, ...]) -> str:
    sizes = [array.size for array in arrays if array.name not in OUTER]
    parts = [f"{a.name} with {counted(a.size, 'slot')}" for a in arrays if a.name in OUTER]
    if len(sizes) == 1:
        parts.append(f"a column of {counted(sizes[0], 'cell')}")
    elif len(sizes) > 6:
        parts.append(f"{len(sizes):,} columns of {sum(sizes):,} cells in all")
    elif sizes:
        parts.append(f"columns of {_joined([f'{size:,}' for size in sizes])} cells")
    return _joined(parts)


def totals(step: Step) -> str:
    """The ledger in one line."""
    parts = [f"{len(step.allocated):,} allocated", f"{len(step.freed):,} freed"]
    parts += [f"{len(step.retained):,} retained"] if step.retained else []
    return ", ".join([*parts, f"{counted(step.cells_copied, 'cell')} copied"])


def phases(step: Step) -> dict[Phase, str]:
    """The phases that this step has."""
    scene, told = step._scene, {}
    outer = any(array.name in OUTER for array in step.allocated)
    filled = cells_in(step.allocated) - step.cells_copied
    if step.allocated:
        rows = len(scene.removed_rows)
        reason = f"{counted(rows, 'row')} must go, so allocate" if rows else "Allocate"
        told[Phase.ALLOCATE] = f"{reason} {_spoken(step.allocated)}: exactly the size needed."
    if step.cells_copied or step.entries_copied:
        told[Phase.COPY] = _copying(step)
    if scene.method in DEFINITIONS and not step.entries_copied and outer:
        told[Phase.FILL] = "Fill the slots: an empty column has height 0 and a null pointer."
    elif outer and len(scene.after.columns) > len(scene.before.columns) > 0 and not filled:
        told[Phase.FILL] = "Fill the new column's slots with a null pointer and height 0."
    elif filled or (scene.method == "place" and step.allocated):
        told[Phase.FILL] = "Fill the rest with the new squares, and with air beneath them."
    if step.allocated or step.freed or step.retained:
        told[Phase.REPOINT] = _repointing(step, outer)
    if step.freed or step.retained:
        told[Phase.FREE] = (
            f"Something else still points to {_spoken(step.retained)}, so not all is freed."
            if step.retained
            else f"Free what nothing points to any more: {_spoken(step.freed)}."
        )
    idle = "No row is full, so nothing" if scene.method == "remove_full_rows" else "Nothing"
    return told or {Phase.UNCHANGED: f"{idle} is allocated, copied or freed."}


def _copying(step: Step) -> str:
    cells = counted(step.cells_copied, "cell")
    if step._scene.method in (COPY, ASSIGN):
        return f"Copy the other board's heights and its {cells}, so that the two share nothing."
    if not step.cells_copied:
        return f"Copy {step.entries_copied:,} pointers and heights; no column is copied."
    if step._scene.removed_rows:
        return f"Copy the {cells} left, skipping the removed rows and any air left on top."
    return f"Copy the old {cells} across, air included."


def _repointing(step: Step, outer: bool) -> str:
    width = len(step._scene.after.columns)
    if not width:
        return "Let go of data and heights, and with them every column."
    if outer:
        return f"Point the board at its new data and heights, and set the width to {width:,}."
    if not step.allocated:
        return "Set each emptied column's slot to null and its height to 0."
    emptied = ", or to null," if len(step.freed) > len(step.allocated) else ""
    return f"Point each changed slot of data to its new array{emptied} and store its height."
