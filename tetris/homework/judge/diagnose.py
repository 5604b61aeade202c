"""Name the mistake behind a board with the wrong squares."""

from typing import TypeAlias

from tetris.files.styled import counted
from tetris.homework.judge.occurrence import Spot, Symptom, Variety
from tetris.memory.model.kinds import Kind
from tetris.memory.model.snapshot import (
    AIR,
    FROM_FREED,
    FROM_OUTSIDE,
    NOT_A_CELL,
    UNWRITTEN,
    Columns,
    Field,
    Label,
    full_rows,
)
from tetris.script.calls import Call, Method

Squares: TypeAlias = dict[tuple[int, int], str]

_RUBBISH = {
    FROM_OUTSIDE: (Kind.OUT_OF_BOUNDS, "was read from outside an array"),
    FROM_FREED: (Kind.USE_AFTER_FREE, "was read from an array that had been freed"),
    UNWRITTEN: (Kind.UNINITIALISED, "is never written; air must be set to a space"),
    NOT_A_CELL: (Kind.UNINITIALISED, "holds a NUL or no character; air must be a space"),
}


def _squares(columns: Columns) -> Squares:
    return {
        (x, y): cell
        for x, cells in enumerate(columns)
        for y, cell in enumerate(cells)
        if cell != AIR
    }


def _cell(place: tuple[int, int]) -> Spot:
    return Spot(Label(Field.DATA, place[0]), place[1])


def diagnose(call: Call, before: Columns, expected: Columns, actual: Columns) -> Symptom:
    """`actual` is as wide as `expected`, and differs from it."""
    wanted, found = _squares(expected), _squares(actual)
    rubbish = {place: cell for place, cell in found.items() if cell in _RUBBISH}
    real = {place: cell for place, cell in found.items() if place not in rubbish}
    misfit = next((x for x, c in enumerate(actual) if len(c) != len(expected[x])), None)
    # Rubbish under a misplaced piece is a consequence. Rubbish that is the only fault is not.
    if rubbish and real.items() <= wanted.items() and misfit is None:
        (x, y), cell = min(rubbish.items())
        kind, what = _RUBBISH[cell]
        return Symptom(kind, f"the cell in column {x}, row {y} {what}", spot=_cell((x, y)))
    if real == wanted and misfit is not None:
        height, top = len(actual[misfit]), len(expected[misfit])
        detail = f"column {misfit} has height {height}, but its squares end at {top}"
        return Symptom(Kind.AIR_ON_TOP, detail, spot=Spot(Label(Field.HEIGHTS, misfit)))

    if call.method == Method.ADD_PIECE:
        symptom = _misplaced_piece(_squares(before), wanted, real)
    elif call.method == Method.REMOVE_FULL_ROWS:
        symptom = Symptom(Kind.WRONG_ROWS, _rows_to_go(before))
    else:
        symptom = Symptom(Kind.WRONG_SQUARES, "the board has the wrong squares")
    if actual == before:
        return symptom._replace(variety=Variety.NOTHING_DONE)
    if strays := sorted(real.items() - wanted.items()):
        return symptom._replace(spot=_cell(strays[0][0]))
    if misfit is not None:
        return symptom._replace(spot=Spot(Label(Field.HEIGHTS, misfit)))
    return symptom._replace(spot=_cell(min(wanted.keys() - real.keys())))


def _rows_to_go(before: Columns) -> str:
    if not (full := full_rows(before)):
        return "no row is full, so nothing should change"
    rows = ", ".join(map(str, full)) if len(full) <= 8 else f"{full[0]}, {full[1]}, … {full[-1]}"
    return f"exactly {'rows' if full[1:] else 'row'} {rows} should go, and the rest move down"


def _misplaced_piece(old: Squares, wanted: Squares, found: Squares) -> Symptom:
    if found == old:
        return Symptom(Kind.WRONG_SHAPE, "no square is added")
    piece = {place: cell for place, cell in wanted.items() if place not in old}
    changed = {place: cell for place, cell in found.items() if old.get(place) != cell}
    letter = next(iter(piece.values()))
    written = next(iter(changed.values()), letter)
    lowest, highest = min(y for _, y in piece), max(y for _, y in (*wanted, *found))
    for rise in sorted(range(-lowest, highest + 1), key=abs):
        moved = {(x, y + rise): written for x, y in piece}
        if all(found.get(place) == written for place in moved) and found == old | moved:
            if not rise:
                detail = f"its squares are written as {written!r}, not {letter!r}"
                return Symptom(Kind.WRONG_SHAPE, detail, variety=Variety.WRONG_LETTER)
            distance = f"it stops {counted(abs(rise), 'row')} too {'high' if rise > 0 else 'low'}"
            if hit := sorted(moved.keys() & old.keys()):
                where = f"on column {hit[0][0]}, row {hit[0][1]}"
                return Symptom(Kind.OVERWRITES_SQUARE, f"{distance}, {where}")
            return Symptom(Kind.LANDS_TOO_HIGH if rise > 0 else Kind.LANDS_TOO_LOW, distance)
    if not old:
        return Symptom(Kind.WRONG_SHAPE, "the piece is wrong even on an empty board")
    if hit := sorted(changed.keys() & old.keys()):
        return Symptom(Kind.OVERWRITES_SQUARE, f"it overwrites column {hit[0][0]}, row {hit[0][1]}")
    return Symptom(Kind.WRONG_SQUARES, "the piece breaks apart, or older squares are lost")
