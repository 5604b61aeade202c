import re
import subprocess
import sys

import pytest

from tests.cases import ROOT, SCENARIOS, play
from tests.model import Model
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
    return boards_in(result.stdout)


def test_the_21_boards_are_the_models(printed, capsys):
    for width, calls in SCENARIOS:
        play(Model(width), calls)
    assert len(printed) == 21
    assert "".join(printed) == capsys.readouterr().out


def test_a_wrong_score_fails_the_script():
    result = run_bare(
        "-c",
        "import runpy, tetris; tetris.Tetris.remove_full_rows = lambda self: 0;"
        "runpy.run_path('main_tests.py', run_name='__main__')",
    )
    assert result.returncode == 1
    assert "assert score == 1" in result.stderr


def test_the_2016_sample(printed, reference):
    assert printed == boards_in((reference / "sample_output_2016.txt").read_text())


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
