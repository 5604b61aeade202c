"""`--compile`: a whole C++ test program, on our board or a student's."""

import json

import pytest

from tests.cases import printed
from tests.check.planted import CPP, line_of, write_cpp, write_python
from tests.wording import assert_facts

pytestmark = pytest.mark.usefixtures("compiler")

PROGRAM = """\
#include <cassert>
#include <iostream>
#include "Tetris.h"

void stack(Tetris& board, int count) {
  const char pieces[] = {'O', 'I'};
  for (int n = 0; n < count; ++n) board.add_piece(pieces[n % 2], 0, 0);
}

int main() {
  Tetris mine(2);
  stack(mine, 2);
  Tetris other(mine);
  std::cout << "rows: " << mine.remove_full_rows() << std::endl;
  mine.print();
  assert(other.count_squares() == 8);
}
"""
OWN_PRINT = "void Tetris::print() { std::cout << width << heights[0] << data[0][3] << !data[1]; }"
OUTPUT = "rows: 2\n" + printed(2, "O,0,0 I,0,0 F")


def test_the_programs_output(tetris, either_compiler):
    result = tetris("run", "main.cpp", "--compile", **{"main.cpp": PROGRAM, "tetris.h": "wrong"})
    assert (result.status, result.out) == (0, OUTPUT)
    assert (
        tetris("run", "own.cpp", "--compile", **{"own.cpp": PROGRAM + OWN_PRINT}).out
        == "rows: 2\n24I1"
    )
    assert "--compile" in tetris("run", "main.cpp").err


def test_with_their_class(tetris, tmp_path):
    files = {
        "main.cpp": PROGRAM.replace("Tetris other(mine);", "").replace(
            "assert(other", "(void)(mine"
        ),
        "expected": OUTPUT,
    }
    right = write_python(tmp_path / "a")
    wrong = write_cpp(
        tmp_path / "b",
        CPP["rows with air removed"][1:],
        ("row >= heights[c]", "false"),
        second_edition=True,
    )
    assert (
        tetris(
            "run", "main.cpp", "--compile", "--with", right, "--expect", "expected", **files
        ).status
        == 0
    )
    result = tetris("run", "main.cpp", "--compile", "--with", wrong)
    assert result.status == 1 and result.out != OUTPUT


@pytest.mark.parametrize("theirs", [False, True])
def test_a_trace_has_its_calls(tetris, tmp_path, theirs):
    flags = ["--with", write_cpp(tmp_path / "a", second_edition=True)] * theirs
    result = tetris(
        "trace", "main.cpp", "--compile", "--format", "json", *flags, **{"main.cpp": PROGRAM}
    )
    steps = json.loads(result.out)["steps"]
    assert [(step["board"], step["call"]) for step in steps] == [
        ("mine", "Tetris(2)"),
        ("mine", "add_piece('O', 0, 0)"),
        ("mine", "add_piece('I', 0, 0)"),
        ("other", "mine.copy()"),
        ("mine", "remove_full_rows()"),
        ("other", "destroy()"),
        ("mine", "destroy()"),
    ]
    assert all(bool(step["events"]) == theirs for step in steps)
    assert 'id="at-7-2"' in tetris("trace", "main.cpp", "--compile", "--format", "html", *flags).out


@pytest.mark.parametrize(
    ("old", "new", "status", "facts", "out"),
    [
        ("== 8", "== 9", 1, ["SIGABRT"], OUTPUT),
        ("], 0, 0)", "], 0, 1)", 2, ["main.cpp:{line}", "'O'", 0, 2], ""),
        ("mine.print();", "mine.destroy(); mine.print();", 2, ["main.cpp:{line}", "mine", "destroyed"], "rows: 2\n"),
        ("mine.print();", "mine.print()", 2, ["not compile"], ""),
    ],
)  # fmt: skip
def test_failures(tetris, old, new, status, facts, out):
    result = tetris("run", "main.cpp", "--compile", **{"main.cpp": PROGRAM.replace(old, new)})
    assert (result.status, result.out) == (status, out)
    assert_facts(result.err, *(str(each).format(line=line_of("main.cpp", new)) for each in facts))
