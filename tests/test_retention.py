"""Memory accounting with tracemalloc. The cycle collector is off, so it can hide nothing."""

import gc
import random
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

import pytest

import tetris
from tests.cases import play
from tests.test_against_model import assert_exact_capacity
from tetris import Tetris
from tetris.board import AIR
from tetris.testing import assert_nothing_retained

# Python keeps a few freed tuples and lists for reuse. Any one column below is larger.
NOISE = 1024
OUR_FOLDERS = (str(Path(tetris.__file__).parent), str(Path(__file__).parent))
HEIGHT = 20_000
CELL = AIR.itemsize  # 4 bytes, or 2 on Windows before Python 3.13


class Leaky(Tetris):
    """Keeps every column that it ever had."""

    hoard = []  # noqa: RUF012

    def add_piece(self, *args):
        super().add_piece(*args)
        self.hoard.extend(self.data)


class Roomy(Tetris):
    """Has the right contents, in arrays with room to spare."""

    def add_piece(self, *args):
        super().add_piece(*args)
        for column in filter(None, self.data):
            column.append("X")
            column.pop()


def held_by_our_lines():
    """Not the total, since pytest-xdist's own thread takes over 1 kB when a message reaches it."""
    files = tracemalloc.take_snapshot().statistics("filename")
    return sum(each.size for each in files if each.traceback[0].filename.startswith(OUR_FOLDERS))


@contextmanager
def accounting():
    """Yields a function that gives the bytes allocated since, and still held."""
    gc.disable()
    tracemalloc.start()
    try:
        yield held_by_our_lines
    finally:
        tracemalloc.stop()
        gc.enable()
        Leaky.hoard.clear()


def tall_board(kind):
    """Two columns of air, under two full rows."""
    board = kind(2)
    board.place([(0, HEIGHT - 3)], "X")
    board.add_piece("O", 0, 0)
    return board


# The calls, and how many cells they leave.
RELEASES = [
    ("destroy", 0),
    ("clear", 0),
    ("F", HEIGHT - 2),
    ("remove_left_column", HEIGHT),
    ("remove_right_column", HEIGHT),
    ("del", 0),
]


def bytes_retained(kind, calls, cells_left):
    with accounting() as held:
        board = tall_board(kind)
        assert held() >= 2 * HEIGHT * CELL
        if calls == "del":
            del board
        else:
            play(board, calls)
        return held() - cells_left * CELL


@pytest.mark.parametrize(("calls", "cells_left"), RELEASES)
def test_nothing_is_retained(calls, cells_left):
    assert 0 <= bytes_retained(Tetris, calls, cells_left) < NOISE
    assert bytes_retained(Leaky, calls, cells_left) >= HEIGHT


@pytest.mark.parametrize(
    "ending", ["destroy", pytest.param("clear destroy", marks=pytest.mark.slow)]
)
def test_a_small_game_leaves_no_array(ending):
    with assert_nothing_retained():
        board = Tetris(4)
        play(board, f"O,0,1 I,0,3 I,90,0 F add_left_column remove_right_column {ending}")
    with pytest.raises(AssertionError, match="is retained"), assert_nothing_retained():
        play(Leaky(4), f"O,0,1 {ending}")
    Leaky.hoard.clear()


def test_destroy_frees_the_outer_arrays_too():
    with accounting() as held:
        board = Tetris(10_000)
        board.clear()
        assert held() >= 10_000 * 16
        board.destroy()
        assert held() < NOISE


def drift(kind):
    rng, board = random.Random(1), kind(4)
    rounds = [
        "O,0,0 O,0,2 F",
        "I,90,0 F",
        "add_left_column I,0,0 remove_left_column",
        "T,0,0 clear",
    ]
    with accounting() as held:
        marks = []
        for _ in range(2):  # the first half lets Python's own caches fill
            for _ in range(3000):
                play(board, rng.choice(rounds))
            marks.append(held())
    return marks[1] - marks[0]


def test_a_long_game_does_not_drift():
    assert drift(Tetris) < NOISE
    assert drift(Leaky) > 100 * NOISE


def bytes_per_cell(kind):
    with accounting() as held:
        board, marks = kind(10), []
        for pieces in (1000, 25_000):  # the first ones pay for the headers and Python's caches
            for n in range(pieces):
                board.add_piece("O", 0, 2 * (n % 5))
            marks.append(held())
        return (marks[1] - marks[0]) / 100_000


def test_a_tall_board_costs_only_its_cells():
    assert bytes_per_cell(Tetris) == pytest.approx(CELL, abs=0.02)
    assert bytes_per_cell(Roomy) > 1.05 * CELL


def towers():
    """Tall columns, with full rows at the foot, in a run and at the top."""
    board = Tetris(4)
    play(board, "I,90,0 " * 2 + "I,0,0 " * 10_000 + "I,90,0 " * 30 + "I,0,1 I,90,0 O,0,0")
    return board


OPERATIONS = {
    "add_piece": lambda board: board.add_piece("I", 0, 0),
    "add_piece over air": lambda board: (board.add_right_column(), board.add_piece("O", 0, 3)),
    "place": lambda board: board.place([(1, 900)], "X"),
    "remove_full_rows": Tetris.remove_full_rows,
    "remove_row": lambda board: board.remove_row(7),
    "copy": Tetris.copy,
}


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
def test_an_operation_takes_little_more_than_its_new_arrays(operation):
    board = towers()
    with accounting():
        result = operation(board)
        held, peak = tracemalloc.get_traced_memory()  # the old arrays are older than the count
    assert held > 40_000, result
    assert peak < 1.05 * held


@pytest.mark.parametrize("operation", [Tetris.remove_full_rows, OPERATIONS["remove_row"]])
def test_deleting_rows_allocates_a_column_once(operation):
    board = Tetris(2)
    play(board, "O,0,0 " * 15 + "I,0,0 " * 10_000)
    with accounting():
        operation(board)
        peak = tracemalloc.get_traced_memory()[1]
    assert CELL < peak / sum(board.heights) < 1.05 * CELL


def test_mixed_games_leave_nothing_in_the_free_lists():
    rng = random.Random(2)
    words = ["F", "F", "O,0,0", "O,0,2", "I,90,0", "I,0,3", "T,0,1", "add_left_column"]
    games = [(rng.randint(4, 12), rng.choices(words, k=40)) for _ in range(200)]
    games = [(width, " ".join(calls) + " remove_left_column F") for width, calls in games]

    def retained(kind):
        gc.collect()  # empties them
        with accounting() as held:
            for width, calls in games:
                with kind(width) as board:
                    play(board, calls)
                    board.copy().remove_row(0)
            return held()

    # A few objects always wait there: 1,060 bytes on Python 3.15. 80 freed lists would be 4,480.
    assert retained(Tetris) < 2 * NOISE < retained(Leaky)


def test_the_capacity_check_sees_spare_room():
    assert_exact_capacity(tall_board(Tetris))
    with pytest.raises(AssertionError):
        assert_exact_capacity(tall_board(Roomy))
