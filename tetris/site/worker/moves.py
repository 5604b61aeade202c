"""The board to play on: where a piece would land, and the statements that the buttons write."""

from collections.abc import Collection, Iterator
from itertools import chain, count
from typing import NamedTuple

from tetris.board import Tetris
from tetris.errors import TetrisError
from tetris.memory.diagram import board_view
from tetris.memory.diagram.diagram_svg import Drawing
from tetris.memory.diagram.svg import LETTER, element, rect
from tetris.memory.model.change import Change
from tetris.pieces import MAX_SIDE
from tetris.script.calls import COURSE_METHODS, QUERIES, Call, Method, Spelling

_ROOM = 270  # pixels, each way. A board that cannot shrink to it scrolls.
_LEAST_ROWS = 9


class Landing(NamedTuple):
    """What a click on one column would do."""

    statement: str
    squares: list[tuple[int, int]]


class Button(NamedTuple):
    """One of the calls other than `add_piece`."""

    method: str
    statement: str
    refusal: str  # why the board would not take it


def landings(
    board: Tetris, name: str, piece: str, rotation: int, spelling: Spelling
) -> list[Landing]:
    """One for each column. Near the right wall the piece moves left. Raises if it fits nowhere."""
    squares = board.piece_squares(piece, rotation)
    last = max(0, board.width - 1 - max(x for x, _ in squares))
    found = []
    for column in range(board.width):
        left = min(column, last)
        row = board.landing_row(piece, rotation, left)
        statement = Call(Method.ADD_PIECE, (piece, rotation, left), name).statement(spelling)
        found.append(Landing(statement, [(left + x, row + y) for x, y in squares]))
    return found


def buttons(
    board: Tetris, name: str, taken: Collection[str], spelling: Spelling
) -> Iterator[Button]:
    """`taken` has the names that a copy must not get."""
    for method in COURSE_METHODS:
        if method is Method.ADD_PIECE:
            continue
        call = Call(method, (), name)
        statement = call.statement(spelling)
        if method in QUERIES and spelling is Spelling.CPP:
            statement = f"cout << {name}.{call} << endl;"
        elif method in QUERIES:
            statement = f"print({statement})"
        yield Button(method, statement, _refusal(board, method))
    names = chain("uvw", (f"t{number}" for number in count(2)))
    free = next(each for each in names if each not in taken)
    statement = Call(Method.COPY, (name,), free).statement(spelling)
    yield Button(Method.COPY, statement, _refusal(board, Method.COPY))


def _refusal(board: Tetris, method: Method) -> str:
    try:
        trial = board.copy()
        if method is not Method.PRINT:
            getattr(trial, method)()
    except TetrisError as error:
        return str(error)
    return ""


def field(board: Tetris, change: Change, piece: str, places: list[Landing]) -> Drawing:
    """The squares that `change` leaves. Over each column lies a target, with its landing."""
    tallest = board.get_max_height()
    rows, digits = max(_LEAST_ROWS, tallest + MAX_SIDE), len(str(tallest))
    across = max(15, min(40, _ROOM // board.width))
    up = max(4, min(across, 30, _ROOM // rows))
    scale = board_view.Scale(LETTER * digits + 8, across, up, 0, rows, board.width)
    above, below = up * rows, board_view.DIGIT * digits + 8
    targets = []
    for column, (statement, squares) in enumerate(places):
        parts = [rect(scale.left + across * column, -above, across, above + below, "lane")]
        for x, y in squares:
            box = scale.left + across * x + 1, -up * (y + 1) + 1, across - 2, up - 2
            parts.append(rect(*box, f"square landing t{piece}"))
        targets.append(element("g", "target", *parts, **{"data-statement": statement}))
    well = rect(scale.left, -above, across * board.width, above, "well")
    added = board_view.added_rows(change)
    drawn = board_view.draw_board(change.after, range(board.width), scale, added)
    return Drawing([well, *drawn, *targets], scale.width, above, below)
