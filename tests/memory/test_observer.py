import pickle
from collections import deque
from types import SimpleNamespace

import pytest

from tetris import Tetris
from tetris.memory import Trace, audit
from tetris.memory.observer import Observer, cells, let_go, number


@pytest.mark.parametrize(
    ("column", "text"),
    [
        (["AB", ""], "\0\0"),
        (["A", None], "A\0"),
        ([65, 255, 256, -1], "A\xff\0\0"),
        (deque("AB"), "AB"),
        (["AB"], "\0"),
    ],
)
def test_cells(column, text):
    assert cells(column) == text


def test_numbers():
    assert list(map(number, [2, 2.0, 2.5, "2", None])) == [2, 2, None, None, None]
    board = SimpleNamespace(width=3, heights=[1.0, "x", 0], data=[None] * 3)
    assert Observer().snapshot(board).heights == {0: 1, 1: None}
    assert type(Observer().snapshot(board).heights[0]) is int


def test_private_names_and_a_destroyed_board():
    class Hidden:
        def __init__(self):
            self.__width, self.__heights, self.__data = 1, [1], [None]

    assert [each.kind for each in audit(Hidden())] == ["wrong-height"]
    with Tetris(1) as board:
        pass
    assert audit(board) == []
    with pytest.raises(
        TypeError, match="board must be an object with width, heights and data, not 7"
    ):
        audit(7)


def test_one_string_may_stand_for_several_columns():
    board = SimpleNamespace(width=3, heights=[1] * 3, data=["I"] * 3)
    assert audit(board) == []
    assert len(Trace(board).steps[0].allocated) == 5


def test_only_what_something_else_holds_is_kept():
    observer, kept = Observer(), [1]
    for each in (kept, [2], "text"):
        observer.array_of(each)
    del each
    assert observer.take_unseen() == {}
    dropped = observer.take_unseen()
    assert (let_go(dropped), dropped) == ({1}, {1: [1]})
    observer.array_of(other := [3])
    observer.hold(dropped)
    assert [observer.array_of(each).identity for each in (kept, other)] == [1, 4]


def test_steps_are_plain_values():
    trace = Trace(Tetris(2))
    trace.add_piece("O", 0, 0)
    assert pickle.loads(pickle.dumps(trace.steps)) == trace.steps
