"""No point is lost without a script that fails again in a fresh process."""

import subprocess
import sys

import pytest

from tests.check.planted import PYTHON, edited, kinds, write_cpp, write_python
from tetris.homework.judge.play import referee
from tetris.homework.runner.player import Player
from tetris.memory.model.mistake import Kind, Mistake

ROWS = "        removed = 0\n"
COUNT = "    def count_squares(self):\n"


@pytest.fixture
def a_checker_that_leaves_things_over(monkeypatch):
    """From a process's tenth game on, it sees every `remove_full_rows` go wrong."""
    games, start, begin, judge = [], Player._start, Player.begin, referee.judge

    def misjudged(expected, outcome):
        is_confused = len(games) >= 10 and expected.call.method == "remove_full_rows"
        wrong = Mistake(Kind.WRONG_ROWS, "it is our doing", spoils=True)
        return [wrong] if is_confused else judge(expected, outcome)

    monkeypatch.setattr(Player, "_start", lambda *given: games.clear() or start(*given))
    monkeypatch.setattr(Player, "begin", lambda player: games.append(1) or begin(player))
    monkeypatch.setattr(referee, "judge", misjudged)


def test_what_the_checker_leaves_over_is_not_charged_and_hides_nothing(
    check, tmp_path, compiler, a_checker_that_leaves_things_over
):
    leak = ("delete[] data[c];  // too tall", "")
    report = check(write_cpp(tmp_path / "a", leak), "--pieces", "O")
    assert kinds(report) == ["leak"]


def test_a_call_that_is_slow_only_once_costs_nothing(check, tmp_path, monkeypatch, no_sandbox):
    monkeypatch.setattr("tetris.homework.runner.time_limits.CALL_SECONDS", 0.5)
    mark = f"__import__('pathlib').Path({str(tmp_path / 'stalled')!r})"
    stall = f"        if not {mark}.exists(): {mark}.touch(); __import__('time').sleep(9)\n"
    report = check(write_python(tmp_path / "a", (ROWS, stall + ROWS)), "--pieces", "O")
    assert (report["score"], report["findings"], (tmp_path / "stalled").exists()) == (100, [], True)


@pytest.mark.parametrize("boards", [2, 30])
def test_the_boards_that_a_mistake_needs_are_in_its_script(check, tmp_path, boards):
    edits = [
        ("class Tetris:\n", "class Tetris:\n    made = 0\n"),
        (
            "        self._width = width\n",
            "        self._width = width\n        Tetris.made += 1\n",
        ),
        (COUNT, f"{COUNT}        if Tetris.made > {boards}: return -1\n"),
    ]
    report = check(write_python(tmp_path / "a", *edits), "--pieces", "IO")
    [finding] = report["findings"]
    assert (finding["kind"], "earlier boards" in finding["message"]) == ("wrong-result", True)
    program = f"{edited('board.py', *edits)}\n{finding['script']}"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stderr.endswith("AssertionError\n")


@pytest.mark.parametrize("reset", ["", "total = 0;"])
def test_a_count_that_all_boards_share(check, tmp_path, compiler, reset):
    edits = [
        ("namespace {", "static int total;\nnamespace {"),
        ("data(new char*[w]()) {}", f"data(new char*[w]()) {{ {reset} }}"),
        ("  int landing = 0;", "  int landing = 0; total += 4;"),
        ("  return squares;", "  return total;"),
    ]
    report = check(write_cpp(tmp_path / "a", *edits), "--stage", "3")
    assert kinds(report) == ["wrong-result"] and "Tetris u(" in report["findings"][0]["script"]


def test_a_harmless_global_makes_no_script_longer(check, tmp_path):
    kind, *edit = PYTHON["air left on top"]
    counts = (ROWS, f"{ROWS}        CORNERS['calls'] = CORNERS.get('calls', 0) + 1\n")
    [finding] = check(write_python(tmp_path / "a", edit, counts), "--pieces", "T")["findings"]
    assert (finding["kind"], finding["script"].count("Tetris(")) == (kind, 1)
    assert "earlier" not in finding["script"]
