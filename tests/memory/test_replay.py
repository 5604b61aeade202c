"""`Trace.to_script` replays the trace, or says why no script can."""

import json

import pytest
from hypothesis import given

from tests.cases import printed
from tests.model import Model
from tetris import FormatError, Tetris, with_pieces
from tetris.memory import Trace
from tetris.script import run
from tetris.script.calls import QUERIES
from tetris.testing import legal_games


@given(legal_games())
def test_the_script_leaves_the_same_board(game):
    trace, model = Trace(Tetris(game.width)), Model(game.width)
    for method, args in game.calls:
        getattr(trace, method)(*args)
        if method not in QUERIES:
            getattr(model, method)(*args)
    assert run(trace.to_script()) == model.printed()


def test_the_script_has_the_same_steps(tetris):
    numpy = pytest.importorskip("numpy")
    trace = Trace(Tetris(numpy.int64(2)))
    trace.add_piece(numpy.str_("o"), column=numpy.int8(0), rotation=-90)
    trace.get_width()
    trace.remove_full_rows()
    trace.clear()
    trace.destroy()
    script = trace.to_script()
    assert script == (
        "t = Tetris(2)\nt.add_piece('O', 270, 0)\nt.remove_full_rows()\nt.clear()\nt.destroy()\n"
    )
    replayed = json.loads(tetris("trace", "s", "--format", "json", s=script).out)["steps"]
    recorded = json.loads(trace.to_json())["steps"]
    for field in ("allocated", "freed", "cells_copied"):
        assert [step[field] for step in replayed] == [step[field] for step in recorded]


def test_a_class_may_name_its_parameters_as_it_likes():
    class Mine(Tetris):
        def add_piece(self, letter, degrees=0, position=0):
            super().add_piece(letter, degrees, position)

    trace = Trace(Mine(4))
    trace.add_piece("T", position=1)
    assert run(trace.to_script()) == printed(4, "T,0,1")


def test_other_ways_to_declare_add_piece():
    class Swapped(Tetris):
        def add_piece(self, piece, column, rotation, verbose=False):
            super().add_piece(piece, rotation, column)

    class Passing(Tetris):
        def add_piece(self, *args, **named):
            super().add_piece(*args, **named)

    for board_class in (Swapped, Passing):
        trace = Trace(board_class(4))
        trace.add_piece("T", column=1, rotation=90)
        assert trace.to_script() == "t = Tetris(4)\nt.add_piece('T', 90, 1)\n"


class Careless:
    def __init__(self):
        self.width, self.heights, self.data = 2, [0, 0], [None, None]

    def add_piece(self, piece, rotation, column):
        for c in (column, column + 1):
            self.data[c], self.heights[c] = [piece] * 2, 2

    def top(self):
        return max(self.heights)


def test_the_script_says_where_a_class_differs_and_what_is_left_out(golden):
    trace = Trace(Careless())
    trace.top()
    for _ in range(3):
        trace.add_piece("O", 0, 0)
    left_out, first, second, third = trace.to_script().splitlines()[1:]
    assert first == second.partition("  # ")[0] == third == "t.add_piece('O', 0, 0)"
    golden(left_out, "#", "'top'")
    golden(second, "#", "differs")
    assert run(trace.to_script()) == printed(2, "O,0,0 " * 3)


def test_a_call_that_the_library_refuses_or_that_failed_halfway_is_not_hidden():
    trace = Trace(Careless())
    trace.add_piece("O", 0, -1)
    with pytest.raises(FormatError, match=r"step 1: .* its column must be 0, not -1"):
        trace.to_script()
    trace = Trace(Careless())
    with pytest.raises(IndexError):
        trace.add_piece("O", 0, 1)
    with pytest.raises(FormatError, match=r"after step 0 .* raised an error"):
        trace.to_script()


def test_pieces_of_ones_own_are_named(golden):
    class Cups(Tetris):
        SHAPES = with_pieces(U="#.#\n###", O="#")

    trace = Trace(Cups(3))
    for piece in "UOT":
        trace.add_piece(piece, 0, 0)
    golden(trace.to_script().splitlines()[0], "#", "--assignment", "O", "U")


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda trace: trace.place([(0, 0)], "#"), "step 1: .* and not place"),
        (
            lambda trace: (trace.add_piece("O", 0, 0), trace.remove_row(0)),
            "step 2: .* and not remove_row",
        ),
        (lambda trace: trace.board.add_piece("I", 0, 0), "after step 0 .* not made through"),
        (lambda trace: trace.board.add_left_column(), "after step 0 .* not made through"),
    ],
)
def test_what_no_script_can_replay_is_refused(act, cause):
    trace = Trace(Tetris(2))
    act(trace)
    trace.add_piece("O", 0, 0)
    with pytest.raises(FormatError, match=cause):
        trace.to_script()


def test_a_trace_that_starts_with_squares_is_refused():
    with pytest.raises(FormatError, match="starts with an empty board"):
        Trace(Tetris.from_text("O\n-\n1")).to_script()
