import io
import pickle

import numpy as np
import pytest

from tests.cases import columns_of, play
from tetris import DestroyedError, FormatError, Tetris, TetrisError, WidthError

REFUSALS = [
    ("add_piece", ("X", 0, 0), ValueError, "I, O, T, Z, S, L, J, not 'X'"),
    ("add_piece", ("0", 0, 0), ValueError, "digit zero; did you mean the letter 'O'"),
    ("add_piece", ("", 0, 0), ValueError, "not ''"),
    ("add_piece", ("ı", 0, 0), ValueError, "not 'ı'"),
    ("add_piece", (b"O", 0, 0), TypeError, "not b'O' (bytes)"),
    ("add_piece", (["O"], 0, 0), TypeError, "not ['O'] (list)"),
    ("add_piece", ("O", 45, 0), ValueError, "multiple of 90 (0, 90, 180, 270), not 45"),
    ("add_piece", ("O", 3, 0), ValueError, "in degrees, not quarter turns; did you mean 270?"),
    ("add_piece", ("O", 90.0, 0), TypeError, "rotation must be an integer, not 90.0"),
    ("add_piece", ("O", False, 0), TypeError, "not False (bool)"),
    ("add_piece", ("O", 0, "1"), TypeError, "column must be an integer, not '1'"),
    ("add_piece", ("O", 0, -1), ValueError, "must be 0 to 1, not -1"),
    ("add_piece", ("O", 0, 2), ValueError, "2 wide, so on a board of width 3 its column"),
    ("add_piece", ("T", 0, 1), ValueError, "must be 0, not 1"),
    ("add_piece", ("O", 0, 10**5000), ValueError, "not a number of over 38 digits"),
    ("add_piece", ("I", 90, 0), ValueError, "fits in no column of a board of width 3"),
    ("cell", (3, 0), ValueError, "0 to 2, not 3"),
    ("cell", (0, -1), ValueError, "0 (the floor) or more, not -1"),
    ("remove_row", (-1,), ValueError, "not -1"),
    ("remove_row", (None,), TypeError, "not None"),
    ("place", ([(1, 0), (0, 0)], "X"), ValueError, "column 0, row 0 must be empty, but holds 'L'"),
    ("place", ([(1, 0), (1, 0)], "X"), ValueError, "given twice"),
    ("place", ([(1, 0), (3, 0)], "X"), ValueError, "0 to 2, not 3"),
    ("place", ([(1, 0), (2, 10**20)], "X"), ValueError, "may add 10,000,000 cells"),
    ("place", ((1, 0), "X"), TypeError, "a (column, row) pair, not 1"),
    ("place", (None, "X"), TypeError, "(column, row) pairs, not None"),
    ("place", ([(1, 0)], " "), ValueError, "visible ASCII character, not ' '"),
    ("place", ([(1, 0)], "é"), ValueError, "not 'é'"),
    ("place", ([(1, 0)], 7), TypeError, "not 7"),
    ("print", ("out.txt",), TypeError, "open for writing text, not 'out.txt'"),
    ("print", (io.BytesIO(),), TypeError, "(BytesIO)"),
    ("from_text", (b"-\n0",), TypeError, "a string, not b'-"),
]


@pytest.mark.parametrize(("method", "args", "kind", "words"), REFUSALS)
def test_a_refusal_names_its_cause_and_changes_nothing(method, args, kind, words):
    board = Tetris(3)
    play(board, "L,90,0")
    arrays = [board.heights, board.data, *board.data]
    with pytest.raises(kind) as refusal:
        getattr(board, method)(*args)
    assert isinstance(refusal.value, TetrisError)
    assert words in str(refusal.value)
    assert (board.width, list(board.heights), columns_of(board)) == (3, [2, 2, 2], "LL .L .L")
    assert list(map(id, arrays)) == list(map(id, [board.heights, board.data, *board.data]))


@pytest.mark.parametrize(
    ("width", "kind"),
    [(0, ValueError), (1_000_001, ValueError), (10**30, ValueError), (6.0, TypeError)],
)
def test_bad_width(width, kind):
    with pytest.raises(kind, match="width must be") as refusal:
        Tetris(width)
    assert isinstance(refusal.value, TetrisError)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(("verb", "width"), [("add", 1_000_000), ("remove", 1)])
def test_width_stays_within_its_limits(verb, width, side):
    board = Tetris(width)
    with pytest.raises(WidthError):
        play(board, f"{verb}_{side}_column")
    assert board.width == len(board.data) == len(board.heights) == width


@pytest.mark.parametrize(
    "args",
    [("l", 270, 1), ("L", -90, 1), ("L", 630, 1), (np.str_("L"), np.int16(270), np.uint8(1))],
)
def test_other_spellings_are_accepted(args):
    board = Tetris(np.int64(4))
    board.add_piece(*args)
    assert columns_of(board) == "- L L LL"
    assert type(board.width) is int


ARGUMENTS = {
    "add_piece": ("O", 0, 0),
    "cell": (0, 0),
    "place": ([], "X"),
    "remove_row": (0,),
    "moves": ("O",),
    "landing_row": ("O", 0, 0),
}
COURSE_METHODS = [
    name for name in vars(Tetris) if name[0].islower() and name not in Tetris.__slots__
]


@pytest.mark.parametrize(
    "method", sorted(set(COURSE_METHODS) - {"destroy", "from_text", "piece_squares"})
)
def test_every_method_refuses_a_destroyed_board(method):
    board = Tetris(4)
    board.destroy()
    with pytest.raises(DestroyedError):
        getattr(board, method)(*ARGUMENTS.get(method, ()))


def test_only_destroy_and_repr_still_work():
    board = Tetris(4)
    board.destroy()
    board.destroy()
    assert repr(board) == "<Tetris destroyed>"
    for use in (str, pickle.dumps, Tetris.__enter__, Tetris(4).__eq__):
        with pytest.raises(DestroyedError):
            use(board)


@pytest.mark.parametrize(
    ("state", "words"),
    [({"version": 2}, "upgrade"), ({"version": 1, "columns": ["O "]}, "not the state")],
)
def test_an_unreadable_pickle_is_refused(state, words):
    with pytest.raises(FormatError, match=words):
        Tetris(1).__setstate__(state)
