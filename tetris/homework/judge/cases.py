"""What each call should do, and which of the scored cases it is an instance of."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from tetris.board import Tetris
from tetris.homework.assignment import Area
from tetris.memory.model.snapshot import AIR, Columns, full_rows
from tetris.script.boards import Boards
from tetris.script.calls import QUERIES, READ_ONLY, WIDTH_CHANGES, Call, Method
from tetris.script.legal import Game

Orientation: TypeAlias = tuple[str, int]  # a piece and a rotation
_LARGE = 100  # rows or columns
AREA_OF_METHOD = {
    **dict.fromkeys((Method.NEW, *QUERIES, Method.PRINT), Area.BASICS),
    Method.ADD_PIECE: Area.ADD_PIECE,
    Method.REMOVE_FULL_ROWS: Area.ROWS,
    **dict.fromkeys(WIDTH_CHANGES, Area.WIDTHS),
    **dict.fromkeys((Method.CLEAR, Method.DESTROY, Method.COPY, Method.ASSIGN), Area.LIFETIME),
}


class Situation(StrEnum):
    """What tells two cases of one method apart."""

    ANY = ""
    EMPTY_BOARD = "on an empty board"
    AMONG_SQUARES = "among other squares"
    NO_FULL_ROW = "no full row"
    WITH_AIR = "with air"
    WITHOUT_AIR = "without air"
    WITH_SQUARES = "with squares"
    TO_ITSELF = "to itself"
    MIXED = "in several of these ways at once, or on a large board"
    AIR_LEFT_ON_TOP = "with air left on top"
    ROWS_APART = "of rows that lie apart"
    ADJACENT_ROWS = "of adjacent rows"
    ONE_ROW = "of one row"
    THE_COUNT = "the number that it returns"


class Case(NamedTuple):
    """A method in one kind of situation."""

    method: Method
    situation: Situation = Situation.ANY
    orientation: Orientation | None = None
    idle: bool = False  # doing nothing is right

    @property
    def area(self) -> Area:
        return AREA_OF_METHOD[self.method]


# Every call of the method belongs to this case, besides its own.
THE_COUNT = Case(Method.REMOVE_FULL_ROWS, Situation.THE_COUNT)


class Expected(NamedTuple):
    """What a call should do."""

    call: Call
    before: Columns  # of the call's board
    after: Mapping[str, Columns]  # of every live board
    result: int | str | None
    case: Case


class Reference:
    """Our own boards, which say what each call should do."""

    def __init__(self, board_class: type[Tetris] = Tetris) -> None:
        self.boards = Boards(board_class)
        self._contents: Mapping[str, Columns] = {}

    def expect(self, call: Call) -> Expected:
        boards, after, name = self.boards, self._contents, call.board
        before = after.get(name, ())
        result = f"{boards[name]}\n" if call.method == Method.PRINT else boards.perform(call)
        if call.method == Method.DESTROY:
            after = {other: columns for other, columns in after.items() if other != name}
        elif call.method not in READ_ONLY:
            after = {**after, name: boards.columns(name)}
        self._contents = after
        return Expected(call, before, after, result, _case(call, before, after.get(name, ())))


def expectations(game: Game, board_class: type[Tetris] = Tetris) -> Iterator[Expected]:
    return map(Reference(board_class).expect, game)


def _case(call: Call, before: Columns, after: Columns) -> Case:
    method = Method(call.method)
    if method == Method.ADD_PIECE:
        piece, rotation, _ = call.args
        where = Situation.AMONG_SQUARES if any(before) else Situation.EMPTY_BOARD
        return Case(method, where, (piece, rotation % 360))
    if method == Method.REMOVE_FULL_ROWS:
        if after == before:
            return Case(method, Situation.NO_FULL_ROW, idle=True)
        return Case(method, _clearing(before, after))
    if method == Method.COUNT_SQUARES:
        return Case(method, Situation.WITH_AIR if AIR in "".join(before) else Situation.WITHOUT_AIR)
    if method in WIDTH_CHANGES:
        return Case(method, Situation.WITH_SQUARES if any(before) else Situation.EMPTY_BOARD)
    if call.is_self_assignment:
        return Case(method, Situation.TO_ITSELF, idle=True)
    return Case(method)


def _clearing(before: Columns, after: Columns) -> Situation:
    """Calls with several traits share one case, so that a slip with one trait spares the others."""
    rows, pairs = full_rows(before), zip(before, after, strict=True)
    traits = {
        Situation.AIR_LEFT_ON_TOP: any(len(a) - len(b) > len(rows) for a, b in pairs),
        Situation.ROWS_APART: rows[-1] - rows[0] >= len(rows),
        Situation.ADJACENT_ROWS: any(upper - lower == 1 for lower, upper in pairwise(rows)),
    }
    first, *more = [each for each in traits if traits[each]] or [Situation.ONE_ROW]
    return Situation.MIXED if more or max(len(before), *map(len, before)) >= _LARGE else first
