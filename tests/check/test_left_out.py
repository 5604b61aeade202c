"""No grade depends on which of a student's other files we happened to use."""

import json

import pytest

from tests.check.planted import PYTHON, edited, report_on
from tests.check.test_handed_in import (
    BOARD,
    BODY,
    BROKEN_COPY,
    HEADER,
    MAIN,
    ROWS_FILE,
    SPLIT,
    TABLE,
    write,
)
from tests.check.test_handed_in import PYTHON_LAYOUTS as LAYOUTS
from tests.check.test_intake import CPP_STARTER, STARTER, as_zip
from tests.wording import assert_facts

pytestmark = pytest.mark.usefixtures("whole_check", "compiler")


def needing(declaration, value):
    """A class that is correct if another file makes `value` 0."""
    edits = ("namespace {", f"{declaration}\nnamespace {{"), ("landing = 0;", f"landing = {value};")
    return {"tetris.h": HEADER, "tetris.cpp": edited("cpp/tetris.cpp", *edits)}


RIGHT, WRONG, BROKEN = (f"int zero() {{ return {each}; }}" for each in ("0", "1", "("))
CALLS = needing("int zero();", "zero()")
HELPED = CALLS | {"util.cpp": RIGHT}
READS = needing("extern int zero;", "zero") | {"util.cpp": "int zero = 0;"}
IMPORTS = {"tetris.py": BOARD.replace(TABLE, "from table import CORNERS\n")}
OPENS, JSON = LAYOUTS["a data file"][0].values()
MATRIX = "Matrix::Matrix() : width(0), data(0) {} void Matrix::clear() { int heights = 0; }"
BARE_HEADER = "class Tetris { int width; };"

# Correct work, and the name and text of another version of its `util.cpp`.
HELPERS = {
    "a function": (HELPED, "first.cpp", WRONG),
    "a copy": (HELPED, "util final copy.cpp", WRONG),
    "a table": (READS, "first.cpp", "int zero = 1;"),
    "a helper with a main": (CALLS | {"util.cpp": f"{RIGHT} int main() {{}}"}, "draft.cpp", WRONG),
}
# Work that would be correct with one more of its files, and that file.
PARTS = {
    "a second upload": (
        {"tetris (1).cpp": BODY, "tetris (1).h": HEADER}
        | {"tetris.cpp": CPP_STARTER, "tetris.h": BARE_HEADER},
        "tetris (1).h",
    ),
    "a header further off": (
        {"tetris.cpp": BODY, "tetris.h": BARE_HEADER, "include/tetris.h": HEADER},
        "include/tetris.h",
    ),
    "a helper that does not compile": (CALLS | {"a.cpp": WRONG, "b.cpp": BROKEN}, "b.cpp"),
    "a packed helper": (CALLS | {"b.zip": as_zip({"util.cpp": RIGHT})}, "b.zip/util.cpp"),
    "a mended helper": (
        {"hw.zip": as_zip(CALLS | {"util.cpp": WRONG}), "util.cpp": RIGHT},
        "../util.cpp",
    ),
    "a header that is only in the kit": (
        {"tetris.cpp": BODY, "own.h": ""}
        | {"kit.zip": as_zip({"tetris.cpp": CPP_STARTER, "tetris.h": HEADER})},
        "kit.zip/tetris.h",
    ),
    "a renamed module": (IMPORTS | {"table (1).py": TABLE}, "table (1).py"),
    "a later module": (IMPORTS | {"table.py": "CORNERS = {}", "v2.py": TABLE}, "v2.py"),
    "the other copy's module": (
        IMPORTS | {"hw/tetris.py": IMPORTS["tetris.py"], "hw/table.py": TABLE},
        "hw/table.py",
    ),
    "a base class that is not found": (
        {
            "tetris.py": "from base import Base\n"
            + BOARD.replace("class Tetris", "class Tetris(Base)")
        }
        | {"lib/base.py": "class Base: pass"},
        "lib/base.py",
    ),
    "saved as text": (IMPORTS | {"table.py.txt": TABLE}, "table.py.txt"),
    "numbered": ({"tetris.py": "class Tetris(:", "tetris.py (1)": BOARD}, "tetris.py (1)"),
    "a data file": ({"src/tetris.py": OPENS, "Pieces.json": JSON}, "Pieces.json"),
}
# Of those, the ones that get no grade even alone, and what the reason says cannot be found.
NOT_FOUND = {
    "a header that is only in the kit": "`tetris.h`",
    "a base class that is not found": "base",
    **dict.fromkeys(["a renamed module", "the other copy's module", "saved as text"], "table"),
}
FAULTY_CPP = {"tetris.cpp": BROKEN_COPY, "tetris.h": HEADER}
FAULTY_PYTHON = {"tetris.py": edited("board.py", PYTHON["air left on top"][1:])}
# Work, and other files that leave its grade as it is.
CLUTTER = {
    "beside a correct class": (
        HELPED,
        {"whole.cpp": "int zero(int times) { return 1; }", "tetris (1).h": BARE_HEADER},
    ),
    "drafts that do not compile": (HELPED, {"first.cpp": BROKEN, "work.cpp": BROKEN + " "}),
    "a copy of a helper": (HELPED, {"util copy.cpp": RIGHT}),
    "two test programs": (
        CALLS | {"main.cpp": f"{RIGHT} int main() {{}}"},
        {"try.cpp": f"{RIGHT} int main() {{ zero(); }}"},
    ),
    "the starter's header": (
        {"src/tetris.cpp": BROKEN_COPY, "include/tetris.h": HEADER},
        {"given/tetris.cpp": CPP_STARTER, "given/tetris.h": BARE_HEADER},
    ),
    "another homework's header": (
        {"hw3/src/tetris.cpp": BODY, "hw3/include/tetris.h": HEADER},
        {"hw2/tetris.h": BARE_HEADER},
    ),
    "C++": (
        FAULTY_CPP,
        {"main.cpp": MAIN, "pch.cpp": '#include "pch.h"', "plot.py": "width = 1"}
        | {"old/a.h": "int width = 1;", "hw2/a.cpp": MATRIX}
        | {"notes.txt": "width = 1", "tetris.cpp.o": "", "hw.zip": as_zip(FAULTY_CPP)},
    ),
    "Python": (
        FAULTY_PYTHON,
        {
            "main.py": "from tetris import Tetris\nwidth = Tetris(2).width",
            "given/tetris.py": STARTER,
        }
        | {"hw2.py": "class Matrix:\n    def clear(self): pass", "old.py": "CORNERS = {}"}
        | {"tests/__init__.py": "", "tests/a.py": "import tetris\ndata = tetris.Tetris(2)"},
    ),
}


def graded(tetris, folder, **students):
    for name, files in students.items():
        write(folder / "class" / name, files)
    result = tetris("check", "--students", folder / "class", "--pieces", "O", "--format", "json")
    found = json.loads(result.out)
    return found.get("submissions", [found])


@pytest.mark.parametrize("name", HELPERS)
def test_two_versions_of_a_helper_are_no_grade_until_one_is_old(tmp_path, name):
    files, other, text = HELPERS[name]
    problem = report_on(write(tmp_path, files | {other: text})).problem
    assert (other in problem, "util.cpp" in problem) == (True, True)
    (tmp_path / other).rename(tmp_path / "a_old.cpp")
    assert report_on(tmp_path).score == 100


@pytest.mark.parametrize("name", PARTS)
def test_no_point_is_lost_while_a_part_may_be_left_out(tetris, check, tmp_path, name):
    files, part = PARTS[name]
    [report] = graded(tetris, tmp_path, ada=files)
    assert report["score"] is None
    if name in NOT_FOUND:
        assert_facts(report["problem"], NOT_FOUND[name])
        return
    alone = check(tmp_path / "class/ada", "--pieces", "O")  # a student gets the report itself
    assert part in alone["files"]["left_out"]
    assert_facts(report["problem"], alone["score"], part, "_old")


def test_a_typo_is_a_zero_though_the_helpers_were_never_reached(tetris, tmp_path):
    cpp = SPLIT | {"tetris.cpp": SPLIT["tetris.cpp"] + "}", "rows.cpp": ROWS_FILE}
    python = {"tetris.py": IMPORTS["tetris.py"] + ")", "table.py": TABLE}
    assert [each["score"] for each in graded(tetris, tmp_path, ada=cpp, ben=python)] == [0, 0]


@pytest.mark.parametrize("name", CLUTTER)
def test_clutter_changes_no_grade(tetris, tmp_path, name):
    files, others = CLUTTER[name]
    tidy, untidy = graded(tetris, tmp_path, ada=files, ben=files | others)
    assert untidy["score"] == tidy["score"] > 50
