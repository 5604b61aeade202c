import io
import json

import pytest

from tests.cases import MISTAKES, columns_of, play
from tests.model import ORIENTATIONS, Model, span, squares_of
from tetris import ArgumentTypeError, FormatError, PlacementError, Tetris, with_pieces


@pytest.fixture
def board():
    board = Tetris(4)
    play(board, "L,90,0")
    return board


@pytest.mark.parametrize(("piece", "rotation"), ORIENTATIONS)
def test_orientation(piece, rotation):
    board = Tetris(6)
    board.add_piece(piece, rotation, 1)
    found = {(x - 1, y) for x in range(6) for y in range(5) if board.cell(x, y) == piece}
    assert found == squares_of(piece, rotation)
    assert board.count_squares() == 4


@pytest.mark.parametrize(("width", "calls", "result", "columns"), MISTAKES.values(), ids=MISTAKES)
def test_mistakes_that_the_scenarios_miss(width, calls, result, columns):
    board = Tetris(width)
    assert play(board, calls) == result
    assert columns_of(board) == columns


def test_three_fields_and_no_other_state(board):
    assert Tetris.__slots__ == ("width", "heights", "data")
    with pytest.raises(AttributeError):
        board.score = 0


def test_the_fields_answer_as_python_values_do(board):
    assert board.heights == [2, 2, 2, 0]
    assert (board.data[1][0], board.data[1][1], board.data[3]) == (" ", "L", None)
    assert sum(column.count(" ") for column in board.data if column) == 2


def test_columns_and_rows_are_plain_values(board):
    seen = {board.columns(): "by columns", board.rows(): "by rows"}
    assert json.dumps(list(seen)) == '[["LL", " L", " L", ""], ["L   ", "LLL "]]'
    board.clear()
    assert (board.columns(), board.rows()) == (("", "", "", ""), ())


def test_both_prints_write_the_same(board, capsys):
    file = io.StringIO()
    board.print(file)
    board.print()
    print(board)
    assert file.getvalue() == "\nLLL \nL   \n----\n2220\n\n"
    assert capsys.readouterr().out == file.getvalue() * 2


def test_heights_over_99_print():
    board, model = Tetris(4), Model(4)
    for each in (board, model):
        play(each, "I,0,0 " * 26 + "I,0,1 " * 3 + "I,0,3")
    assert str(board).endswith("----\n1   \n01  \n4204\n")
    assert f"{board}\n" == model.printed()


def test_repr(board):
    assert repr(board) == "<Tetris width=4 heights=[2, 2, 2, 0] squares=4>"
    assert repr(Tetris(20)).endswith(f"heights={[0] * 20} squares=0>")
    assert repr(Tetris(21)).endswith(f"heights=[{'0, ' * 20}...] squares=0>")


def test_equality_is_by_contents(board):
    other = Tetris(4)
    other.place([(0, 0), (0, 1), (1, 1)], "L")
    assert board != other
    other.place([(2, 1)], "L")
    assert board == other
    assert Tetris(2) != Tetris(3)
    assert board != str(board)


def test_with_destroys_even_after_an_error():
    with pytest.raises(KeyError), Tetris(6) as board:
        raise KeyError
    assert (board.width, board.heights, board.data) == (0, None, None)


def test_place_goes_under_an_overhang(board):
    board.place(iter([(1, 0), (3, 2)]), "%")
    assert columns_of(board) == "LL %L .L ..%"


def test_remove_row_trims_air_and_ignores_the_sky(board):
    board.remove_row(10**30)
    assert columns_of(board) == "LL .L .L -"
    board.remove_row(1)
    assert columns_of(board) == "L - - -"


def test_moves_are_each_distinct_placement_once():
    board = Tetris(6)
    assert [len(board.moves(piece)) for piece in "OItS"] == [5, 9, 18, 9]
    for piece, rotation in ORIENTATIONS:
        placed = [{(x + c, y) for x, y in squares_of(piece, r)} for r, c in board.moves(piece)]
        for column in range(7 - span(piece, rotation)):
            assert placed.count({(x + column, y) for x, y in squares_of(piece, rotation)}) == 1
    assert (Tetris(1).moves("I"), Tetris(1).moves("O")) == ([(0, 0)], [])
    with pytest.raises(PlacementError, match="the letter 'O'"):
        board.moves("0")


@pytest.mark.parametrize(("piece", "rotation"), ORIENTATIONS)
def test_landing_row_and_a_pieces_squares(piece, rotation):
    board, model = Tetris(5), Model(5)
    for each in (board, model):
        play(each, "L,90,0 I,0,3")
    assert Tetris.piece_squares(piece.lower(), rotation - 360) == sorted(
        squares_of(piece, rotation)
    )
    row, before = board.landing_row(piece, rotation, 1), set(model.squares)
    assert columns_of(board) == "LL .L .L IIII -"
    model.add_piece(piece, rotation, 1)
    assert row == min(y for _, y in model.squares.keys() - before)


class Cups(Tetris):
    SHAPES = with_pieces(C="\n    ##\r\n    #.\n    ##\n", O="#")


def test_a_subclass_names_its_own_pieces():
    board = Cups(3)
    play(board, "C,0,0 o,0,2 C,270,0")
    assert columns_of(board) == "CCCCC C.CC O..CC"
    assert Cups.piece_squares("C") == [(0, 0), (0, 1), (0, 2), (1, 0), (1, 2)]
    with pytest.raises(PlacementError, match="L, J, not 'C'"):
        Tetris(3).add_piece("C", 0, 0)


@pytest.mark.parametrize(
    ("pictures", "cause"),
    [
        ({"c": "#"}, "one of A to Z"),
        ({"C": "#.\n.#"}, "must be joined"),
        ({"C": "######"}, "is 6 by 1; the limit is 5 by 5"),
        ({"C": ".."}, "has no squares"),
        ({"C": "#x"}, "not 'x'"),
    ],
)
def test_bad_pictures(pictures, cause):
    with pytest.raises(FormatError, match=cause):
        with_pieces(**pictures)


@pytest.mark.parametrize(
    "shapes",
    [
        {"U": "#.#\n###"},
        {"U": ["#.#", "###"]},
        {"U": ((0, 0), (1, 0))},
        {"U": {0: "#.#\n###"}},
        Tetris.SHAPES | {"U": "#"},
        "U",
        None,
    ],
    ids=lambda shapes: repr(shapes)[:20],
)
def test_shapes_that_are_drawn_directly_point_to_with_pieces(shapes):
    board = type("Drawn", (Tetris,), {"SHAPES": shapes})(4)
    for call in (
        "add_piece U 0 0",
        "add_piece u 90 0",
        "landing_row U 0 0",
        "moves U",
        "piece_squares U",
    ):
        method, piece, *numbers = call.split()
        with pytest.raises(ArgumentTypeError, match=r"SHAPES .* with_pieces\(U="):
            getattr(board, method)(piece, *map(int, numbers))
