"""The score follows the lesson: its caps, what one slip costs, and what the handout forbids."""

from itertools import combinations

import pytest

from tests.check.planted import (
    CPP,
    GROWS,
    PYTHON,
    SHRINKS,
    kinds,
    messages,
    sized,
    write_cpp,
    write_python,
)
from tetris.homework.runner.cpp.source.index import CppIndex

ADD = "    def add_piece(self, piece, rotation, position):\n"
KEEP = "globals().setdefault('kept', []).append"
APPENDS = (
    "self._data[c], self._heights[c] = grown, len(grown)",
    "self._data[c] = self._data[c] or []; self._data[c][:] = grown; self._heights[c] = len(grown)",
)
VECTOR = ("int landing = 0;", "std::vector<int> spare(3); int landing = 0;")
PADDED = [
    (GROWS, "char* grown = new char[height + 1]();"),
    (SHRINKS, "height ? new char[height + 1]() :"),
]
OVER_READ = (
    "row < heights[c]; ++row) squares += data[c][row] != ' ';",
    "data[c] && row <= heights[c]; ++row) squares += data[c][row] != ' ' && row < heights[c];",
)
NO_DELETE = [
    (each, ";")
    for each in (
        "delete[] data[c];",
        "delete[] data[0];",
        "delete[] data[width - 1];",
        "delete[] heights;",
        "delete[] data;",
    )
]


def write(folder, language, *edits):
    return write_cpp(folder, *edits) if language == "cpp" else write_python(folder, *edits)


@pytest.mark.parametrize(
    ("language", "edits", "cap", "most"),
    [
        pytest.param("python", [APPENDS], "no-reallocation", 50, id="in place"),
        pytest.param(
            "cpp", sized("while (n < height) n *= 2;"), "no-reallocation", 50, id="doubling"
        ),
        pytest.param("cpp", sized("n = 300;"), "no-reallocation", 50, id="fixed"),
        pytest.param(
            "cpp",
            [(GROWS, "char* grown = new char[2 * height];")],
            "no-reallocation",
            50,
            id="twice",
        ),
        pytest.param("python", [("__init__", "_init_")], "no-board", 50, id="no constructor"),
        pytest.param(
            "python", [("self._width = width\n", "pass\n")], "no-board", 50, id="an unset field"
        ),
        pytest.param(
            "cpp",
            [
                (
                    "heights(new int[w]()), data(new char*[w]()) {}",
                    "data(new char*[w]()) { int* heights = new int[w](); }",
                )
            ],
            "no-board",
            50,
            id="hidden field",
        ),
    ],
)
def test_a_class_that_misses_the_lesson_is_capped(
    check, compiler, tmp_path, language, edits, cap, most, golden
):
    report = check(write(tmp_path / "a", language, *edits))
    assert (report["score"], cap in report["penalties"]) == (most, True)
    first = report["findings"][0]
    assert first["cost"] == 50
    golden(first["message"], 50)
    earned = sum(area["score"] for area in report["areas"])
    assert earned - sum(report["penalties"].values()) == most


def test_a_class_that_frees_nothing_is_capped(check, compiler, tmp_path):
    report = check(write_cpp(tmp_path / "a", *NO_DELETE))
    assert (report["score"], set(kinds(report))) == (60, {"leak"})


def test_a_class_with_many_mistakes_scores_65_or_less(check, compiler, tmp_path):
    wrong_way = ("turn < rotation / 90", "turn < (360 - rotation) / 90")  # 6 orientations
    swapped = (
        "  int x[4], y[4];",
        "  if (piece == 'S' || piece == 'Z') digits = corners[0];\n  int x[4], y[4];",
    )
    leak = ("delete[] data[0];", "")
    report = check(write_cpp(tmp_path / "a", wrong_way, swapped, leak, OVER_READ, VECTOR))
    assert {"leak", "out-of-bounds", "forbidden-container"} < set(kinds(report))
    assert report["areas"][1]["cases_passed"] == 2 * 14 and report["score"] <= 65


def test_a_wrong_board_in_exact_arrays_is_not_capped(check, tmp_path):
    too_high = (
        "        for c, (gap, length) in shape:\n",
        "        landing += 1\n        for c, (gap, length) in shape:\n",
    )
    report = check(write_python(tmp_path / "a", too_high))
    assert (report["penalties"], report["score"]) == ({}, 100 - 25 - 4 - 4)


@pytest.mark.parametrize(
    ("language", "edits"),
    [
        pytest.param("cpp", [("delete[] heights;  // last", "")], id="leak in destroy"),
        pytest.param(
            "cpp",
            [("delete[] heights;\n  delete[] data;", "delete[] data;")],
            id="leak in a helper of four methods",
        ),
        pytest.param("python", [PYTHON["array does not shrink"][1:]], id="no shrinking"),
        *(
            pytest.param(language, edits, id=name)
            for name, (language, edits) in {
                "both outer arrays in destroy": (
                    "cpp",
                    [("delete[] data;\n  delete[] heights;  // last", "")],
                ),
                "leak in remove_left_column": ("cpp", [("delete[] data[0];", "")]),
                "leak in add_piece": ("cpp", [("delete[] data[c];  // outgrown", "")]),
                "leak in remove_full_rows": ("cpp", [("delete[] data[c];  // too tall", "")]),
                "no shrinking in C++": ("cpp", [CPP["array does not shrink"][1:]]),
                "spare entry in a helper": (
                    "cpp",
                    [("new int[width + growth]", "new int[width + growth + 1]")],
                ),
                "wrong delete in a helper": (
                    "cpp",
                    [("delete[] heights;\n  delete[] data;", "delete heights; delete[] data;")],
                ),
                "only the count of rows": ("cpp", [("return removed;", "return 0;")]),
                "no count of rows": ("python", [("        return removed\n", "")]),
                "harmless over-read": ("cpp", [OVER_READ]),
                "leak in a Python helper": (
                    "python",
                    [("heights, data):\n", f"heights, data):\n        {KEEP}(self._heights)\n")],
                ),
                "one append": (
                    "python",
                    [
                        (
                            "self._reframe(self._heights + [0], self._data + [None])",
                            "self._heights.append(0); self._reframe(self._heights, self._data + [None])",
                        )
                    ],
                ),
                "one orientation": (
                    "python",
                    [(ADD, ADD + "        if (piece, rotation) == ('T', 90): rotation = 270\n")],
                ),
            }.items()
        ),
    ],
)
def test_one_slip_costs_the_same_wherever_it_is(check, compiler, tmp_path, language, edits):
    report = check(write(tmp_path / "a", language, *edits))
    assert report["score"] in (94, 95)  # each area is rounded down by itself
    assert report["findings"][0]["cost"] == 100 - report["score"]


@pytest.mark.parametrize(
    "edit",
    [("new char*[w]()", "new char*[w]"), ("data[c] = shrunk;", "if (shrunk) data[c] = shrunk;")],
    ids=["unset", "dangling"],
)
def test_a_stale_pointer_is_one_slip_however_many_methods_free_it(check, compiler, tmp_path, edit):
    assert 88 <= check(write_cpp(tmp_path / "a", edit))["score"] <= 95


RESIZE = [
    ("}  // namespace", "void swap_in(char*& slot, char* array) { slot = array; }\n}"),
    ("delete[] data[c];  // outgrown\n    data[c] = grown;", "swap_in(data[c], grown);"),
    ("delete[] data[c];  // too tall\n      data[c] = shrunk;", "swap_in(data[c], shrunk);"),
]
TEMPORARY = [
    ("}  // namespace", "void note() { int* cell = new int[1]; *cell = 0; }\n}"),
    ("int squares = 0;", "int squares = 0; note();"),
    ("int landing = 0;", "int landing = 0; note();"),
    ("int removed = 0;", "int removed = 0; note();"),
]
NO_HEIGHTS = ("delete[] heights;  // last", "")
COPY_AND_SWAP = (
    "  release();\n  copy_from(other);",
    "  Tetris made(other);\n  std::swap(width, made.width);\n"
    "  std::swap(heights, made.heights);\n  std::swap(data, made.data);",
)


@pytest.mark.parametrize(
    "edits",
    [
        pytest.param(RESIZE, id="a helper that repoints"),
        pytest.param(TEMPORARY, id="a helper's temporary"),
        pytest.param([NO_HEIGHTS], id="a helper of operator="),
        pytest.param([NO_HEIGHTS, COPY_AND_SWAP], id="copy and swap"),
        pytest.param([("new int[w]()", "(int*)calloc(w, sizeof(int))")], id="calloc"),
    ],
)
def test_reusing_code_does_not_multiply_its_slip(check, compiler, tmp_path, edits):
    report = check(write_cpp(tmp_path / "a", *edits, second_edition=True))
    assert 88 <= report["score"] <= 95


def test_leaks_in_one_area_cost_the_least_once(check, tmp_path):
    methods = ["add_left", "add_right", "remove_left", "remove_right"]
    edits = [
        (f"{each}_column(self):\n", f"{each}_column(self):\n        {KEEP}(self._heights)\n")
        for each in methods
    ]
    # Each method points to its new arrays by itself.
    inline = (
        "self._reframe(",
        "self._width, self._heights, self._data = (lambda h, d: (len(h), h, d))(",
    )
    assert check(write_python(tmp_path / "a", *edits, inline))["score"] == 100 - 5


def test_pythons_hidden_spare_room_is_free(check, tmp_path):
    report = check(write_python(tmp_path / "a", PYTHON["spare room"][1:]))
    assert (kinds(report), report["score"], report["passed"]) == (["spare-capacity"], 100, True)


def test_only_the_boards_own_code_may_use_no_container(check, compiler, tmp_path):
    tests = (
        "#ifdef SECOND_EDITION",
        "void drop(std::vector<int> all);\nint main() { std::vector<int> all; drop(all); }\n"
        "void drop(std::vector<int> all) {}\n#ifdef SECOND_EDITION",
    )
    helper = ("  int x[4], y[4];", "  int x[4], y[4]; std::vector<int> spare;")
    reports = check(write_cpp(tmp_path / "a", tests), write_cpp(tmp_path / "b", helper))
    assert [each["score"] for each in reports["submissions"]] == [100, 80]


@pytest.mark.parametrize(
    ("outside", "inside", "line"),
    [
        ("using std::vector;", "", None),
        ("using std::vector;", "vector<int> all;", 2),
        ("typedef std::vector<int> Row; int main() { Row all; }", "", None),
        ("using Row = std::vector<int>;", "Row all;", 1),
        ("std::vector<int> widths = {3, 4}; int main() { return widths[0]; }", "", None),
        ("std::vector<int> widths = {3, 4};", "widths.size();", 1),
        ("struct Test { std::vector<int> all; void run(); }; void Test::run() {}", "", None),
        ("struct Shape { void turn(); }; void Shape::turn() { std::set<int> s; }", "Shape s;", 1),
        ("typedef struct { std::vector<int> xs; } Shape;", "Shape s;", 1),
        ("namespace { auto all() { return std::vector<int>{1}; } }", "", None),
        ("namespace s = std;", "s::vector<int> all;", 2),
    ],
)
def test_a_container_counts_where_the_class_leads_to_it(outside, inside, line):
    text = f"{outside}\nclass Tetris {{ void f() {{ {inside} }} }};"
    index = CppIndex({"a.cpp": text.split("\n")}, [[("a.cpp", 1, text)]])
    assert [each.line for each in index.containers().values()] == ([line] if line else [])


def test_spare_cells_say_why_they_cost_memory_safety(
    tetris, compiler, tmp_path, golden, whole_check
):
    golden(tetris("check", write_cpp(tmp_path, *PADDED)).out)


def test_a_mistake_that_the_extra_pieces_show_too_is_told_once(check, tmp_path, golden):
    settings = 'version = 2\nextra_credit_pieces = "J"\n[points]\nextra_credit = 4'
    (tmp_path / "a.toml").write_text(settings)
    path = write_python(tmp_path / "a", (ADD, f"{ADD}        {KEEP}(self._data[position])\n"))
    [message] = messages(check(path, "--assignment", "a.toml"))
    golden(message, 2)


def test_only_a_version_1_file_gets_no_default(check, tmp_path):
    (tmp_path / "a.toml").write_text("version = 1")
    (tmp_path / "b.toml").write_text('title = "HW3"')
    fourth = ("self._width = width", "self._width = self.first = width")
    path = write_python(tmp_path / "a", APPENDS, fourth)
    report = check(path, "--assignment", "a.toml")
    assert (report["score"], report["passed"], report["penalties"]) == (100, True, {})
    assert check(path, "--assignment", "b.toml")["score"] == 50


@pytest.mark.parametrize(
    "settings",
    [
        "version = 2",
        "[points]\nmemory_safety = 60",
        "version = 2\n[points]\nmemory_safety = 60",
    ],
)
def test_spare_cells_that_hide_an_overrun_earn_nothing(check, compiler, tmp_path, settings, golden):
    (tmp_path / "a.toml").write_text(settings)
    paths = write_cpp(tmp_path / "a", OVER_READ), write_cpp(tmp_path / "b", OVER_READ, *PADDED)
    overrun, padded = check(*paths, "--assignment", "a.toml")["submissions"]
    assert padded["score"] < overrun["score"]
    assert padded["areas"][-1]["cases_passed"] < overrun["areas"][-1]["cases_passed"] - 2
    [effect] = padded["findings"][0]["effects"]
    golden(effect["message"], "count_squares")
    assert effect["source"] == overrun["findings"][0]["source"]


@pytest.mark.parametrize(
    "faults",
    [
        [
            [OVER_READ],
            PADDED[:1],
            [VECTOR],
            [("int landing = 0;", "int landing = 0; if (heights[position]) abort();")],
        ],
        [
            sized("while (n < height) n *= 2;")[:4],
            [
                (
                    "  for (int i = 0; i < shape.span; ++i) {\n    int c",
                    "  abort();\n  for (int i = 0; i < shape.span; ++i) {\n    int c",
                )
            ],
            [VECTOR],
        ],
        [NO_DELETE[:1], NO_DELETE[1:], [("width += growth;", "width += 2 * growth;")]],
    ],
    ids=["padding", "a crash hides doubling", "a wrong width hides leaks"],
)
def test_mending_never_lowers_the_score_of_cpp(check, compiler, tmp_path, faults):
    numbers = range(len(faults))
    subsets = [each for size in range(len(faults) + 1) for each in combinations(numbers, size)]
    paths = [
        write_cpp(tmp_path / f"with{each}", *(e for n in each for e in faults[n]))
        for each in subsets
    ]
    reports = check(*paths)["submissions"]
    assert not any("compile-error" in kinds(each) for each in reports), messages(reports[-1])
    scores = dict(zip(subsets, (each["score"] for each in reports), strict=True))
    for subset, score in scores.items():
        for mended in subset:
            assert scores[tuple(n for n in subset if n != mended)] >= score, (mended, scores)
