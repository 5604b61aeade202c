"""A 0 needs proof. Without it, the class is made to work, or gets no grade and the cause."""

import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import tetris
from tests.check.planted import edited, kinds, messages, report_on, write_cpp, write_python
from tests.check.test_handed_in import write
from tests.wording import assert_facts
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.process import meter
from tetris.homework.runner.protection import find_protection

pytestmark = pytest.mark.usefixtures("whole_check")

TOP, START = "namespace {", "  int landing = 0;"
ROWS, TABLE = "        removed = 0\n", "CORNERS = {"
# The edits, and the facts of the reason for no grade.
CPP = {
    "it needs Windows": ([(TOP, f"#include <Windows.h>\n{TOP}"), (START, f"Sleep(1);{START}")], ["`Windows.h`", "Sleep"]),
    "it needs Visual Studio": ([(START, f"memcpy_s(data, 0, data, 0);{START}")], ["`memcpy_s`"]),
    "a type of Visual Studio's": ([(START, f"unsigned __int8 z;{START}")], ["`__int8`"]),
    "Visual Studio's exception": ([(START, f'throw std::exception("no");{START}')], ["library", "exception"]),
    "a letter ends a string in a backslash": ([(START, f'puts("\udc95\\");{START}')], ["UTF-8"]),
}  # fmt: skip
PYTHON = {
    "a library": ([(TABLE, f"from termtables import zero\n{TABLE}"), ("removed = 0", "removed = zero()")], ["termtables"]),
    "a name of a newer Python": ([(TABLE, f"from typing import newer\n{TABLE}"), ("    def clear", "    @newer\n    def clear")], ["'newer'", "typing"]),
    "a function of a newer Python": ([(ROWS, f"        __import__('itertools').newer()\n{ROWS}")], ["itertools", "'newer'"]),
    "a string in no declared encoding": ([(TABLE, f"NAME = '\udce9'\n{TABLE}")], ["UTF-8"]),
    "a notebook's command": ([(TABLE, f"!pip install rich\n{TABLE}")], ["notebook"]),
    "an array with no len": ([(TABLE, f"class Cells: pass\n{TABLE}"), ("= [0] * width", "= Cells()")], ["`heights`", "Cells"]),
}  # fmt: skip


def report_of(tmp_path, fixture, edits):
    name = "tetris.py" if fixture.endswith(".py") else "tetris.cpp"
    folder = tmp_path / "a" if name == "tetris.py" else write_cpp(tmp_path / "a")
    return report_on(
        write(folder, {name: edited(fixture, *edits).encode(errors="surrogateescape")})
    )


@pytest.mark.parametrize("name", CPP)
def test_cpp_that_may_be_right_elsewhere(tmp_path, compiler, name):
    report = report_of(tmp_path, "cpp/tetris.cpp", CPP[name][0])
    assert report.score is None
    assert_facts(report.problem, *CPP[name][1])


@pytest.mark.parametrize("name", PYTHON)
def test_python_that_may_be_right_elsewhere(tmp_path, name):
    report = report_of(tmp_path, "board.py", PYTHON[name][0])
    assert report.score is None
    assert_facts(report.problem, *PYTHON[name][1])


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python reads it")
def test_syntax_of_a_newer_python(tmp_path):
    report = report_of(tmp_path, "board.py", [(TABLE, f"type Cell = str\n{TABLE}")])
    assert report.score is None and "newer" in report.problem


def test_a_library_that_only_the_tests_lack_hides_no_typo(check, tmp_path):
    edits = (TABLE, f"import termtables\n{TABLE}"), ("return removed", "return remvoed")
    assert kinds(check(write_python(tmp_path / "a", *edits), "--pieces", "O")) == ["crash"]


def test_what_only_gcc_forgives(tmp_path, either_compiler):
    edits = [(TOP, f"#include <cstdlib>\n{TOP}"), (START, f"char* p = malloc(1); free(p);{START}")]
    report = report_of(tmp_path, "cpp/tetris.cpp", edits)
    if either_compiler == "g++":
        assert report.score == 100
    else:
        assert report.score is None and "g++" in report.problem


def test_an_unfinished_class_scores_the_same_beside_a_test_program(check, tmp_path, compiler):
    folder = write_cpp(tmp_path / "a", ("void Tetris::remove_left_column() {", "void f(char** data, void reframe(int, int)) {"))  # fmt: skip
    alone = check(folder, "--pieces", "O")
    main = '#include <conio.h>\n#include "tetris.h"\nint main() { Tetris(2).remove_left_column(); }'
    beside = check(write(folder, {"main.cpp": main}), "--pieces", "O")
    assert (kinds(beside), beside["remarks"]) == (["missing-method"], alone["remarks"])
    assert beside["score"] == alone["score"] > 80


def test_our_own_board_is_not_the_students(check, tmp_path):
    shutil.copy(Path(tetris.__file__).with_name("board.py"), tmp_path)
    assert kinds(check(tmp_path / "board.py")) == ["borrowed-board"]


def test_fields_of_another_type_in_a_base_class_are_named(tmp_path, compiler):
    header = """#include <memory>
    struct Grid { int width; std::unique_ptr<int[]> heights; char** data; };
    struct Tetris : Grid { Tetris(int); void add_piece(char, int, int) { width = 0; } };"""
    assert "std::unique_ptr<int[]>" in report_on(write(tmp_path, {"tetris.h": header})).problem


@pytest.mark.parametrize(
    ("old", "new", "facts"),
    [
        ("  int width;", "  int width, count[sizeof(int)]; const int SPAN = 4;", ["`count`", "`SPAN`", "static"]),
        ("  int width;", "  int width; union { long a; char b; };", ["fourth field"]),
    ],
)  # fmt: skip
def test_a_fourth_field_is_seen(check, tmp_path, compiler, old, new, facts):
    report = check(write_cpp(tmp_path / "a", header_edits=[(old, new)]), "--pieces", "O")
    assert kinds(report) == ["extra-member"]
    assert_facts(messages(report)[0], *facts)


def test_a_full_disk_is_named_and_is_no_excuse_to_go_without_a_sandbox(
    tmp_path, compiler, monkeypatch
):
    usage = shutil.disk_usage(tmp_path)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(MachineError, match="full disk"):
        find_protection()
    monkeypatch.setenv("TETRIS_SANDBOX", "off")  # so the compiler is the first to meet it
    assert "full disk" in report_on(write_cpp(tmp_path / "a")).problem


def test_sleep_counts_where_every_process_is_called_running(monkeypatch):
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    monkeypatch.setattr(meter.sys, "platform", "darwin")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as sleeper:
        clock = meter.Meter(sleeper.pid)
        assert max(clock.own_seconds(1) for _ in range(3)) == 1
