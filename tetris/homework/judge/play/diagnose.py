"""Name the mistake behind a board with the wrong squares."""

from typing import TypeAlias

from tetris.files.styled import counted
from tetris.memory.model.mistake import Kind, Mistake, Spot, Variety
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

Squares: TypeAlias = dict[tuple[int, int], str]  # by column and row

_RUBBISH = {
    FROM_OUTSIDE: (Kind.OUT_OF_BOUNDS, "was read from outside an array"),
    FROM_FREED: (Kind.USE_AFTER_FREE, "was read from an array that had been freed"),
    UNWRITTEN: (Kind.UNINITIALISED, "is never written"),
    NOT_A_CELL: (Kind.UNINITIALISED, "holds a NUL or no character"),
}


def diagnose(call: Call, before: Columns, expected: Columns, actual: Columns) -> Mistake:
    """`actual` is as wide as `expected`, and differs from it."""
    wanted, found = _squares(expected), _squares(actual)
    rubbish = {place: found.pop(place) for place in list(found) if found[place] in _RUBBISH}
    misfit = _first_wrong_height(expected, actual)
    # Rubbish under a misplaced piece is a consequence. Rubbish that is all that is wrong is not.
    if rubbish and found.items() <= wanted.items() and misfit is None:
        (x, y), cell = min(rubbish.items())
        kind, what = _RUBBISH[cell]
        if kind is Kind.UNINITIALISED:
            letter = wanted.get((x, y))
            what += f"; it should hold {letter!r}" if letter else "; air must be set to a space"
        return Mistake(kind, f"the cell in column {x}, row {y} {what}", _cell(x, y))
    if found == wanted and misfit is not None:
        height, top = len(actual[misfit]), len(expected[misfit])
        detail = f"column {misfit} has height {height}, but its squares end at {top}"
        return Mistake(Kind.AIR_ON_TOP, detail, Spot(Label(Field.HEIGHTS, misfit)))

    if call.method == Method.ADD_PIECE:
        mistake = _misplaced_piece(call.args[1], _squares(before), wanted, found)
    elif call.method == Method.REMOVE_FULL_ROWS:
        mistake = Mistake(Kind.WRONG_ROWS, _rows_to_go(before))
    else:
        mistake = Mistake(Kind.WRONG_SQUARES, "the board has the wrong squares")
    if actual == before:
        return mistake._replace(variety=Variety.NOTHING_DONE)
    return mistake._replace(spot=_clearest_spot(wanted, found, misfit))


def _squares(columns: Columns) -> Squares:
    return {
        (x, y): cell
        for x, cells in enumerate(columns)
        for y, cell in enumerate(cells)
        if cell != AIR
    }


def _first_wrong_height(expected: Columns, actual: Columns) -> int | None:
    return next((x for x, cells in enumerate(actual) if len(cells) != len(expected[x])), None)


def _cell(column: int, row: int) -> Spot:
    return Spot(Label(Field.DATA, column), row)


def _clearest_spot(wanted: Squares, found: Squares, misfit: int | None) -> Spot:
    """A square that should not be there, or else a wrong height, or else a missing square."""
    if strays := found.items() - wanted.items():
        place, _ = min(strays)
        return _cell(*place)
    if misfit is not None:
        return Spot(Label(Field.HEIGHTS, misfit))
    return _cell(*min(wanted.keys() - found.keys()))


def _rows_to_go(before: Columns) -> str:
    if not (full := full_rows(before)):
        return "no row is full, so nothing should change"
    rows = ", ".join(map(str, full)) if len(full) <= 8 else f"{full[0]}, {full[1]}, … {full[-1]}"
    return f"exactly {'rows' if len(full) > 1 else 'row'} {rows} should go, and the rest move down"


def _misplaced_piece(rotation: int, old: Squares, wanted: Squares, found: Squares) -> Mistake:
    if found == old:
        return Mistake(Kind.WRONG_SHAPE, "no square is added")
    piece = {place: cell for place, cell in wanted.items() if place not in old}
    changed = {place: cell for place, cell in found.items() if old.get(place) != cell}
    letter = next(iter(piece.values()))
    written = next(iter(changed.values()), letter)
    rise = _rise(dict.fromkeys(piece, written), old, found)
    if rise == 0:
        detail = f"its squares are written as {written!r}, not {letter!r}"
        return Mistake(Kind.WRONG_SHAPE, detail, variety=Variety.WRONG_LETTER)
    if rise is not None and rise < 0 and found.items() <= wanted.items():
        # It may have landed on its own letter, or at the right height with its top cut off.
        missing = counted(len(wanted) - len(found), "square")
        return Mistake(Kind.WRONG_SQUARES, f"the board lacks {missing} of the piece")
    if rise is not None:
        return _wrong_landing(piece, rise, old)
    if not old and (turn := _turn(piece, found)):
        detail = f"the piece has the shape that it should have at {(rotation + turn) % 360}"
        return Mistake(Kind.WRONG_SHAPE, detail, variety=Variety.TURNED)
    if not old:
        return Mistake(Kind.WRONG_SHAPE, "the piece is wrong even on an empty board")
    if piece.items() <= found.items():
        x, y = min(place for place, _ in found.items() ^ wanted.items())
        detail = f"the piece is in its place, but column {x}, row {y} changes too"
        return Mistake(Kind.WRONG_SQUARES, detail)
    if hit := changed.keys() & old.keys():
        # An array that is made for so low a piece also cuts off the squares above it.
        if (rise := _rise(piece, old, found, loses_squares=True)) and rise < 0:
            return _wrong_landing(piece, rise, old)
        x, y = min(hit)
        return Mistake(Kind.OVERWRITES_SQUARE, f"it overwrites column {x}, row {y}")
    return Mistake(Kind.WRONG_SQUARES, "the piece breaks apart, or older squares are lost")


def _turn(piece: Squares, found: Squares) -> int:
    """By how many degrees, clockwise, the piece is turned. 0 if it is no turn of it."""
    squares, left = list(piece), min(x for x, _ in piece)
    for degrees in (90, 180, 270):
        squares = [(y, -x) for x, y in squares]
        least_x, least_y = map(min, zip(*squares, strict=True))
        if {(x - least_x + left, y - least_y) for x, y in squares} == found.keys():
            return degrees if found.keys() != piece.keys() else 0
    return 0


def _rise(piece: Squares, old: Squares, found: Squares, loses_squares: bool = False) -> int | None:
    """How many rows above its right place the piece lies, if nothing else is wrong."""
    lowest, highest = min(y for _, y in piece), max(y for _, y in (*piece, *old, *found))
    for rise in sorted(range(-lowest, highest + 1), key=abs):
        moved = {(x, y + rise): cell for (x, y), cell in piece.items()}
        whole = old | moved
        rest_fits = found.items() <= whole.items() if loses_squares else found == whole
        if moved.items() <= found.items() and rest_fits:
            return rise
    return None


def _wrong_landing(piece: Squares, rise: int, old: Squares) -> Mistake:
    kind, way = (Kind.LANDS_TOO_HIGH, "high") if rise > 0 else (Kind.LANDS_TOO_LOW, "low")
    distance = f"it stops {counted(abs(rise), 'row')} too {way}"
    if hit := {(x, y + rise) for x, y in piece} & old.keys():
        x, y = min(hit)
        kind, distance = Kind.OVERWRITES_SQUARE, f"{distance}, on column {x}, row {y}"
    return Mistake(kind, distance, variety=Variety.WRONG_ROW)
