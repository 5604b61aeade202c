"""Name the mistake behind a board with the wrong squares."""

from collections.abc import Sequence
from typing import TypeAlias

from tetris.calls import Call
from tetris.memory.fields import Snapshot
from tetris.styled import counted

Squares: TypeAlias = dict[tuple[int, int], str]

# The C++ driver fills memory with these, so a cell says where its rubbish came from.
_RUBBISH = {
    "\xfb": ("out-of-bounds", "was read from outside an array"),
    "\xdd": ("use-after-free", "was read from an array that had been freed"),
    "\xbe": ("uninitialised", "is never written; air must be set to a space"),
    "\0": ("uninitialised", "holds a NUL or no character; air must be a space"),
}


def _squares(columns: Sequence[str]) -> Squares:
    return {
        (x, y): cell
        for x, cells in enumerate(columns)
        for y, cell in enumerate(cells)
        if cell != " "
    }


def diagnose(
    call: Call, before: Sequence[str], expected: Sequence[str], actual: Sequence[str]
) -> tuple[str, str]:
    """The kind of mistake, and a sentence about it."""
    wanted, found = _squares(expected), _squares(actual)
    rubbish = {place: cell for place, cell in found.items() if cell in _RUBBISH}
    real = {place: cell for place, cell in found.items() if place not in rubbish}
    # Rubbish under a misplaced piece is a consequence. Rubbish that is the only fault is not.
    if rubbish and real.items() <= wanted.items() and _same_heights(expected, actual):
        (x, y), cell = min(rubbish.items())
        return _RUBBISH[cell][0], f"the cell in column {x}, row {y} {_RUBBISH[cell][1]}"
    if real == wanted:
        x = next(x for x, cells in enumerate(actual) if cells != expected[x])
        return "air-on-top", (
            f"column {x} has height {len(actual[x])}, but its squares end at {len(expected[x])}"
        )
    if call.method == "add_piece":
        return _misplaced_piece(_squares(before), wanted, real)
    if call.method == "remove_full_rows":
        full = Snapshot(columns=tuple(before)).full_rows()
        rows = ", ".join(map(str, full))
        return "wrong-rows", (
            f"exactly {'rows' if full[1:] else 'row'} {rows} should go, and the rest move down"
            if full
            else "no row is full, so nothing should change"
        )
    return "wrong-squares", "the board has the wrong squares"


def _same_heights(expected: Sequence[str], actual: Sequence[str]) -> bool:
    return list(map(len, expected)) == list(map(len, actual))


def _misplaced_piece(old: Squares, wanted: Squares, found: Squares) -> tuple[str, str]:
    piece = {place: cell for place, cell in wanted.items() if place not in old}
    top = max(y for _, y in (*wanted, *found))
    for rise in sorted(range(-top, top + 1), key=abs):
        moved = {(x, y + rise): cell for (x, y), cell in piece.items()}
        if found == old | moved:
            distance = f"it stops {counted(abs(rise), 'row')} too {'high' if rise > 0 else 'low'}"
            if hit := sorted(moved.keys() & old.keys()):
                return "overwrites-square", f"{distance}, on column {hit[0][0]}, row {hit[0][1]}"
            return "lands-too-high" if rise > 0 else "lands-too-low", distance
    if not old:
        return "wrong-shape", "the piece is wrong even on an empty board"
    if hit := sorted(place for place, cell in old.items() if found.get(place, cell) != cell):
        return "overwrites-square", f"it overwrites column {hit[0][0]}, row {hit[0][1]}"
    return "wrong-squares", "the piece breaks apart, or older squares are lost"
