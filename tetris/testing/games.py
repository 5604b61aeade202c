"""A Hypothesis strategy of legal calls."""

from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from tetris import arguments
from tetris.board import Tetris
from tetris.errors import wrong_type
from tetris.pieces import ROTATIONS
from tetris.script.calls import (
    QUERIES,
    WIDTH_CHANGES,
    Call,
    Method,
)
from tetris.script.legal import Repertoire

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class LegalGame(NamedTuple):
    """A width to start with, and calls that are all legal on that board."""

    width: int
    calls: list[tuple[str, tuple[Any, ...]]]  # each a method's name and its arguments


def legal_games(
    *, pieces: str = "IOTZSLJ", max_width: int = 8, max_calls: int = 24, width_changes: bool = True
) -> "SearchStrategy[LegalGame]":
    """Games of the course's methods that shrink to few calls. `max_width` is for the start."""
    from hypothesis import strategies as st

    if not isinstance(pieces, str) or not pieces:
        raise wrong_type("pieces", "a string of pieces' letters", pieces)
    shapes = {each.upper(): arguments.rotations(Tetris.SHAPES, each) for each in pieces}
    others = [Method.REMOVE_FULL_ROWS] * 6 + list(QUERIES)
    if width_changes:
        others += WIDTH_CHANGES
    repertoire = Repertoire({Method.NEW, Method.ADD_PIECE, *others}, shapes)

    def legal(width: int, calls: list[Call]) -> LegalGame:
        game = repertoire.legal([Call(Method.NEW, (width,)), *calls])
        return LegalGame(width, [(str(call.method), call.args) for call in game[1:]])

    widths = st.integers(1, arguments.width(max_width))
    columns = st.integers(0, max_width - 1)
    drops = [Call(Method.ADD_PIECE, each) for each in product(shapes, ROTATIONS)]
    half_drops = drops * len(others) + [Call(method) for method in others] * len(drops)
    # A call takes only two choices, as Hypothesis seldom deletes a longer run when it shrinks.
    calls = st.builds(_in_column, st.sampled_from(half_drops), columns)
    # Hypothesis favours short lists, in which rows seldom fill, so three are joined.
    longest = max(0, arguments.integer(max_calls, "max_calls"))
    thirds = st.tuples(*[st.lists(calls, max_size=longest)] * 3)
    lists = thirds.map(lambda parts: [call for part in parts for call in part][:longest])
    return st.builds(legal, widths, lists)


def _in_column(call: Call, column: int) -> Call:
    if call.method is Method.ADD_PIECE:
        return call._replace(args=(*call.args, column))
    return call
