import hashlib
import re
import subprocess
import sys

import pytest

from tests.cases import ROOT, SCENARIOS, play
from tests.model import Model
from tests.wording import assert_facts
from tetris import Tetris


def boards_in(text):
    return re.findall(r"^\n(?:[A-Z ]+\n)*-+\n(?:[0-9 ]+\n)+\n", text, flags=re.MULTILINE)


def run_bare(*args):
    """Without site-packages, as on a machine with nothing installed."""
    return subprocess.run([sys.executable, "-S", *args], cwd=ROOT, capture_output=True, text=True)


@pytest.fixture(scope="module")
def printed():
    result = run_bare("main_tests.py")
    assert (result.returncode, result.stderr) == (0, "")
    assert_facts(result.stdout.splitlines()[-1], "PASSED", 21)
    return boards_in(result.stdout)


def test_the_21_boards_are_the_models(printed, capsys):
    for width, calls in SCENARIOS:
        play(Model(width), calls)
    assert len(printed) == 21
    assert "".join(printed) == capsys.readouterr().out


def run_with(change):
    script = "runpy.run_path('main_tests.py', run_name='__main__')"
    return run_bare("-c", f"import runpy; from tetris import Tetris as T\n{change}\n{script}")


def test_a_wrong_score_fails_the_script():
    result = run_with("F = T.remove_full_rows; T.remove_full_rows = lambda self: F(self) * 0")
    assert result.returncode == 1
    assert "assert score == 1" in result.stderr


@pytest.mark.parametrize(
    ("change", "number", "last"),
    [
        (
            "T.print = lambda self: print(*map(str.rstrip, str(self).split('\\n')), sep='\\n')",
            2,
            "\n OO\n OO\n------\n022000\n\n",
        ),
        ("T.remove_full_rows = lambda self: 1", 5, "------\n443993\n\n"),
        ("T.SHAPES['J'] = T.SHAPES['L']", 21, "\n\n"),
    ],
    ids=["trailing spaces", "no row goes", "a mirrored J"],
)
def test_the_script_ends_with_the_board_that_differs(change, number, last):
    result = run_with(change)
    assert (result.returncode, len(boards_in(result.stdout))) == (1, number)
    assert result.stdout.endswith(last) and "PASSED" not in result.stdout
    assert_facts(result.stderr, "FAILED", f"board {number}")


def test_the_2016_sample(printed, reference):
    theirs = boards_in((reference / "sample_output_2016.txt").read_text())
    assert printed == theirs
    digests = re.findall(r'"([0-9a-f]{12})"', (ROOT / "main_tests.py").read_text())
    assert digests == [hashlib.sha256(board.encode()).hexdigest()[:12] for board in theirs]


def test_the_2021_sample(reference, capsys):
    example, rows, widths, pieces = SCENARIOS
    play(Tetris(6), example[1] + " clear P O,0,1 P")
    for width, calls in (rows, widths):
        play(Tetris(width), calls)
    original, other = Tetris(5), Tetris(7)
    play(original, "I,90,1 O,0,0 P")
    twin = original.copy()
    play(original, "I,90,1")
    twin.print()
    original.print()
    play(other, "I,90,3 P")
    other.copy().print()
    play(Tetris(20), pieces[1])
    expected = boards_in((reference / "sample_output_2021.txt").read_text())
    assert len(expected) == 28
    assert boards_in(capsys.readouterr().out) == expected
