"""The helpers that users put into their own tests."""

import functools
import re
import runpy
import shutil
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import Phase, find, given, settings

from tests.cases import ROOT, play, printed
from tests.check.planted import FIXTURES, PYTHON, write_python
from tests.model import Model
from tests.wording import assert_facts
from tetris import FormatError, Tetris, TetrisError
from tetris.check import check
from tetris.testing import (
    assert_exact_fit,
    assert_nothing_retained,
    assert_prints,
    legal_games,
    pytest_assertrepr_compare,
)

Student = runpy.run_path(str(FIXTURES / "board.py"))["Tetris"]
GAME = "O,0,0 I,0,2 T,90,2 F add_left_column remove_left_column"


@pytest.fixture(
    params=[0, *(pytest.param(frames, marks=pytest.mark.slow) for frames in (1, 5))],
    ids=["not tracing", "one frame", "five frames"],
)
def tracing(request):
    if request.param:
        tracemalloc.start(request.param)
    yield
    found = tracemalloc.is_tracing() and tracemalloc.get_traceback_limit()
    tracemalloc.stop()
    assert found == request.param


@pytest.mark.slow
@pytest.mark.parametrize("kind", [Tetris, Student])
def test_no_wolf_is_cried(kind, tracing, capsys):
    earlier = kind(4)
    play(earlier, GAME)
    remember = functools.cache(lambda n: [n] * 3)
    with assert_nothing_retained():
        for n in range(30):
            board = kind(4)
            play(board, GAME + " P")
            kept = [
                remember(n),
                re.compile(f"x{n}"),
                bytearray(9),
                list("OO"),
                board.count_squares(),
            ]
            board.destroy()
        ours = Tetris(3)
        play(ours, "O,0,0")
        kept += [
            ours.moves("T"),
            ours.columns(),
            ours.rows(),
            Tetris.from_text("IIII").__getstate__(),
            str(ours),
            ours._repr_svg_(),
            ours.__getstate__(),
            __import__("wave"),
        ]
        del ours
    assert earlier.count_squares() == 12


@pytest.mark.parametrize(
    ("kind", "line"), [(Tetris, "new = AIR * height"), (Student, 'grown = [" "] *')]
)
def test_one_kept_column_is_caught(kind, line, tracing):
    with pytest.raises(AssertionError) as failure, assert_nothing_retained():
        board = kind(4)
        board.add_piece("O", 0, 0)
        column = getattr(board, "data", None) or board._data
        column = (column[0],)
        board.destroy()
    message = str(failure.value)
    assert f"{sys.getsizeof(column[0])} bytes in 1 array" in message
    assert "of size 2 " in message and line in message


@pytest.mark.slow
@pytest.mark.parametrize("name", ["heights", "data"])
def test_a_kept_outer_array_is_caught(name, tracing):
    with pytest.raises(AssertionError) as failure, assert_nothing_retained(), Tetris(7) as board:
        kept = getattr(board, name)
    assert_facts(str(failure.value), sys.getsizeof(kept), "1 array", "list", 7, f"self.{name}")


@pytest.mark.slow
def test_a_subclass_may_keep_lists_of_its_own_but_no_column():
    class Bot(Tetris):
        def __init__(self, width):
            super().__init__(width)
            self.pieces, self.scores = ["O"] * 2, [0] * width

        def remember(self):
            self.before = self.data[0][:]

    with assert_nothing_retained(), Bot(3) as bot:
        play(bot, "O,0,0")
    with (
        pytest.raises(AssertionError, match="in 1 array"),
        assert_nothing_retained(),
        Bot(3) as bot,
    ):
        play(bot, "O,0,0")
        bot.remember()


def test_a_live_board_is_retained_and_an_error_passes_through(tracing):
    with pytest.raises(AssertionError, match="in 2 arrays"), assert_nothing_retained():
        board = Student(3)
    with pytest.raises(KeyError), assert_nothing_retained():
        board = Tetris(3)
        raise KeyError(board)


@pytest.mark.slow
def test_a_list_that_is_older_than_the_tracing_hides_no_array():
    """Looking at this frame lets go of the old lists, and Python would reuse them untraced."""
    old = [[n] for n in range(200)]
    assert "old" in locals()
    del old
    tracemalloc.start()
    try:
        with pytest.raises(AssertionError, match="in 2 arrays"), assert_nothing_retained():
            board = Student(3)
    finally:
        tracemalloc.stop()
    assert board.get_width() == 3


def test_assert_exact_fit():
    board = Student(2)
    play(board, "O,0,0")
    assert_exact_fit(board)
    board._heights[1] = 1
    with pytest.raises(AssertionError, match=r"wrong-height: data\[1\] has 2 cells"):
        assert_exact_fit(board)


def test_assert_prints_takes_the_courses_shape():
    board = Student(4)
    play(board, "O,0,1")
    assert_prints(board, printed(4, "O,0,1"))
    with pytest.raises(AssertionError, match="column 0: expected height 2, got 0"):
        assert_prints(board, printed(4, "O,0,0"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "contents", [printed(4, "O,0,1"), ".OO.\n.OO.\n"], ids=["print", "picture"]
)
def test_assert_prints_takes_a_path(tmp_path, contents, encoding):
    board, path = Tetris(4), tmp_path / "golden.txt"
    path.write_text(contents, encoding, newline="\r\n")
    play(board, "O,0,1")
    assert_prints(board, path)
    play(board, "I,0,0")
    with pytest.raises(AssertionError) as failure:
        assert_prints(board, path)
    assert_facts(str(failure.value), path, "column 0", 0, 4)


def test_rows_of_spaces_on_top_are_no_empty_lines():
    class OffByOne(Tetris):
        def __str__(self):
            return "\n" + " " * self.width + super().__str__()

    board = OffByOne.from_text("OO.")
    for expected in ("OO.", "\nOO \n---\n110\n\n"):
        with pytest.raises(AssertionError, match="1 row of spaces"):
            assert_prints(board, expected)
    assert_prints(board, str(board))
    assert_prints(Tetris.from_text("OO."), "   \nOO\n---\n110")


def test_assert_prints_names_two_likely_slips():
    board = Tetris.from_text("O.")
    with pytest.raises(FormatError, match="as a Path"):
        assert_prints(board, "opening.txt")
    for half_a_picture in ("O.\n--\n10", "O.\n--"):
        with pytest.raises(AssertionError, match="a dot is air only"):
            assert_prints(board, half_a_picture)


def test_pytest_shows_how_two_boards_differ(tmp_path, monkeypatch):
    """The sentence survives pytest's cut to eight lines, and a student's tetris.py is not hidden."""
    monkeypatch.delenv("CI", raising=False)  # where it is set, pytest cuts nothing
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    shutil.copy(FIXTURES / "board.py", tmp_path / "tetris.py")
    (tmp_path / "conftest.py").write_text("from dynamic_tetris import pytest_assertrepr_compare\n")
    (tmp_path / "test_mine.py").write_text(
        "import tetris; from dynamic_tetris import Tetris\n"
        "def test_mine(): assert not hasattr(tetris, 'with_pieces')\n"
        "def test_equal():\n"
        "    assert Tetris.from_text('I.\\n' * 20 + 'IO') == Tetris.from_text('I.\\n' * 20 + 'IT')\n"
    )
    command = [sys.executable, "-m", "pytest", "-q"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert_facts(ran.stdout, "column 1, row 0: expected 'T', got 'O'", "1 failed", "1 passed")


def test_the_hook_explains_only_boards_that_it_can_print():
    class Broken(Student):
        def print(self):
            raise IndexError

    mine = Student(4)
    play(mine, "O,0,1")
    lines = pytest_assertrepr_compare("==", mine, Tetris.from_text(".OO.\n.OT."))
    assert_facts("\n".join(lines), "column 2, row 0", "'T'", "'O'", "·OT·", "·OO·")
    assert_facts(*pytest_assertrepr_compare("==", Student(4), Student(4)), "same", "__eq__")
    for other in (str(mine), Broken(4), Tetris):
        assert pytest_assertrepr_compare("==", mine, other) is None
    assert pytest_assertrepr_compare("!=", mine, mine) is None


@given(legal_games())
def test_games_are_legal(game):
    ours, model = Tetris(game.width), Model(game.width)
    for method, args in game.calls:
        getattr(ours, method)(*args)
        getattr(model, method, lambda: None)(*args)
    assert f"{ours}\n" == model.printed()


@pytest.mark.slow
def test_a_failure_shrinks(tmp_path):
    untrimmed = runpy.run_path(str(write_python(tmp_path, PYTHON["air left on top"][1:])))["Tetris"]

    def differs(game):
        boards = untrimmed(game.width), Tetris(game.width)
        for method, args in game.calls:
            for board in boards:
                getattr(board, method)(*args)
        return boards[0]._heights != list(boards[1].heights)

    without_explaining = settings(max_examples=2000, phases=[Phase.generate, Phase.shrink])
    assert len(find(legal_games(), differs, settings=without_explaining).calls) <= 4
    with pytest.raises(TetrisError, match="not 'X'"):
        legal_games(pieces="IX")


def test_hypothesis_is_imported_only_when_it_is_used():
    bare = [sys.executable, "-S", "-c", "import tetris.testing, tetris.check"]
    assert subprocess.run(bare, cwd=ROOT).returncode == 0


def test_check_as_a_function(tmp_path, whole_check):
    report = check(write_python(tmp_path / "a", PYTHON["air left on top"][1:]), pieces="IOT")
    assert (report.passed, report.score, [each.kind for each in report.findings]) == (
        False,
        92,
        ["air-on-top"],
    )
    assert check(tmp_path / "nowhere").findings[0].kind == "no-submission"


@pytest.mark.parametrize("first", ["from tetris import Tetris", ""])
def test_the_helpers_beside_a_students_tetris_py(tmp_path, first, whole_check):
    shutil.copy(FIXTURES / "board.py", tmp_path / "tetris.py")
    (tmp_path / "mine.py").write_text(
        f"{first}\n"
        "from dynamic_tetris import Tetris as Reference, Trace, assert_exact_fit, assert_prints\n"
        "from dynamic_tetris import assert_nothing_retained, audit, check, legal_games\n"
        "from dynamic_tetris import FormatError, TetrisError, compare, costs, run\n"
        "from tetris import Tetris\n"
        "trace, ours = Trace(Tetris(3)), Reference(3)\n"
        "for board in (trace, ours): board.add_piece('O', 0, 0)\n"
        "assert_prints(trace.board, str(ours)); assert_exact_fit(trace.board); legal_games()\n"
        "with assert_nothing_retained(): Tetris(2).add_piece('O', 0, 0)\n"
        "assert audit(ours) == [] and check('tetris.py', pieces='O').passed\n"
        "assert compare(run(trace.to_script()), f'{ours}\\n') and costs(pieces=2).steps == 3\n"
        "print(Tetris.__module__, len(trace.steps), '<svg' in trace.to_html() + ours._repr_svg_())\n"
    )
    ran = subprocess.run([sys.executable, "mine.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("tetris 2 True\n", "")
