import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cases import ROOT, play, printed
from tetris import FormatError, Tetris
from tetris.compare import compare, runaway
from tetris.compare.align import align
from tetris.testing import assert_prints

PARTS = [f"step {n}:\n" + printed(4, "O,0,1 " * n) for n in range(1, 7)]
OUTPUT = "".join(PARTS)


@pytest.fixture
def against(tetris):
    return lambda actual, *flags, expected=OUTPUT: tetris(
        "compare", *flags, "e", "a", e=expected, a=actual
    )


def test_a_wrong_height_in_the_boards_terms(against, golden):
    result = against(OUTPUT.replace("0440", "0442"))
    assert result.status == 1
    golden(result.out, 2, "step 2:")
    assert "     0440       0442       ...x\n" in result.out
    golden(result.out, 3, 0, 2, "air on top")
    golden(result.out, 5, 6)


@pytest.mark.parametrize(
    ("cell", "glyph", "name"),
    [("\0", "␀", "a NUL"), ("\t", "→", "a tab"), ("\x1b", "␛", r"'\x1b'")],
)
def test_invisible_cells_are_shown(against, cell, glyph, name, golden):
    out = against(OUTPUT.replace(" OO ", f"{cell}OO ", 1)).out
    assert f"  1  ·OO·       {glyph}OO·       x...\n" in out
    golden(out, "column 0, row 1", "air", name)
    assert cell not in out


def test_a_missing_or_extra_board_is_only_that(against, golden):
    short = "".join(PARTS[:2] + PARTS[3:])
    golden(against(short).out, 3, "step 3:", "missing", 19, 5, 6, 1, "missing")
    golden(against(OUTPUT, expected=short).out, 5, 5, 1, "extra")


def test_captions_tell_a_missing_board_from_its_wrong_neighbour(against, golden):
    out = against("".join(PARTS[:1] + PARTS[2:]).replace("0660", "0661")).out
    golden(out, 2, "step 2:", "missing")
    golden(out, 3, "step 3:")


@pytest.mark.parametrize(
    "saved", [OUTPUT.replace("\n", "\r\n"), OUTPUT.encode("utf-16"), OUTPUT.encode("utf-8-sig")]
)
def test_encoding_and_line_endings_get_a_note(against, saved):
    result = against(saved)
    assert (result.status, "saved differently" in result.out) == (0, True)
    assert against(saved, "--strict").status == 1


def test_trailing_spaces(against, golden):
    expected = OUTPUT + "\n Z \n   \nZ  \n   \n---\n240\n\n"
    stripped = re.sub(" +\n", "\n", expected)
    result = against(stripped, expected=expected)
    assert result.status == 1
    golden(result.out, "--ignore-trailing-space")
    assert against(stripped.rstrip(), "--ignore-trailing-space", expected=expected).status == 0
    moved = stripped.replace(" Z\n", "Z\n")
    assert against(moved, "--boards", "--ignore-trailing-space", expected=expected).status == 1


def test_a_leading_space_is_not_called_a_trailing_one(against):
    result = against("step 1:\n", expected=" step 1:\n")
    assert (result.status, "--ignore-trailing-space" in result.out) == (1, False)


def test_a_lost_final_empty_line_fails_and_names_the_flag(against, golden):
    result = against(OUTPUT.rstrip())
    assert result.status == 1
    golden(result.out, "--ignore-trailing-space")


def test_boards_ignores_captions(against, golden):
    reworded = OUTPUT.replace("step", "[bold]move")
    assert "  actual:   [bold]move 1:" in against(reworded).out
    golden(against(reworded, "--boards").out, 6, 6)
    assert against(OUTPUT, "--boards", expected="nothing").status == 2


def test_a_huge_board_is_shown_around_its_difference(against, golden):
    expected = printed(200, "I,0,150 " * 30)
    lines = expected.split("\n")
    lines[70] = lines[70].replace("I", "J")
    out = against("\n".join(lines), expected=expected).out
    golden(out, 150, 50, "'I'", "'J'")
    assert re.search(r" 50  ·+I·+ +·+J·+ +\.+x", out)
    assert len(out.splitlines()) < 40


def test_main_tests_against_the_courses_file(against, reference):
    ours = subprocess.check_output([sys.executable, ROOT / "main_tests.py"])
    theirs = (reference / "sample_output_2016.txt").read_bytes()
    result = against(ours, "--boards", expected=theirs)
    assert (result.status, re.findall(r"\d+", result.out)) == (0, ["21", "21"])


def test_run_expect_gives_the_same_report(tetris, against):
    script = "t = Tetris(4); t.add_piece('O', 0, 0)"
    result = tetris("run", "s", "--expect", "e", s=script, e=printed(4, "O,0,1"))
    assert result.status == 1
    assert result == against(printed(4, "O,0,0"), expected=printed(4, "O,0,1"))


LINES = st.lists(st.sampled_from(["", "--", "-", "00", "21", "9", "O ", "O", " ", "hi", "1²"]))


@given(LINES, LINES)
def test_any_two_texts_match_only_if_equal(left, right):
    texts = ["".join(f"{text}\n" for text in side) for side in (left, right)]
    assert compare(*texts).same == (left == right)


@given(st.text("abc"), st.text("abcd"))
def test_alignment_keeps_every_item_in_order(left, right):
    pairs = align((left, right))
    assert [i for i, _ in pairs if i is not None] == list(range(len(left)))
    assert [j for _, j in pairs if j is not None] == list(range(len(right)))


@given(st.text("abc", min_size=1), st.data())
def test_one_deletion_among_repeats_is_one_fault(left, data):
    gone = data.draw(st.integers(0, len(left) - 1))
    right = left[:gone] + left[gone + 1 :]
    assert sum(None in (i, j) or left[i] != right[j] for i, j in align((left, right))) == 1


def test_assert_prints():
    board = Tetris(4)
    play(board, "O,0,1")
    picture = """
         OO
         OO
        ----
        0220
    """
    assert_prints(board, picture)
    assert_prints(board, printed(4, "O,0,1"))
    with pytest.raises(AssertionError, match="column 1, row 1: expected 'T', got 'O'"):
        assert_prints(board, picture.replace("OO", "TO", 1))
    with pytest.raises(FormatError, match="no board"):
        assert_prints(board, "\n")


@pytest.mark.parametrize(
    ("old", "new", "facts"),
    [
        ("----\n0440", "----\0\n0440", ["dashes", 4, "NUL"]),
        ("----\n0440", "\x1b----\n0440", ["dashes", 0, "'-'", r"'\x1b'"]),
        ("----\n0440", "____\n0440", ["dashes", 0, "'-'", "'_'"]),
        ("0440", "04x0", ["heights", 2, "'4'", "'x'"]),
        ("0440\n", "", ["heights", 0, "'0'"]),
    ],
)
@pytest.mark.parametrize("flags", [[], ["--boards"]])
def test_a_near_miss_is_explained_as_one(against, old, new, facts, flags, golden):
    out = against(OUTPUT.replace(old, new), *flags).out
    golden(out, *facts)
    golden(out, 2, "step 2:")
    golden(out, 5, 6)


def test_runaway_output_is_counted_and_not_kept(against, monkeypatch, golden):
    monkeypatch.setattr(runaway, "_SPARE_LINES", 50)
    lines = OUTPUT.count("\n")
    result = against(OUTPUT + "again\n" * 5000)
    assert result.status == 1
    golden(result.out, 6, 6)
    golden(result.out, f"{5000 - 2 * lines - 50:,}")
    assert against(OUTPUT + "\n" * 5000, "--ignore-trailing-space").status == 0
    golden(against(OUTPUT * 300, "--boards").out)
    for noise in (301, 317, 333):
        noisy = ("debug\n" * noise).join(PARTS)
        golden(against(noisy, "--boards").out, 6, 6)
    assert (
        f"actual line {noisy[: noisy.rindex('step')].count(chr(10)) + 3})"
        in against(noisy.replace("0220\n\n", "0221\n\n"), "--boards").out.split("Board 6")[1]
    )


@pytest.mark.parametrize(
    ("left", "right", "matched"),
    [
        ("xabcy", "zqabcw", "abc"),
        ("zqabcw", "xabcy", "abc"),
        ("xabz", "ybaabw", "ab"),
        ("ybaabw", "xabz", "ab"),
        ("abcd", "bcda", "bcd"),
    ],
)
def test_alignment_finds_a_run_between_other_faults(left, right, matched):
    pairs = align((left, right))
    assert (
        "".join(left[i] for i, j in pairs if None not in (i, j) and left[i] == right[j]) == matched
    )


def test_a_shift_must_explain_more_than_no_shift():
    assert align(("abab", "bbaa")) == [(n, n) for n in range(4)]
