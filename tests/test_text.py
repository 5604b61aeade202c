import re
import textwrap
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cases import columns_of
from tests.wording import assert_facts
from tetris import FormatError, Tetris
from tetris.testing import assert_prints

PRINT = "\n Z \n   \nZ  \n   \n---\n240\n\n"


@pytest.mark.parametrize(
    "saved",
    [
        PRINT,
        PRINT.replace("\n", "\r\n"),
        re.sub(" +\n", "\n", PRINT),
        "\ufeff" + PRINT.strip("\n"),
        PRINT.replace(" ", "\xa0"),
        textwrap.indent(PRINT, "    "),
        PRINT.replace(" ", "·"),
        textwrap.indent(PRINT.replace(" ", "·"), "    "),
    ],
)
def test_from_text_reads_a_print_as_people_save_it(saved):
    assert columns_of(Tetris.from_text(saved)) == ".Z ...Z -"


PICTURE = "...\n.Z.\n...\n#..\n...\n"


@pytest.mark.parametrize(
    "typed",
    [
        PICTURE,
        PICTURE.replace("\n", "\r\n"),
        PICTURE.replace("\n", " \xa0\n"),
        "\ufeff" + PICTURE.strip(),
        "\n" + textwrap.indent(PICTURE, "    ") + "  ",
        textwrap.indent(PICTURE, "\t").lstrip(),
        PICTURE.replace(".", "·"),
    ],
)
def test_a_bare_picture_as_people_type_it(typed):
    board = Tetris.from_text(typed)
    assert (board.columns(), board.heights) == ((" #", "   Z", ""), [2, 4, 0])
    assert_prints(board, typed)
    with pytest.raises(AssertionError, match="column 1, row 3: expected 'S', got 'Z'"):
        assert_prints(board, typed.replace("Z", "S"))


def test_a_picture_may_be_all_air_or_have_none():
    assert Tetris.from_text("....") == Tetris(4)
    assert Tetris.from_text("\n    OO\n    OO\n    ").columns() == ("OO", "OO")
    with pytest.raises(AssertionError, match="expected width 4, got 5"):
        assert_prints(Tetris(5), "....")


@pytest.mark.parametrize(
    ("typed", "facts"),
    [
        ("a board", ["line 1", "'a'"]),
        ("\nOO.\nOO.\n220", ["line 4", "'2'"]),
        ("O O\nOOO", ["line 1", "' '"]),
        (".OO.\n.OO", ["line 2", 3, "line 1", 4]),
        ("OO\n\nOO", ["line 2", 0, "line 1", 2]),
        (" OO\n OO", ["line 1", "spaces"]),
        ("\n     OO\n    OO\n", ["line 2", "spaces"]),
        ("OO  \nOO  ", ["line 1", "spaces"]),
        ("." * 1_000_001, ["line 1", "1,000,000"]),
    ],
    ids=lambda value: ascii(value)[:14],
)
def test_a_doubtful_picture_is_refused(typed, facts):
    for read in (Tetris.from_text, partial(assert_prints, Tetris(2))):
        with pytest.raises(FormatError) as refusal:
            read(typed)
        assert_facts(str(refusal.value), *facts)


def test_in_a_print_a_middle_dot_is_air_and_a_full_stop_is_a_square():
    board = Tetris.from_text("..\n·.\n--\n22")
    assert board.columns() == (" .", "..")
    tall = "I·\n" * 12 + "--\n1·\n20"
    assert Tetris.from_text(tall).heights == [12, 0]
    assert_prints(Tetris.from_text(tall), tall)


@pytest.mark.parametrize(
    ("printed", "message"),
    [
        ("\nOO\nOO\n--\n21\n", "line 2: column 1 has a square in row 1, but line 5 gives"),
        ("\nOO\nOO\n--\n23\n", "line 5: the height of column 1 is given as 3, but its squares"),
        ("caption:\n\nOO\n--\n11", "line 1: 'caption:' is 8 wide"),
        ("O.\n--\n10", "its height as 0; a dot is air only"),
        ("OO\n--\n1", "line 3: the height of column 1 lacks a digit"),
        ("OO\n--\n", "line 2: the heights must follow"),
        ("\tO\n--\n11", "line 1: a cell is a space or a visible ASCII character, not '\\t'"),
        ("--\n00\n\n00", "line 3: expected the digits"),
        ("", "no board here"),
        ("-" * 1_000_001, "line 1: a board's width must be 1 to 1,000,000"),
    ],
    ids=lambda value: value[:20],
)
def test_from_text_names_the_line(printed, message):
    with pytest.raises(FormatError, match=re.escape(message)):
        Tetris.from_text(printed)


@given(st.text("-- \n\n\n0012O..\t\r²", max_size=20))
def test_any_text_gives_a_board_or_a_format_error(printed):
    try:
        board = Tetris.from_text(printed)
    except FormatError as error:
        assert re.match(r"line \d+: |no board", str(error))
    else:
        assert Tetris.from_text(str(board)) == board
