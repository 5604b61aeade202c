"""Each mistake is reported once, and none hides another."""

import pytest

from tests.check.planted import report_on, write_cpp, write_python

pytestmark = pytest.mark.usefixtures("whole_check")

START = "  int landing = 0;"
ADD = "    def add_piece(self, piece, rotation, position):\n"
FILL = "row < height; ++row) grown[row] = piece"
LANDING = "start = landing +"

# The edits, then each finding's kind with the facts that its message must hold.
CPP = {
    "exit and an overflow": (
        [
            (START, "  if (piece == 'O' && rotation == 90) exit(0);\n" + START),
            (FILL, "row < height + (piece == 'J'); ++row) grown[row] = piece"),
        ],
        [("out-of-bounds", ["J"]), ("crash", ["add_piece('O', 90, 0)"])],
    ),
    "too high and too low": (
        [(LANDING, "start = (piece == 'L') - (piece == 'Z' && landing > 0) + landing +")],
        [("lands-too-high", ["L"]), ("overwrites-square", ["Z"])],
    ),
    "plain delete and a dangling column": (
        [
            ("delete[] data[c];  // outgrown", "delete data[c];"),
            ("data[c] = grown;", "data[c] = grown; delete[] grown;"),
        ],
        [("use-after-free", []), ("bad-free", ["delete[]"])],
    ),
    "five pieces not written": (
        [(START, "  if (piece != 'I' && piece != 'O') return;\n" + START)],
        [("wrong-shape", ["T", "Z", "S", "L", "J"])],
    ),
    "only 100 rows": (
        [("row = get_max_height() - 1;", "row = std::min(get_max_height(), 100) - 1;")],
        [("wrong-rows", [])],
    ),
    "only 255 columns": (
        [
            (
                "int c = 0; c < width; ++c) {\n    for (int row",
                "int c = 0; c < width % 256; ++c) {\n    for (int row",
            )
        ],
        [("wrong-result", ["count_squares"])],
    ),
    "recursion": (
        [("  reframe(-1, 0);", "  data[width - 1] = nullptr; remove_right_column();")],
        [("crash", ["recursion"])],
    ),
    "a local array": (
        [("++shape.length[c];", "++shape.length[c]; int marks[3]; marks[c] = 1;")],
        [("out-of-bounds", [])],
    ),
    "a column too short": (
        [("new char[height];", "new char[height - 1];")],
        [("out-of-bounds", [])],
    ),
    "leaks in two areas": (
        [("delete[] data[width - 1];", ""), ("delete[] data[c];  // outgrown", "")],
        [("leak", ["add_piece"]), ("leak", ["remove_right_column"])],
    ),
    "a leaked temporary": (
        [(START, "  int* spare = new int[4]; spare[0] = 0;\n" + START)],
        [("leak", [])],
    ),
    "a query that crashes hides nothing in destroy": (
        [
            ("int squares = 0;", "int squares = 0; abort();"),
            ("delete[] heights;  // last", "delete heights;"),
        ],
        [("crash", ["count_squares"]), ("bad-free", ["destroy"])],
    ),
    "an unset constructor hides nothing": (
        [("new int[w]()", "new int[w]"), ("while (height > 0 &&", "while (false &&")],
        [("uninitialised", ["heights[0]"]), ("air-on-top", [0])],
    ),
}
PYTHON = {
    "two exceptions": (
        [(ADD, ADD + "        {'S': lambda: 1 / 0, 'T': lambda: {}['x']}.get(piece, int)()\n")],
        [("crash", ["KeyError"]), ("crash", ["ZeroDivisionError"])],
    ),
    "recursion": (
        [("return self._width\n", "return self.get_width()\n")],
        [("crash", ["recursion"])],
    ),
    "a history": (
        [
            ("        self._width = width\n", "        self._width, self.undo = width, []\n"),
            (ADD, ADD + "        self.undo.append(self._data[position])\n"),
        ],
        [("leak", ["self.undo"]), ("extra-member", ["`undo`"])],
    ),
    "state shared by all boards": (
        [("= [0] * width", "= CORNERS.setdefault(width, [0] * width)")],
        None,
    ),
}


def assert_findings(golden, report, expected):
    """Mistakes that share their line make one finding, and the later ones are its effects."""
    told = list(report.findings)
    if len(told) < len(expected):
        [finding] = told
        told += [effect for effect in finding.effects if effect.kind == expected[-1][0]]
    assert [each.kind for each in told] == [kind for kind, _ in expected]
    for each, (_, facts) in zip(told, expected, strict=True):
        golden(each.message, *facts)


@pytest.mark.parametrize("name", CPP)
def test_cpp(compiler, tmp_path, name, golden):
    edits, expected = CPP[name]
    assert_findings(golden, report_on(write_cpp(tmp_path / "a", *edits)), expected)


def test_what_an_unset_constructor_would_hide_is_shown_on_a_board_put_right(compiler, tmp_path):
    edits, _ = CPP["an unset constructor hides nothing"]
    _, hidden = report_on(write_cpp(tmp_path / "a", *edits)).findings
    assert "put right" in hidden.script


@pytest.mark.parametrize("name", [name for name in PYTHON if PYTHON[name][1]])
def test_python(tmp_path, name, golden):
    edits, expected = PYTHON[name]
    assert_findings(golden, report_on(write_python(tmp_path / "a", *edits)), expected)


def test_state_that_all_boards_share_is_shown_or_named(tmp_path):
    path = write_python(tmp_path / "a", *PYTHON["state shared by all boards"][0])
    findings = report_on(path).findings
    assert any("shared" in finding.message for finding in findings)
