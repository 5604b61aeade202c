"""Each mistake is reported once, and none hides another."""

import pytest

from tests.cases import quick_sample
from tests.check.planted import report_on, write_cpp, write_python

START = "  int landing = 0;"
ADD = "    def add_piece(self, piece, rotation, position):\n"
FILL = "row < height; ++row) grown[row] = piece"
LANDING = "start = landing +"

# The edits, then each finding's kind with words that it must hold.
CPP = {
    "exit and an overflow": (
        [
            (START, "  if (piece == 'O' && rotation == 90) exit(0);\n" + START),
            (FILL, "row < height + (piece == 'J'); ++row) grown[row] = piece"),
        ],
        [("out-of-bounds", "J at every rotation"), ("crash", "add_piece('O', 90, 0)")],
    ),
    "too high and too low": (
        [(LANDING, "start = (piece == 'L') - (piece == 'Z' && landing > 0) + landing +")],
        [("overwrites-square", "Seen with Z at"), ("lands-too-high", "Seen with L at every")],
    ),
    "plain delete and a dangling column": (
        [
            ("delete[] data[c];  // outgrown", "delete data[c];"),
            ("data[c] = grown;", "data[c] = grown; delete[] grown;"),
        ],
        [("use-after-free", "points to freed memory"), ("bad-free", "not with delete[]")],
    ),
    "five pieces not written": (
        [(START, "  if (piece != 'I' && piece != 'O') return;\n" + START)],
        [("wrong-shape", "Seen with T, Z, S, L and J at every rotation")],
    ),
    "only 100 rows": (
        [("row = get_max_height() - 1;", "row = std::min(get_max_height(), 100) - 1;")],
        [("wrong-rows", "should go")],
    ),
    "only 255 columns": (
        [
            (
                "int c = 0; c < width; ++c) {\n    for (int row",
                "int c = 0; c < width % 256; ++c) {\n    for (int row",
            )
        ],
        [("wrong-result", "count_squares")],
    ),
    "recursion": (
        [("  reframe(-1, 0);", "  data[width - 1] = nullptr; remove_right_column();")],
        [("crash", "endless recursion")],
    ),
    "a local array": (
        [("++shape.length[c];", "++shape.length[c]; int marks[3]; marks[c] = 1;")],
        [("out-of-bounds", "outside a local or global array")],
    ),
    "a column too short": (
        [("new char[height];", "new char[height - 1];")],
        [("out-of-bounds", "it writes index")],
    ),
    "leaks in two areas": (
        [("delete[] data[width - 1];", ""), ("delete[] data[c];  // outgrown", "")],
        [("leak", "add_piece"), ("leak", "In remove_right_column")],
    ),
    "a leaked temporary": (
        [(START, "  int* spare = new int[4]; spare[0] = 0;\n" + START)],
        [("leak", "which that same call allocated")],
    ),
    "a query that crashes hides nothing in destroy": (
        [
            ("int squares = 0;", "int squares = 0; abort();"),
            ("delete[] heights;  // last", "delete heights;"),
        ],
        [("crash", "count_squares"), ("bad-free", "In destroy")],
    ),
    "an unset constructor hides nothing": (
        [("new int[w]()", "new int[w]"), ("while (height > 0 &&", "while (false &&")],
        [("uninitialised", "heights[0] is not set"), ("air-on-top", "its squares end at 0")],
    ),
}
PYTHON = {
    "two exceptions": (
        [(ADD, ADD + "        {'S': lambda: 1 / 0, 'T': lambda: {}['x']}.get(piece, int)()\n")],
        [("crash", "KeyError"), ("crash", "ZeroDivisionError")],
    ),
    "recursion": (
        [("return self._width\n", "return self.get_width()\n")],
        [("crash", "endless recursion")],
    ),
    "a history": (
        [
            ("        self._width = width\n", "        self._width, self.undo = width, []\n"),
            (ADD, ADD + "        self.undo.append(self._data[position])\n"),
        ],
        [("leak", "self.undo still holds it"), ("extra-member", "`undo`")],
    ),
    "state shared by all boards": (
        [("= [0] * width", "= CORNERS.setdefault(width, [0] * width)")],
        None,
    ),
}


def assert_findings(report, expected):
    """Mistakes that share their line make one finding, and the later ones are its effects."""
    told = list(report.findings)
    if len(told) < len(expected):
        [finding] = told
        told += [effect for effect in finding.effects if effect.kind == expected[-1][0]]
    assert [each.kind for each in told] == [kind for kind, _ in expected]
    for each, (_, words) in zip(told, expected, strict=True):
        assert words in each.message


@pytest.mark.parametrize("name", quick_sample(CPP))
def test_cpp(compiler, tmp_path, name):
    edits, expected = CPP[name]
    assert_findings(report_on(write_cpp(tmp_path / "a", *edits)), expected)


@pytest.mark.slow
def test_what_an_unset_constructor_would_hide_is_shown_on_a_board_put_right(compiler, tmp_path):
    edits, _ = CPP["an unset constructor hides nothing"]
    _, hidden = report_on(write_cpp(tmp_path / "a", *edits)).findings
    assert "put right" in hidden.script


@pytest.mark.parametrize("name", quick_sample([name for name in PYTHON if PYTHON[name][1]]))
def test_python(tmp_path, name):
    edits, expected = PYTHON[name]
    assert_findings(report_on(write_python(tmp_path / "a", *edits)), expected)


def test_state_that_all_boards_share_is_shown_or_named(tmp_path):
    path = write_python(tmp_path / "a", *PYTHON["state shared by all boards"][0])
    findings = report_on(path).findings
    assert any("shared" in finding.message for finding in findings)
