"""Every operation against the model: contents, print, capacity, and which arrays are new."""

import pickle
import sys
from array import array
from contextlib import contextmanager

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.model import ORIENTATIONS, Model, span, squares_of
from tetris import PlacementError, Tetris, WidthError


def assert_exact_capacity(board):
    for column in filter(None, board.data):
        empty = array(column.typecode)
        assert sys.getsizeof(column) == sys.getsizeof(empty) + len(column) * empty.itemsize
    for outer in (board.heights, board.data):
        assert sys.getsizeof(outer) == sys.getsizeof([None] * board.width)


class BoardAndModel(RuleBasedStateMachine):
    @initialize(width=st.integers(1, 6))
    def start(self, width):
        self.board, self.model = Tetris(width), Model(width)

    @contextmanager
    def replacing(self, columns=(), *, outer=False, shift=0):
        """Exactly `columns` get new arrays; the rest are the very same objects."""
        board = self.board
        heights, data, old = board.heights, board.data, list(board.data)
        contents = [column and column[:] for column in old]
        yield
        assert (board.heights is not heights, board.data is not data) == (outer, outer)
        assert len(heights) == len(data) == len(old)
        assert old == contents, "an array was changed in place"
        for c, column in enumerate(board.data):
            if c in columns:
                assert column is None or not any(column is each for each in old)
            else:
                assert column is (old[c - shift] if 0 <= c - shift < len(old) else None)

    @rule(orientation=st.sampled_from(ORIENTATIONS), position=st.integers(0, 11))
    def add_piece(self, orientation, position):
        places = self.model.width - span(*orientation) + 1
        if places < 1:
            with self.replacing(), pytest.raises(PlacementError):
                self.board.add_piece(*orientation, 0)
            return
        column = position % places
        self.model.add_piece(*orientation, column)
        with self.replacing({column + x for x, _ in squares_of(*orientation)}):
            self.board.add_piece(*orientation, column)

    @rule(
        cells=st.sets(st.tuples(st.integers(0, 6), st.integers(0, 7))),
        letter=st.sampled_from("X%-1"),
    )
    def place(self, cells, letter):
        cells = {(x, y) for x, y in cells if x < self.model.width} - set(self.model.squares)
        self.model.place(cells, letter)
        with self.replacing({x for x, _ in cells}):
            self.board.place(cells, letter)

    @rule()
    def remove_full_rows(self):
        removed = self.model.remove_full_rows()
        with self.replacing(range(self.model.width) if removed else ()):
            assert self.board.remove_full_rows() == removed

    @rule(row=st.integers(0, 8))
    def remove_row(self, row):
        with self.replacing({x for x, y in self.model.squares if y >= row}):
            self.board.remove_row(row)
        self.model.remove_row(row)

    @rule(growth=st.sampled_from([1, -1]), side=st.sampled_from(["left", "right"]))
    def change_width(self, growth, side):
        method = f"{'add' if growth > 0 else 'remove'}_{side}_column"
        if self.model.width + growth == 0:
            with self.replacing(), pytest.raises(WidthError):
                getattr(self.board, method)()
            return
        getattr(self.model, method)()
        with self.replacing(outer=True, shift=growth if side == "left" else 0):
            getattr(self.board, method)()

    @rule()
    def clear(self):
        self.model.squares.clear()
        with self.replacing(range(self.model.width)):
            self.board.clear()

    @rule(how=st.sampled_from(["copy", "pickle", "text"]))
    def carry_on_with_a_copy(self, how):
        with self.board as original:
            self.board = {
                "copy": original.copy(),
                "pickle": pickle.loads(pickle.dumps(original)),
                "text": Tetris.from_text(self.model.printed()),
            }[how]
            assert self.board == original

    @invariant()
    def agrees(self):
        board, model = self.board, self.model
        assert [c and list(c) for c in board.data] == [list(c) or None for c in model.columns()]
        assert board.columns() == tuple(model.columns())
        assert board.rows() == tuple(reversed(model.printed().split("\n")[1 : model.height() + 1]))
        assert board.heights == [model.height(x) for x in range(model.width)]
        assert board.get_width() == model.width
        assert board.get_max_height() == model.height()
        assert board.count_squares() == len(model.squares)
        assert f"{board}\n" == model.printed()
        for x in range(model.width):
            for y in range(model.height() + 1):
                assert board.cell(x, y) == model.squares.get((x, y), " ")
        assert_exact_capacity(board)


TestBoardAndModel = BoardAndModel.TestCase
TestBoardAndModel.settings = settings(max_examples=120, stateful_step_count=30)
