"""One typo gives one finding, at the line to fix, in words that are true."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pytest

from tests.check.planted import FIXTURES, GROWS, kinds, line_of, write_cpp, write_python
from tests.wording import assert_facts
from tetris.homework.judge.findings import TITLES

TOP = "namespace {"
START = "  int landing = 0;"
CONSTRUCTOR = ": width(w), heights(new int[w]()), data(new char*[w]()) {}"


class Typo(NamedTuple):
    edits: list
    kind: str
    line: str  # part of the line that must be shown
    facts: Sequence = ()  # that the message must hold
    effects: tuple = ()
    named_line: str = ""  # part of another line, whose number the message must hold


# What goes unseen when the course's program happens to print the right boards.
UNSEEN_BY_EYE = {
    "an unset local": Typo(
        [(START, "  int landing;")], "uninitialised", "int landing;", ["`landing`"]
    ),
    "an unset array on the heap": Typo(
        [(START, "  int* need = new int[2];\n  int landing = need[1] > 0;\n  delete[] need;")],
        "uninitialised", "new int[2]", [1],
    ),
    "strncpy reads past a column": Typo(
        [("    delete[] data[c];  // outgrown", "    char copy[400];\n    if (data[c]) strncpy(copy, data[c], 399);\n    delete[] data[c];")],
        "out-of-bounds", "strncpy(copy",
    ),
    "strchr reads past a column": Typo(
        [("    data[c] = grown;", "    if (strchr(grown, '#')) return;\n    data[c] = grown;")],
        "out-of-bounds", "strchr(grown",
    ),
    "an index of a std::array": Typo(
        [(TOP, f"#include <array>\n{TOP}"), (START, f"  std::array<int, 4> marks = {{}};\n  marks[4] = 1;\n{START}")],
        "out-of-bounds", "marks[4]", [4, "std::array", 4],
    ),
    "strdup leaks": Typo(
        [(START, f'  {{\n    char* name = strdup("T");\n    name[0] = piece;\n  }}  // here\n{START}')],
        "leak", "}  // here", ["`name`"],
    ),
    "a helper has no return": Typo(
        [(TOP, f"bool check() {{\n}}  // here\n{TOP}"), (START, f"  check();\n{START}")],
        "missing-return", "}  // here", ["`check`"],
    ),
    "no return of a string": Typo(
        [(TOP, f"#include <string>\nstd::string name() {{\n}}  // here\n{TOP}"), (START, f"  name();\n{START}")],
        "missing-return", "}  // here",
    ),
    "no return of a pointer": Typo(
        [(TOP, f"char* make(int) {{\n}}  // here\n{TOP}"), (GROWS, "char* grown = make(height);")],
        "missing-return", "}  // here",
    ),
    "no return of a struct": Typo([("  return shape;\n}", "}  // here")], "missing-return", "}  // here"),
    "a dangling string": Typo(
        [(TOP, f"#include <string>\n{TOP}"), (START, f"  const char* text = std::string(40, 'a').c_str();\n  if (text[0] == 7) return;\n{START}")],
        "use-after-free", "text[0] == 7",
    ),
}  # fmt: skip
CLASSICS = {
    "round brackets": Typo(
        [(GROWS, "char* grown = new char(height);")],
        "out-of-bounds", "new char(height)", ["`new char[n]`"], ("bad-free",),
    ),
    "round brackets beside another new": Typo(
        [("new int[w]()", "new int(w)")], "undersized-array", "new int(w)", ["`new int[n]`"]
    ),
    "malloc for new": Typo(
        [(GROWS, "char* grown = (char*)malloc(height);")], "bad-free", "malloc(height)", ["`new[]`"]
    ),
    "a local array for a column": Typo(
        [(GROWS, "char grown[height];")], "uninitialised", "char grown[height];", ["`grown`"]
    ),
    "a local hides a field": Typo(
        [(CONSTRUCTOR, "{\n  width = w;\n  int* heights = new int[w]();\n  data = new char*[w]();\n}")],
        "uninitialised", "int* heights =", ["`heights`"], ("leak",),
    ),
}  # fmt: skip
LINES = {
    "a wrong landing": Typo(
        [(" - shape.gap[i]);", ");")], "lands-too-high", "landing = std::max"
    ),
    "an assignment for a comparison": Typo(
        [("  int x[4], y[4];", "  if (rotation = 0) piece = 'O';\n  int x[4], y[4];")],
        "wrong-shape", "", named_line="if (rotation = 0)",
    ),
    "only one row goes": Typo(
        [("      heights[c] = height;\n    }\n", "      heights[c] = height;\n    }\n    break;\n")],
        "wrong-rows", "data[c][row] == ' '", [1, 2],
    ),
    "a leak": Typo(
        [("delete[] data[c];  // outgrown", "")], "leak", "data[c] = grown;", named_line=GROWS
    ),
    "a leak by an early return": Typo(
        [("  int removed = 0;", "  int* rows = new int[1];\n  if (!get_max_height()) return 0;\n  delete[] rows;\n  int removed = 0;")],
        "leak", "return 0;",
    ),
    "a leak by an early return, before a loop with its own jumps": Typo(
        [("  int removed = 0;", "  int* rows = new int[1];\n  if (!get_max_height()) return 0;\n  int removed = 0;"),
         ("  return removed;", "  delete[] rows;\n  return removed;")],
        "leak", "return 0;",
    ),
    "an array that is too large at once": Typo(
        [(GROWS, "char* grown = new char[height + 1];")], "oversized-array", "new char[height + 1]"
    ),
    "an array that does not shrink": Typo(
        [("height ? new char[height] : nullptr;", "height ? data[c] : nullptr;"),
         ("      delete[] data[c];  // too tall\n      data[c] = shrunk;\n      heights[c] = height;",
          "      if (!height) delete[] data[c];\n      data[c] = shrunk;\n      heights[c] = height;  // here")],
        "oversized-array", "// here",
    ),
    "an array that is too short": Typo(
        [(GROWS, "char* grown = new char[height - 1];")], "out-of-bounds", "new char[height - 1]"
    ),
    "a column too short, that grows a cell at a time": Typo(
        [(GROWS, "char* grown = nullptr;\n    for (int n = 1; n <= height; ++n) {\n      delete[] grown;\n"
                  "      grown = new char[n - 1];\n      grown[n - 1] = ' ';\n    }")],
        "out-of-bounds", "new char[n - 1]",
    ),
    "a height that add_piece forgets": Typo(
        [("    heights[c] = height;\n  }\n}", "  }\n}")],
        "wrong-squares", "data[c] = grown;", ["heights[0]", 0],
    ),
    "a height that is too low": Typo(
        [("    heights[c] = height;\n  }\n}", "    heights[c] = height - (piece == 'O');\n  }\n}")],
        "wrong-shape", "heights[c] = height - ", [], ("oversized-array",),
    ),
    "a height that is forgotten": Typo(
        [("      data[c] = shrunk;\n      heights[c] = height;", "      data[c] = shrunk;")],
        "undersized-array", "data[c] = shrunk;", [], ("out-of-bounds", "crash"),
    ),
    "a width that is forgotten": Typo(
        [("  width += growth;", "")], "wrong-width", "data = new_data;"
    ),
    "a landing that skips a column": Typo(
        [(f"{START}\n  for (int i = 0;", f"{START}\n  for (int i = 1;")],
        "overwrites-square", "void Tetris::add_piece", ["not known"],
    ),
    "a branch that works out no landing": Typo(
        [(f"{START}\n  for (int i = 0;", f"{START}\n  if (piece == '?') {{\n  for (int i = 0;"),
         ("shape.gap[i]);\n  }\n", "shape.gap[i]);\n  }\n  } else {\n  landing = 0;\n  }\n")],
        "overwrites-square", "void Tetris::add_piece", ["not known"],
    ),
    "an overrun in a shared helper": Typo(
        [("c + shift < 0 || ", "")], "out-of-bounds", "new_heights[c + shift] = heights[c];", [-1]
    ),
    "a hang in a shared helper": Typo(
        [("    if (c + shift < 0 ||", "    while (growth < 0) {}\n    if (c + shift < 0 ||")], "hang", "while (growth < 0)"
    ),
    "pointers left unset": Typo(
        [("data(new char*[w]())", "data(new char*[w])")],
        "uninitialised", "data(new char*[w])", [], ("bad-free", "stale-pointer"),
    ),
    "a square that is never written": Typo(
        [("row < height; ++row) grown[row] = ' ';", "row < start; ++row) grown[row] = ' ';"),
         ("row = start; row < height", "row = start + (piece == 'S'); row < height")],
        "uninitialised", "new char[height]", ["'S'"],
    ),
}  # fmt: skip
CPP = UNSEEN_BY_EYE | CLASSICS | LINES
PYTHON = {
    "a misspelt __init__": Typo(
        [("def __init__", "def _init_")], "crash", "def _init_", ["`__init__`"]
    ),
    "a field without self": Typo(
        [("self._heights = [0] * width", "_heights = [0] * width")],
        "missing-field", "_heights = [0]", ["`self.heights`"],
    ),
    "a width that is no number": Typo(
        [("self._width = width\n", "self._width = width,\n")], "missing-field", "def __init__"
    ),
    "a field that is None": Typo(
        [("self._data = [None] * width", "self._data = None")], "missing-field", "def __init__", ["`data`"]
    ),
    "new heights for the old columns": Typo(
        [("for c in range(self._width):\n            self._data[c], self._heights[c] = None, 0",
          "self._heights = [0] * self._width")],
        "oversized-array", "[0] * self._width",
    ),
    "a field that is never used": Typo(
        [("_heights", "_tops"), ("self._tops = [0] * width", "heights = [0] * width")],
        "missing-field", "heights = [0]", ["`self.heights`"],
    ),
    "a list that is resized in place": Typo(
        [("self._reframe(self._heights + [0],", "self._heights += [0]\n        self._reframe(self._heights,")],
        "resized-in-place", "self._heights += [0]",
    ),
    "a wrong landing": Typo([("- gap for", "for")], "lands-too-high", "landing = max("),
    "a wrong argument for a shared helper": Typo(
        [("self._heights[1:], self._data[1:]", "self._heights[2:], self._data[2:]")],
        "wrong-width", "self._heights[2:]", ["`_reframe`"],
    ),
}  # fmt: skip


@pytest.fixture
def assert_named(check, golden):
    def check_and_compare(path, typo):
        [error] = [each for each in check(path)["findings"] if each["severity"] == "error"]
        assert error["kind"] == typo.kind
        assert typo.line in error["source"]["text"]
        assert set(typo.effects) <= {effect["kind"] for effect in error["effects"]}
        lines = [line_of(path / "tetris.cpp", typo.named_line)] if typo.named_line else []
        assert_facts(error["message"], *typo.facts, *lines)
        golden(error["message"].partition(" The compiler warns")[0])  # each has its own words

    return check_and_compare


@pytest.mark.parametrize("name", CPP)
def test_cpp(assert_named, tmp_path, either_compiler, name):
    assert_named(write_cpp(tmp_path / "a", *CPP[name].edits), CPP[name])


@pytest.mark.parametrize("name", PYTHON)
def test_python(assert_named, tmp_path, name):
    assert_named(write_python(tmp_path / "a", *PYTHON[name].edits), PYTHON[name])


def test_an_effect_is_told_as_the_findings_own_script_shows_it(check, tmp_path, compiler, golden):
    unset = ("new int[width + growth]();", "new int[width + growth];")
    beyond = ("  width += growth;", "  width += growth;\n  if (growth > 0) heights[width] = 0;")
    [finding] = check(write_cpp(tmp_path / "a", unset, beyond))["findings"]
    assert finding["script"] == "Tetris t(1);\nt.add_right_column();\n"
    [effect] = finding["effects"]
    golden(effect["message"], "add_right_column", "index 2")
    assert "another game" not in effect["message"]


def test_a_stale_pointer_is_listed_under_the_method_that_left_it(
    tetris, tmp_path, compiler, golden, whole_check
):
    folder = write_cpp(tmp_path / "a", ("    data[c] = nullptr;\n", ""), second_edition=True)
    where = re.search(r"^ 1\. .*\n    (.*)", tetris("check", folder).out, re.MULTILINE)[1]
    assert where.startswith("clear ")
    golden(where)


def test_an_empty_clear_is_named_before_its_stage(check, tmp_path, compiler, golden):
    source = (FIXTURES / "cpp/tetris.cpp").read_text()
    clear = source[source.index("void Tetris::clear") : source.rindex("#endif")]
    edits = [
        (clear, "void Tetris::clear() {}\n"),
        ("for (int c = 0; c < width; ++c) delete[] data[c];", "clear();"),
    ]
    [finding] = check(write_cpp(tmp_path / "a", *edits, second_edition=True), "--stage", 2)[
        "findings"
    ]
    golden(finding["message"], "clear", "empty")
    a_strings = [
        (TOP, f"#include <string>\n{TOP}"),
        (START, "  std::string s; s.clear(); int landing = 1;"),
    ]
    folder = write_cpp(tmp_path / "b", edits[0], *a_strings, second_edition=True)
    [finding] = check(folder, "--stage", 2)["findings"]
    assert finding["kind"] == "lands-too-high" and "clear" not in finding["message"]


def test_effects_are_listed_in_each_kind_of_report(tetris, tmp_path, compiler, whole_check):
    folder = write_cpp(tmp_path / "a", *CPP["a height that is too low"].edits)
    for name in ("text", "html", "gradescope", "submitty"):
        said = tetris("check", folder, "--pieces", "O", "--format", name).out
        assert_facts(said, "probably", TITLES["oversized-array"])


def test_a_class_with_no_copy_constructor(assert_named, tmp_path, compiler):
    declared = "  Tetris(const Tetris& other);\n  Tetris& operator=(const Tetris& other);\n"
    source = (FIXTURES / "cpp/tetris.cpp").read_text()
    written = source[source.index("Tetris::Tetris(const") : source.index("void Tetris::clear")]
    folder = write_cpp(
        tmp_path / "a", (written, ""), second_edition=True, header_edits=[(declared, "")]
    )
    assert_named(
        folder, Typo([], "shared-array", "class Tetris", ["copy constructor", "operator="])
    )


@pytest.mark.parametrize(
    "typo",
    [
        Typo(
            [("if (this == &other) return *this;", "")], "uninitialised", "operator=", ["`a = a`"]
        ),
        Typo(
            [("{ copy_from(other); }", "{ *this = other; }")],
            "uninitialised",
            "delete[] data[c];",
            named_line="{ *this = other; }",
        ),
        Typo([("delete[] heights;  // last", "")], "leak", "delete[] data;", ["destructor"]),
        Typo(
            [
                ("data = new char*[width];", "data = new char*[width]();"),
                ("other.heights[c];\n", "other.heights[c];\n    if (heights[c]) continue;\n"),
            ],
            "undersized-array",
            "heights[c] = other.heights[c];",
            ["null"],
        ),
    ],
)
def test_the_second_edition(assert_named, tmp_path, compiler, typo):
    assert_named(write_cpp(tmp_path / "a", *typo.edits, second_edition=True), typo)


def test_an_unset_local_hides_no_second_one(check, tmp_path, compiler):
    edit = "  int removed = 0;", "  int first, removed;\n  if (first) removed += 1;"
    second = "int first, removed;", "int first;\n  int removed;"
    [error] = check(write_cpp(tmp_path / "a", edit, second))["findings"]
    said = " ".join(each["message"] for each in [error, *error["effects"]])
    assert "`first`" in said
    assert "`removed`" in said


def test_a_method_that_calls_a_wrong_query_says_so(check, tmp_path, compiler, golden):
    report = check(write_cpp(tmp_path / "a", ("heights + width); }", "heights + width) - 1; }")))
    query, rows = report["findings"]
    assert query["methods"] == ["get_max_height"]
    golden(rows["message"], "get_max_height")


def test_a_class_named_in_lower_case(assert_named, tmp_path, compiler):
    folder = write_cpp(tmp_path / "a", ("Tetris", "tetris"), header_edits=[("Tetris", "tetris")])
    assert_named(folder, Typo([], "missing-field", "class tetris", ["`tetris`"]))


@pytest.mark.parametrize(
    "harmless",
    [
        "int copy[4], other[4]; copy[0] = 1; memcpy(other, copy, sizeof copy);",
        "int* spare = new int[2]; int kept = spare[0]; kept = 1; delete[] spare;",
        "int later; if (piece) later = 1; else later = 2; if (later > 5) return;",
    ],
)
def test_an_unset_value_that_changes_nothing_is_no_mistake(check, tmp_path, compiler, harmless):
    report = check(write_cpp(tmp_path / "a", (START, f"  {harmless}\n{START}")), "--pieces", "OT")
    assert (report["findings"], report["score"]) == ([], 100)


def test_a_warning_is_a_note_even_when_strict(check, tmp_path, either_compiler):
    folder = write_cpp(tmp_path / "a", (START, f"  char p;\n  if (p = 'J') p = 0;\n{START}"))
    report = check(folder, "--strict", "--pieces", "O")
    assert (kinds(report), report["score"], report["passed"]) == (["compiler-warning"], 100, True)
    assert report["findings"][0]["source"]["text"] == "if (p = 'J') p = 0;"


def test_a_harmless_read_hides_no_wrong_landing(check, tmp_path, compiler):
    read = "  int* spare = new int[4]();\n  int unused = spare[4];\n  delete[] spare;\n"
    report = check(write_cpp(tmp_path / "a", (START, read + START), (" - shape.gap[i]);", ");")))
    assert kinds(report) == ["lands-too-high", "out-of-bounds"]
    # By the model, these are the orientations with a gap under one of their columns.
    seen = "T at 0, 90 and 270; Z and S at every rotation; L at 90 and 180; J at 180 and 270."
    assert report["findings"][0]["message"].endswith(seen)
    standings = [each for row in report["orientations"].values() for each in row.values()]
    assert standings.count("wrong") == 15


def test_an_empty_query_comes_before_the_method_that_calls_it(check, tmp_path, compiler, golden):
    in_cpp = write_cpp(tmp_path / "a", ("*std::max_element(heights, heights + width)", "0"))
    in_python = write_python(tmp_path / "b", ("return max(self._heights)", "return 0"))
    for report in check(in_cpp, in_python)["submissions"]:
        query, caller = report["findings"]
        assert (query["kind"], query["methods"]) == ("missing-method", ["get_max_height"])
        golden(caller["message"], "get_max_height", "empty")


def test_a_misspelt_field_is_named(check, tmp_path, golden):
    edit = "self._heights = [0] * width", "self._height = [0] * width"
    first, *_ = check(write_python(tmp_path / "a", edit))["findings"]
    assert first["source"]["text"] == edit[1]
    golden(first["message"], "`_height`", "`heights`")


def test_a_stray_read_comes_before_the_leak_that_it_causes(check, tmp_path, compiler):
    edit = "delete[] data[width - 1];", "delete[] data[width];"
    first, *_ = check(write_cpp(tmp_path / "a", edit))["findings"]
    assert first["source"]["text"] == edit[1]


def test_spare_entries_of_a_new_board_mislead_no_other_method(check, tmp_path):
    spare = ("[0] * width", "[0] * (width + 1)"), ("[None] * width", "[None] * (width + 1)")
    report = check(write_python(tmp_path / "a", *spare))
    [finding] = report["findings"]
    assert (finding["kind"], finding["methods"]) == ("oversized-array", ["the constructor"])
    worse = check(write_python(tmp_path / "b", *spare, ("[0] * (width", "[1] * (width")))
    assert 88 <= report["score"] >= worse["score"]
