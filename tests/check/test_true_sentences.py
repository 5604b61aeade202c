"""A report says only what is so: causes stay apart, and every line that it marks has run."""

import pytest

from tests.check.long_classes import CPP as LONG
from tests.check.long_classes import PYTHON as LONG_PYTHON
from tests.check.long_classes import Slip, write_with
from tests.check.planted import CPP, kinds, line_of, write_cpp, write_python

ROWS = "    def remove_full_rows(self):\n"


def told(finding):
    return [finding["kind"], *(effect["kind"] for effect in finding["effects"])]


def test_air_on_top_is_no_effect_of_a_spare_cell(check, compiler, tmp_path):
    spare = ("height ? new char[height] :", "height ? new char[height + 1] :")
    findings = check(write_cpp(tmp_path / "a", spare, CPP["air left on top"][1:]))["findings"]
    assert sorted(map(told, findings)) == [["air-on-top"], ["oversized-array"]]


def test_a_height_that_leaves_its_array_behind_is_blamed(check, compiler, tmp_path):
    """The array was made in the same call, and fitted then."""
    keeps = "      if (!height) { heights[c] = 0; continue; }\n"
    folder = write_cpp(tmp_path / "a", ("      char* shrunk", keeps + "      char* shrunk"))
    [finding] = check(folder)["findings"]
    assert (finding["kind"], finding["source"]["text"].strip()) == (
        "oversized-array",
        keeps.strip(),
    )


def test_a_branch_that_writes_nothing_is_shown_as_a_range(check, compiler, tmp_path, golden):
    branch = "'T' && rotation == 90"
    slip = Slip(branch, "int base", "return; int base")
    [finding] = check(write_with(LONG, [slip], tmp_path / "a"))["findings"]
    first, last = finding["lines"]
    assert (first, first < slip.line_in(LONG.source) < last) == (
        line_of(tmp_path / "a/tetris.cpp", branch),
        True,
    )
    golden(finding["message"], "not known", first, last)


def test_a_line_that_did_not_run_is_not_marked(check, tmp_path):
    """The pattern for a landing fits the dead line too, and it is the later one."""
    dead = "        if piece == 'X':\n            landing = max(self._heights) - 1\n"
    loop = "        for c, (gap, length) in shape:\n"
    path = write_python(tmp_path / "a", ("- gap for", "for"), (loop, dead + loop))
    [finding] = check(path)["findings"]
    assert finding["source"]["line"] == line_of(path, "for c, (gap, _) in shape")


def test_a_warning_is_offered_if_its_line_ran(check, either_compiler, tmp_path):
    either = "rotation == 0 || rotation == 180"
    slip = Slip("'Z' && (rotation == 0", f"({either})", either)
    [finding] = check(write_with(LONG, [slip], tmp_path / "a"))["findings"]
    assert "'&&'" in finding["message"].replace("‘", "'").replace("’", "'")
    assert f"line {slip.line_in(LONG.source)}" in finding["message"]


def test_a_warning_is_not_offered_if_its_line_did_not_run(check, compiler, tmp_path):
    unset = ("  int squares = 0;", "  int squares = 0; if (squares = 0) return 0;")
    alone = check(write_cpp(tmp_path / "a", unset))
    [finding] = check(write_cpp(tmp_path / "b", unset, CPP["lands too high"][1:]))["findings"]
    assert kinds(alone) == ["compiler-warning"]
    assert "warn" not in finding["message"]


def test_a_rectangular_grid_is_one_mistake(check, tmp_path, golden):
    grown = "            self._data[c], self._heights[c] = grown, len(grown)\n"
    pads = (
        "        rows = max(self._heights)\n"
        "        self._data = [[self._at(c, r) for r in range(rows)] for c in range(self._width)]\n"
    )
    path = write_python(tmp_path / "a", (grown, grown + pads))
    [error] = [each for each in check(path)["findings"] if each["severity"] == "error"]
    assert (error["kind"], error["source"]["line"]) == (
        "oversized-array",
        line_of(path, "range(rows)"),
    )
    golden(error["message"], "allocates")


def test_endless_recursion_is_not_laid_on_shared_state(check, tmp_path, golden):
    path = write_python(tmp_path / "a", (ROWS, ROWS + "        return self.remove_full_rows()\n"))
    [finding] = check(path)["findings"]
    assert finding["source"]["line"] == line_of(path, "return self.remove_full_rows()")
    assert "shared" not in finding["message"]
    golden(finding["message"], "recursion")


def test_a_local_in_the_constructor_leaves_a_field_unset(check, compiler, tmp_path, golden):
    slip = Slip("Tetris::Tetris", "heights = new", "int* heights = new")
    first, *_ = check(write_with(LONG, [slip], tmp_path / "a"))["findings"]
    assert (first["kind"], first["source"]["line"]) == ("uninitialised", slip.line_in(LONG.source))
    golden(first["message"], "local `heights`")


def test_a_stage_does_not_pass_over_a_slip_in_destroy(tetris, whole_check, compiler, tmp_path):
    folder = write_cpp(tmp_path / "a", ("delete[] heights;  // last", "delete heights;"))
    lines = tetris("check", folder, "--stage", 1).out.splitlines()
    [row] = [line for line in lines if line.startswith("destroy ")]
    assert "error 1" in row
    assert "35 of 40" in lines[-2]


@pytest.mark.parametrize("kind", ["std::unique_ptr<int[]>", "std::vector<int>"])
def test_a_field_of_another_type_is_named(tetris, whole_check, compiler, tmp_path, kind, golden):
    (tmp_path / "tetris.h").write_text(
        "#include <memory>\n#include <vector>\nclass Tetris {\n public:\n  Tetris(int w) {}\n"
        f"  void destroy() {{}}\n private:\n  int width;\n  {kind} heights;\n  char** data;\n}};\n"
    )
    result = tetris("check", tmp_path / "tetris.h")
    assert result.status == 2
    golden(result.err, "heights", kind)


def test_an_else_branch_is_for_the_rotations_that_remain(check, compiler, tmp_path):
    branch = "'S' && (rotation == 90"
    slips = [
        Slip(branch, "base = heights[position + 1];", "base = heights[position + 1] + 1;"),
        Slip(branch, " && (rotation == 90 || rotation == 270)", ""),
    ]
    [finding] = check(write_with(LONG, slips, tmp_path / "a"))["findings"]
    first, last = finding["lines"]
    assert first == slips[1].line_in(LONG.source) < slips[0].line_in(LONG.source) < last


def test_a_constructors_spare_entry_is_not_laid_on_another_method(check, tmp_path):
    slips = [
        Slip("def __init__", "[0] * width", "[0] * (width + 1)"),
        Slip("def remove_left_column", "self.data[i + 1]", "self.data[i]"),
        Slip("def remove_left_column", "self.heights = heights", "self.heights = self.heights[1:]"),
    ]
    findings = check(write_with(LONG_PYTHON, slips, tmp_path / "a"))["findings"]
    [spare] = [each for each in findings if "entries" in str(each)]
    assert spare["source"]["line"] == slips[0].line_in(LONG_PYTHON.source)


def test_a_height_that_is_overwritten_is_not_called_uninitialised(check, tmp_path):
    path = write_python(tmp_path / "a", ("= grown, len(grown)", "= grown, grown"))
    [finding] = check(path)["findings"]
    assert finding["kind"] == "wrong-squares" and "not set to a number" in finding["message"]
