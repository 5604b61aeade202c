"""A board that the checker puts right can only add points, and causes no finding."""

import pytest

from tests.check.planted import CPP, areas, kinds, sized, write_cpp, write_python

ONE_HEIGHT_WRONG = (
    "    heights[c] = height;\n  }\n}",
    "    heights[c] = height - (piece == 'J' && rotation == 180 && i == 1);\n  }\n}",
)
WITHOUT_THE_LAST = "self._reframe(self._heights[:-1], self._data[:-1])"
T_IS_NOT_WRITTEN = "  if (piece == 'T') return;\n  int landing = 0;"
# A count that add_piece keeps, and that count_squares believes unless a row or a column has gone.
COUNTING = [
    ("  int landing = 0;", T_IS_NOT_WRITTEN + " if (count >= 0) count += 4;"),
    ("  int squares = 0;", "  if (count >= 0) return count;\n  int squares = 0;"),
    ("    ++removed;", "    ++removed; count = -1;"),
    ("  width += growth;", "  width += growth; count = -1;"),
]


def test_unset_pointers_of_empty_columns_get_no_arrays(check, compiler, tmp_path):
    unset = [
        ("data(new char*[w]())", "data(new char*[w])"),
        ("delete[] data[c];", "if (heights[c]) delete[] data[c];"),
        ("delete[] data[0];", "if (heights[0]) delete[] data[0];"),
        ("delete[] data[width - 1];", "if (heights[width - 1]) delete[] data[width - 1];"),
    ]
    with_null = write_cpp(tmp_path / "a", ONE_HEIGHT_WRONG, *unset[1:])
    without = write_cpp(tmp_path / "b", ONE_HEIGHT_WRONG, *unset)
    first, second = check(with_null, without)["submissions"]
    assert (kinds(first), kinds(second)) == (["wrong-shape"], ["wrong-shape", "stale-pointer"])
    assert first["score"] == second["score"]


def test_a_fourth_field_causes_no_finding(check, compiler, tmp_path, golden):
    field = ("  int width;", "  int count = 0, width;")
    report = check(write_cpp(tmp_path / "a", *COUNTING, header_edits=[field]))
    assert kinds(report) == ["wrong-shape", "extra-member"]
    # What is not reached is part of the cost of the error that is in the way.
    assert sum(each["cost"] for each in report["findings"]) == 100 - report["score"]
    golden(report["remarks"][-1], "count_squares", "`count`")


def test_nor_does_a_count_that_is_kept_outside_the_class(check, compiler, tmp_path, golden):
    table = [
        ("namespace {", "#define count counts[(size_t)this % 61]\nint counts[64];\nnamespace {"),
        ("data(new char*[w]()) {}", "data(new char*[w]()) { count = 0; }"),
    ]  # fmt: skip
    report = check(write_cpp(tmp_path / "a", *COUNTING, *table))
    assert kinds(report) == ["wrong-shape"]
    golden(report["remarks"][-1], "count_squares")


def test_a_fourth_field_excuses_no_mistake_that_the_class_makes_alone(check, compiler, tmp_path):
    field = ("  int width;", "  int count = 0, width;")
    wrong = ("count += 4", "count += 3")
    report = check(write_cpp(tmp_path / "a", *COUNTING, wrong, header_edits=[field]))
    assert kinds(report) == ["wrong-shape", "wrong-result", "extra-member"]
    assert "put right" not in report["findings"][1]["script"]


def test_a_terminator_is_kept_though_the_first_piece_crashes(check, compiler, tmp_path):
    folder = write_cpp(
        tmp_path / "a",
        ("new char[height];", "new char[height + 1]();"),
        ("new char[height] :", "new char[height + 1]() :"),
        ("row < heights[c]; ++row) squares", "data[c] && data[c][row]; ++row) squares"),
        ("  int landing = 0;", "  if (piece == 'Z') abort();\n  int landing = 0;"),
    )
    assert set(kinds(check(folder))) == {"crash", "oversized-array"}


def test_fields_that_cannot_be_set_cause_no_finding(check, tmp_path, golden):
    guard = (
        "    def __setattr__(self, name, value):\n"
        "        if sys._getframe(1).f_locals.get('self') is not self:\n"
        "            raise AttributeError(name)\n"
        "        object.__setattr__(self, name, value)\n\n"
        "    def get_width(self):"
    )
    path = write_python(
        tmp_path / "a",
        ("CORNERS = {", "import sys\nCORNERS = {"),
        ("    def get_width(self):", guard),
        ("        shape = list(", "        if (piece, rotation) == ('J', 90): return\n        shape = list("),
    )  # fmt: skip
    report = check(path)
    assert kinds(report) == ["wrong-shape"]
    assert report["findings"][0]["cost"] == 100 - report["score"]
    golden(report["remarks"][-1])


@pytest.mark.parametrize(
    ("edit", "method"),
    [
        ((WITHOUT_THE_LAST, "self._width -= 1; self._data = self._data[:-1]"), "remove_right_column"),
        ((WITHOUT_THE_LAST, "self._reframe(self._heights[:-1], self._data[:])"), "remove_right_column"),
        (("self._data[c], self._heights[c] = None, 0", "self._heights[c] = 0"), "clear"),
    ],
    ids=["heights", "data", "columns"],
)  # fmt: skip
def test_an_array_that_fails_to_shrink_misleads_no_other_method(check, tmp_path, edit, method):
    report = check(write_python(tmp_path / "a", edit))
    [finding] = report["findings"]
    assert (finding["kind"], finding["methods"]) == ("oversized-array", [method])
    assert (finding["effects"], report["score"]) == ([], 95)


def test_a_column_that_is_never_outgrown_is_not_made_too_short(check, tmp_path):
    path = write_python(
        tmp_path / "a",
        ('grown = [" "] * (landing + gap + length)', 'grown = self._data[c] or [" "] * 2000'),
        (
            "for row in range(self._heights[c]):\n                grown[row] = self._data[c][row]",
            "for row in range(self._heights[c], landing + gap + length):\n                grown[row] = ' '",
        ),
        ("grown[landing + gap :] =", "grown[landing + gap : landing + gap + length] ="),
        ("= grown, len(grown)", "= grown, landing + gap + length"),
        ("cells = old[:row] + old[row + 1 :]", "cells = old[:row] + old[row + 1 : self._heights[c]]"),
        ("self._data[c], self._heights[c] = cells[:height] or None, height",
         "old[: len(cells)], self._heights[c] = cells, height"),
    )  # fmt: skip
    report = check(path)
    assert set(kinds(report)) == {"oversized-array"}
    assert areas(report)["add_piece"] == 25
    assert report["remarks"] == []  # so no case is left out of the score


def test_air_in_a_column_whose_height_is_forgotten_is_no_habit(check, tmp_path):
    edit = "self._data[c], self._heights[c] = grown, len(grown)", "self._data[c] = grown"
    assert areas(check(write_python(tmp_path / "a", edit)))["remove_full_rows"] == 20


@pytest.mark.parametrize("slip", [CPP["air left on top"][1:], ("landing = 0;", "landing = 1;")])
def test_room_that_goes_by_the_height_is_not_overrun(check, compiler, tmp_path, slip):
    report = check(write_cpp(tmp_path / "a", *sized("n = (height + 7) / 8 * 8;"), slip))
    assert "out-of-bounds" not in kinds(report)
