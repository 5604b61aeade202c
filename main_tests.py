"""The course's four scenarios, and a place for your own. Run: python main_tests.py

Each board's print is checked against the course's sample output. That file is not ours to ship,
so each of its boards stands here as a *digest*: the start of the SHA-256 of its print.
"""

import io
import sys
from contextlib import redirect_stdout
from hashlib import sha256

from tetris import Tetris

matched: list[str] = []  # the captions of the boards that have printed as the course's do


def show(caption: str, board: Tetris, digest: str = "") -> None:
    """Print a board. If the course's print of it has another digest, stop with a failure."""
    with redirect_stdout(io.StringIO()) as output:
        board.print()
    printed = output.getvalue()
    print(caption)
    print(printed, end="", flush=True)
    if digest:
        if not sha256(printed.encode()).hexdigest().startswith(digest):
            sys.exit(
                f'FAILED: board {len(matched) + 1}, under "{caption}", does not print as the '
                "course's does.\nIts squares, its heights or its spaces differ. The next lines of "
                "main_tests.py may say what to expect."
            )
        matched.append(caption)


def worked_example() -> None:
    board = Tetris(6)
    show("a new board, 6 wide:", board, "f5f22f2cb34a")
    assert board.get_width() == 6
    assert board.get_max_height() == 0

    board.add_piece("O", 0, 1)
    show("an O in columns 1 and 2:", board, "b23ab53398dc")
    assert board.heights == [0, 2, 2, 0, 0, 0]

    board.add_piece("I", 90, 2)
    board.add_piece("I", 0, 4)
    board.add_piece("O", 0, 3)
    show("a flat I, an upright I and an O on top:", board, "1334c0ba3bea")
    assert board.heights == [0, 2, 3, 9, 9, 3]
    assert board.count_squares() == 16

    board.add_piece("O", 0, 0)
    show("one more O fills row 2:", board, "a955079ee2f5")
    assert board.heights == [4, 4, 3, 9, 9, 3]
    assert board.count_squares() == 20

    score = board.remove_full_rows()
    show("row 2 is gone, and column 5 with it:", board, "03644d40d6e5")
    assert score == 1
    assert board.heights == [3, 3, 2, 8, 8, 0]
    assert board.count_squares() == 14
    board.destroy()


def several_rows() -> None:
    board = Tetris(7)
    board.add_piece("I", 90, 3)
    board.add_piece("O", 0, 4)
    board.add_piece("O", 0, 0)
    board.add_piece("O", 0, 0)
    board.add_piece("O", 0, 5)
    board.add_piece("O", 0, 3)
    show("six pieces, with column 2 left open:", board, "361c050c397f")
    assert board.get_max_height() == 5
    assert board.count_squares() == 24
    score = board.remove_full_rows()
    assert score == 0

    board.add_piece("I", 0, 2)
    show("an I in the gap fills rows 0 and 3:", board, "d4d24d4d66ff")
    score = board.remove_full_rows()
    show("both rows are gone:", board, "d348331ec3e0")
    assert score == 2
    assert board.get_max_height() == 3
    assert board.count_squares() == 14

    board.add_piece("I", 0, 0)
    board.add_piece("O", 0, 1)
    show("two more pieces, and row 2 is full:", board, "ccef28057b30")
    score = board.remove_full_rows()
    show("that row is gone:", board, "1354f4c66acd")
    assert score == 1
    assert board.count_squares() == 15

    board.add_piece("I", 0, 6)
    board.add_piece("O", 0, 1)
    board.add_piece("O", 0, 4)
    show("four rows wait for column 3:", board, "4bd1c56c5cbc")
    board.add_piece("I", 0, 3)
    score = board.remove_full_rows()
    show("an I there takes all four:", board, "3d21b315cd13")
    assert score == 4
    assert board.get_max_height() == 1
    assert board.count_squares() == 3
    board.destroy()


def width_changes() -> None:
    board = Tetris(5)
    board.add_piece("I", 90, 1)
    board.add_piece("O", 0, 0)
    show("two pieces, 5 wide:", board, "ff19cbeabaea")

    board.add_left_column()
    show("a new column on the left:", board, "0237853a3a23")
    assert board.get_width() == 6
    board.add_right_column()
    show("a new column on the right:", board, "53fc600a5983")
    assert board.get_width() == 7
    assert board.count_squares() == 8

    board.add_piece("I", 90, 0)
    board.add_piece("O", 0, 5)
    show("a piece over each new column:", board, "cb023eb341c3")
    assert board.count_squares() == 16

    board.remove_left_column()
    show("without the left column:", board, "283d685f417f")
    assert board.count_squares() == 15
    board.remove_right_column()
    show("without the right column:", board, "712a3138d036")
    assert board.count_squares() == 13
    board.remove_left_column()
    show("without the left column again, row 0 is full:", board, "1acfb074573a")
    assert board.get_width() == 4

    score = board.remove_full_rows()
    show("row 0 is gone:", board, "e1773e6f9b2a")
    assert score == 1
    assert board.heights == [3, 3, 0, 2]
    assert board.count_squares() == 6
    board.destroy()


def every_piece() -> None:
    board = Tetris(20)
    for piece in "IOTZSLJ":
        board.add_piece(piece, 0, 0)
        board.add_piece(piece, 90, 5)
        board.add_piece(piece, 180, 10)
        board.add_piece(piece, 270, 15)
    show("the seven pieces at 0, 90, 180 and 270 degrees:", board, "f7ef109e5bcc")
    assert board.get_max_height() == 18
    assert board.count_squares() == 28 * 4
    board.destroy()


def your_own_cases() -> None:
    """Add your own calls and assertions here. `show` needs no digest."""


if __name__ == "__main__":
    if not __debug__:
        sys.exit("Run this without -O, which would skip every assertion.")
    for scenario in (worked_example, several_rows, width_changes, every_piece):
        print(f"== {scenario.__name__.replace('_', ' ')} ==")
        scenario()
    verdict = f"PASSED: all {len(matched)} boards print as the course's do, byte for byte."
    your_own_cases()
    print(verdict)
