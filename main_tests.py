"""The course's four scenarios, and a place for your own. Run: python main_tests.py"""

import sys

from tetris import Tetris


def show(caption: str, board: Tetris) -> None:
    print(caption)
    board.print()


def worked_example() -> None:
    board = Tetris(6)
    assert board.get_width() == 6
    assert board.get_max_height() == 0
    show("a new board, 6 wide:", board)

    board.add_piece("O", 0, 1)
    assert list(board.heights) == [0, 2, 2, 0, 0, 0]
    show("an O in columns 1 and 2:", board)

    board.add_piece("I", 90, 2)
    board.add_piece("I", 0, 4)
    board.add_piece("O", 0, 3)
    assert list(board.heights) == [0, 2, 3, 9, 9, 3]
    assert board.count_squares() == 16
    show("a flat I, an upright I and an O on top:", board)

    board.add_piece("O", 0, 0)
    assert list(board.heights) == [4, 4, 3, 9, 9, 3]
    assert board.count_squares() == 20
    show("one more O fills row 2:", board)

    score = board.remove_full_rows()
    assert score == 1
    assert list(board.heights) == [3, 3, 2, 8, 8, 0]
    assert board.count_squares() == 14
    show("row 2 is gone, and column 5 with it:", board)
    board.destroy()


def several_rows() -> None:
    board = Tetris(7)
    board.add_piece("I", 90, 3)
    board.add_piece("O", 0, 4)
    board.add_piece("O", 0, 0)
    board.add_piece("O", 0, 0)
    board.add_piece("O", 0, 5)
    board.add_piece("O", 0, 3)
    assert board.get_max_height() == 5
    assert board.count_squares() == 24
    show("six pieces, with column 2 left open:", board)
    score = board.remove_full_rows()
    assert score == 0

    board.add_piece("I", 0, 2)
    show("an I in the gap fills rows 0 and 3:", board)
    score = board.remove_full_rows()
    assert score == 2
    assert board.get_max_height() == 3
    assert board.count_squares() == 14
    show("both rows are gone:", board)

    board.add_piece("I", 0, 0)
    board.add_piece("O", 0, 1)
    show("two more pieces, and row 2 is full:", board)
    score = board.remove_full_rows()
    assert score == 1
    assert board.count_squares() == 15
    show("that row is gone:", board)

    board.add_piece("I", 0, 6)
    board.add_piece("O", 0, 1)
    board.add_piece("O", 0, 4)
    show("four rows wait for column 3:", board)
    board.add_piece("I", 0, 3)
    score = board.remove_full_rows()
    assert score == 4
    assert board.get_max_height() == 1
    assert board.count_squares() == 3
    show("an I there takes all four:", board)
    board.destroy()


def width_changes() -> None:
    board = Tetris(5)
    board.add_piece("I", 90, 1)
    board.add_piece("O", 0, 0)
    show("two pieces, 5 wide:", board)

    board.add_left_column()
    assert board.get_width() == 6
    show("a new column on the left:", board)
    board.add_right_column()
    assert board.get_width() == 7
    assert board.count_squares() == 8
    show("a new column on the right:", board)

    board.add_piece("I", 90, 0)
    board.add_piece("O", 0, 5)
    assert board.count_squares() == 16
    show("a piece over each new column:", board)

    board.remove_left_column()
    assert board.count_squares() == 15
    show("without the left column:", board)
    board.remove_right_column()
    assert board.count_squares() == 13
    show("without the right column:", board)
    board.remove_left_column()
    assert board.get_width() == 4
    show("without the left column again, row 0 is full:", board)

    score = board.remove_full_rows()
    assert score == 1
    assert list(board.heights) == [3, 3, 0, 2]
    assert board.count_squares() == 6
    show("row 0 is gone:", board)
    board.destroy()


def every_piece() -> None:
    board = Tetris(20)
    for piece in "IOTZSLJ":
        board.add_piece(piece, 0, 0)
        board.add_piece(piece, 90, 5)
        board.add_piece(piece, 180, 10)
        board.add_piece(piece, 270, 15)
    assert board.get_max_height() == 18
    assert board.count_squares() == 28 * 4
    show("the seven pieces at 0, 90, 180 and 270 degrees:", board)
    board.destroy()


def your_own_cases() -> None:
    """Add your own calls and assertions here."""


if __name__ == "__main__":
    if not __debug__:
        sys.exit("Run this without -O, which would skip every assertion.")
    for scenario in (worked_example, several_rows, width_changes, every_piece, your_own_cases):
        print(f"== {scenario.__name__.replace('_', ' ')} ==")
        scenario()
