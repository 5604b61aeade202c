"""The score is in proportion, depends on the submission alone, and never falls for a mending."""

import random
from itertools import combinations

import pytest

from tests.check.planted import PYTHON, areas, kinds, report_on, write_cpp, write_python

pytestmark = pytest.mark.usefixtures("whole_check")


ADD = "    def add_piece(self, piece, rotation, position):\n"
ROWS = "    def remove_full_rows(self):\n"
ROW_TOO_HIGH = (
    "        for c, (gap, length) in shape:\n",
    "        landing += 1\n        for c, (gap, length) in shape:\n",
)
FAULTS = {
    "only I and O": (ADD, ADD + "        if piece not in 'IO': return\n"),
    "every square an O": ("[piece] * length", "['O'] * length"),
    "a row too high": ROW_TOO_HIGH,
    "overwrites": PYTHON["overwrites a square"][1:],
    "add_piece leaks": (
        ADD,
        ADD + "        CORNERS.setdefault(0, []).extend(self._data[position:][:1])\n",
    ),
    "spare cells": ("= grown, len(grown)", "= grown + [' '], len(grown)"),
    "air left on top": PYTHON["air left on top"][1:],
    "no rows go": (ROWS, ROWS + "        if self._width: return 0\n"),
    "an empty column crashes": (
        "        removed = 0\n",
        "        removed = 0 * len(self._data[0])\n",
    ),
    "wrong width change": (
        "self._heights[1:], self._data[1:]",
        "self._heights[:-1], self._data[:-1]",
    ),
    "column leaks": PYTHON["removed column never freed"][1:],
    "missing method": PYTHON["missing method"][1:],
    "unset heights": ("= [0] * width", "= [None] * width"),
}


def sets_of_faults():
    """The first is from a real complaint."""
    rng = random.Random(1)
    sets = [["only I and O", "air left on top", "wrong width change", "every square an O"]]
    sets += [["no rows go", "an empty column crashes", "air left on top"]]
    sets += [["only I and O", "add_piece leaks", "a row too high"]]
    return sets + [rng.sample(sorted(FAULTS), 4) for _ in range(3)]


@pytest.fixture(scope="module")
def scores():
    """By their faults. The sets overlap, so each class is checked once."""
    return {}


@pytest.mark.parametrize("together", sets_of_faults(), ids=", ".join)
def test_mending_a_mistake_never_lowers_the_score(tmp_path, scores, together):
    subsets = [frozenset(each) for size in range(5) for each in combinations(together, size)]
    for number, faults in enumerate(set(subsets) - scores.keys()):
        edits = [FAULTS[name] for name in sorted(faults)]
        scores[faults] = report_on(write_python(tmp_path / str(number), *edits)).score
    for faults in subsets:
        assert (scores[faults] == 100) == (not faults)
        for mended in faults:
            assert scores[faults - {mended}] >= scores[faults], (mended, faults)


def test_one_orientation_costs_little_and_shows_in_the_grid(check, tetris, tmp_path, golden):
    path = write_python(
        tmp_path / "a",
        (ADD, ADD + "        if (piece, rotation) == ('T', 90): rotation = 270\n"),
        (ADD, ADD + "        if (piece, rotation) == ('S', 0): raise NotImplementedError\n"),
        (ADD, ADD + "        if (piece, rotation) == ('J', 180): return\n"),
    )
    report = check(path)
    grid = {(p, r): s for p, row in report["orientations"].items() for r, s in row.items()}
    assert len(grid) == 28
    assert {place: each for place, each in grid.items() if each != "right"} == {
        ("T", "90"): "wrong",
        ("S", "0"): "not written",
        ("J", "180"): "not written",
    }
    assert list(areas(report).values()) == [10, 25 * 25 // 28, 20, 15, 10, 9, 9]
    assert "T      right        wrong        right" in tetris("check", path).out
    chosen = tetris("check", path, "--pieces", "oi").out
    golden(chosen, 100, 100)


def test_a_seed_adds_games_and_leaves_the_score(check, tmp_path):
    rare = "        if list(self._heights) == [4, 4, 3]: return 0\n"
    path = write_python(tmp_path / "a", (ROWS, ROWS + rare), PYTHON["lands too high"][1:])
    reports = [check(path, "--seed", seed) for seed in range(4)]
    assert len({str(report["areas"]) for report in reports}) == 1
    assert [report["random_games"] for report in reports] == [0, 600, 600, 600]


def test_each_method_is_judged_on_its_own(check, compiler, tmp_path):
    python = write_python(
        tmp_path / "a", ROW_TOO_HIGH, FAULTS["air left on top"], FAULTS["spare cells"]
    )
    cpp = write_cpp(
        tmp_path / "b",
        ("start = landing +", "start = 1 + landing +"),
        ("while (height > 0 &&", "while (false &&"),
        ("new char[height];", "new char[height + 1];"),
    )
    only_high = write_python(tmp_path / "c", ROW_TOO_HIGH)
    *both, third = check(python, cpp, only_high)["submissions"]
    for report in both:
        assert kinds(report)[:3] == ["lands-too-high", "oversized-array", "air-on-top"]
    assert list(areas(third).values())[:5] == [10, 0, 20, 15, 10]


def test_code_that_relies_on_a_terminator_earns_what_it_reaches(check, compiler, tmp_path):
    terminator = [
        ("new char[height];", "new char[height + 1]();"),
        ("new char[height] :", "new char[height + 1]() :"),
        ("row < heights[c]; ++row) squares", "data[c] && data[c][row]; ++row) squares"),
    ]
    high_z = "start = landing +", "start = (piece == 'Z') + landing +"
    alone, both = check(
        write_cpp(tmp_path / "a", *terminator), write_cpp(tmp_path / "b", *terminator, high_z)
    )["submissions"]
    assert (set(kinds(alone)), list(areas(alone).values())[:5]) == (
        {"oversized-array"},
        [10, 25, 20, 15, 10],
    )
    assert set(kinds(both)) == {"lands-too-high", "oversized-array"}
    assert "count_squares" in both["remarks"][-1] and both["score"] < alone["score"]


@pytest.mark.parametrize(
    "column",
    ["''.join({})", "bytearray(''.join({}).encode())", "__import__('numpy').array(list({}), 'U1')"],
)
def test_the_right_board_is_put_in_the_students_own_types(check, tmp_path, column):
    text = "[chr(c) if isinstance(c, int) else str(c) for c in {}]"
    same_type = f"        assert all(type(c) is type({column.format('[]')}) for c in self._data if c is not None)\n"
    path = write_python(
        tmp_path / "a",
        ROW_TOO_HIGH,
        (ROWS, ROWS + same_type),
        ("return self._data[c][row] if", f"return {text.format('self._data[c]')}[row] if"),
        ("grown[row] = self._data[c][row]", "grown[row] = self._at(c, row)"),
        ("= grown, len", f"= {column.format('grown')}, len"),
        ("old[:row] + old[row + 1 :]", text.format("[*old[:row], *old[row + 1 :]]")),
        ("cells[:height] or None", f"{column.format('cells[:height]')} if height else None"),
    )
    assert kinds(check(path)) == ["lands-too-high"]


def test_a_wrong_count_hides_no_rare_crash(tmp_path):
    crash = ("removed += 1\n", "removed += 1 // (self.get_max_height() > 1)\n")
    others = [crash, PYTHON["array does not shrink"][1:]]
    miscount = ("return removed", "return removed + 1")
    with_it = report_on(write_python(tmp_path / "a", *others, miscount))
    assert with_it.score <= report_on(write_python(tmp_path / "b", *others)).score
