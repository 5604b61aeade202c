"""What each call should do, and which of the scored cases it is an instance of."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from tetris.board import Tetris
from tetris.homework.assignment import Area
from tetris.homework.judge.games import Game
from tetris.memory.model.snapshot import AIR, Columns, full_rows
from tetris.script.calls import ASSIGN, COPY, NEW, QUERIES, WIDTH_CHANGES, Boards, Call

Orientation: TypeAlias = tuple[str, int]  # a piece and a rotation
_LARGE = 100  # rows or columns


AREA_OF_METHOD = {
    **dict.fromkeys((NEW, *QUERIES, "print"), Area.BASICS),
    "add_piece": Area.ADD_PIECE,
    "remove_full_rows": Area.ROWS,
    **dict.fromkeys(WIDTH_CHANGES, Area.WIDTHS),
    **dict.fromkeys(("clear", "destroy", COPY, ASSIGN), Area.LIFETIME),
}


class Situation(StrEnum):
    ANY = ""
    EMPTY_BOARD = "on an empty board"
    AMONG_SQUARES = "among other squares"
    NO_FULL_ROW = "no full row"
    WITH_AIR = "with air"
    WITHOUT_AIR = "without air"
    WITH_SQUARES = "with squares"
    TO_ITSELF = "to itself"
    LARGE_BOARD = "on a large board"
    AIR_LEFT_ON_TOP = "with air left on top"
    ROWS_APART = "of rows that lie apart"
    ADJACENT_ROWS = "of adjacent rows"
    ONE_ROW = "of one row"


class Case(NamedTuple):
    """A method in one kind of situation."""

    method: str
    situation: Situation = Situation.ANY
    orientation: Orientation | None = None
    idle: bool = False  # doing nothing is right

    @property
    def area(self) -> Area:
        return AREA_OF_METHOD[self.method]


class Expected(NamedTuple):
    call: Call
    before: Columns  # of the call's board
    after: Mapping[str, Columns]  # of every live board
    result: int | str | None
    case: Case


class Model:
    """Our own boards, which say what each call should do."""

    def __init__(self, board_class: type[Tetris] = Tetris) -> None:
        self.boards = Boards(board_class)
        self._contents: Mapping[str, Columns] = {}

    def expect(self, call: Call) -> Expected:
        boards, after, name = self.boards, self._contents, call.board
        before = after.get(name, ())
        result = f"{boards[name]}\n" if call.method == "print" else boards.perform(call)
        if call.method == "destroy":
            after = {other: columns for other, columns in after.items() if other != name}
        elif call.method not in (*QUERIES, "print"):
            after = {**after, name: boards.columns(name)}
        self._contents = after
        return Expected(call, before, after, result, _case(call, before, after.get(name, ())))


def expectations(game: Game, board_class: type[Tetris] = Tetris) -> Iterator[Expected]:
    return map(Model(board_class).expect, game)


def _case(call: Call, before: Columns, after: Columns) -> Case:
    method = call.method
    if method == "add_piece":
        piece, rotation, _ = call.args
        where = Situation.AMONG_SQUARES if any(before) else Situation.EMPTY_BOARD
        return Case(method, where, (piece, rotation % 360))
    if method == "remove_full_rows":
        if after == before:
            return Case(method, Situation.NO_FULL_ROW, idle=True)
        return Case(method, _clearing(before, after))
    if method == "count_squares":
        return Case(method, Situation.WITH_AIR if AIR in "".join(before) else Situation.WITHOUT_AIR)
    if method in WIDTH_CHANGES:
        return Case(method, Situation.WITH_SQUARES if any(before) else Situation.EMPTY_BOARD)
    if method == ASSIGN and call.original == call.board:
        return Case(method, Situation.TO_ITSELF, idle=True)
    return Case(method)


def _clearing(before: Columns, after: Columns) -> Situation:
    rows = full_rows(before)
    if max(len(before), *map(len, before)) >= _LARGE:
        return Situation.LARGE_BOARD
    if any(len(old) - len(new) > len(rows) for old, new in zip(before, after, strict=True)):
        return Situation.AIR_LEFT_ON_TOP
    if rows[-1] - rows[0] >= len(rows):
        return Situation.ROWS_APART
    return Situation.ADJACENT_ROWS if rows[1:] else Situation.ONE_ROW
