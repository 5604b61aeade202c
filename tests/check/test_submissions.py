"""Correct code passes, however untidy; and the command behaves."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.cases import ROOT
from tests.check.planted import (
    CPP,
    PYTHON,
    kinds,
    line_of,
    write_cpp,
    write_cpp_with_a_clash,
    write_python,
)

MALLOC_HEADER = "#if __has_include(<malloc.h>)\n#include <malloc.h>\n#endif"


def test_correct_cpp_passes_in_both_editions(check, tmp_path, either_compiler):
    paths = [write_cpp(tmp_path / str(n), second_edition=n) for n in (0, 1)]
    first, second = check(*paths, "--strict")["submissions"]
    assert [(each["findings"], each["score"]) for each in (first, second)] == [([], 100)] * 2
    assert ("destroy()" in first["remarks"][1], "destructor" in second["remarks"][1]) == (
        True,
        True,
    )


def test_correct_python_passes(check, tmp_path):
    for path in (write_python(tmp_path / "a"), ROOT / "tetris" / "board.py"):
        report = check(path, "--strict")
        assert (report["version"], report["findings"], report["score"]) == (1, [], 100)


def test_untidy_cpp_passes(check, either_compiler, tmp_path):
    folder = write_cpp(
        tmp_path / "hw3" / "inner",
        ('#include "tetris.h"', 'using namespace std;\n#include "Tetris.h"  // café'),
        ("#include <algorithm>\n#include <cstring>", "#define T 'T'\n" + MALLOC_HEADER),
        ("void Tetris::remove_left", "int Tetris::remove_left"),
        ("reframe(-1, -1);", "reframe(-1, -1); return width;"),
        ("int landing = 0;", 'int landing = 0, unused; cout << "debug"; cin >> unused; print();'),
        (
            "int removed = 0;",
            'int removed = 0; static int* table = new int[9]; log += "a clear. ";',
        ),
        ("char* grown = new char[height];", "char* grown = (char*)malloc(height);"),
        ("delete[] data[", "delete_column(data["),
        ("(data[c];", "(data[c]);"),
        ("(data[0];", "(data[0]);"),
        ("(data[width - 1];", "(data[width - 1]);"),
        ("height ? new char[height]", "height ? (char*)std::calloc(height, 1)"),
        ("namespace {", "void Tetris::print() const {}\nint main() {}\nnamespace {"),
        ("struct Shape", "void delete_column(char* c) { assert(true); free(c); }\nstruct Shape"),
        header_edits=[
            ("void remove_left", "int remove_left"),
            ("  int width;", "string log; int width;"),
        ],
    )
    (folder / "main.cpp").write_text("this is not C++")
    source = folder / "tetris.cpp"
    source.write_bytes(source.read_text().replace("\n", "\r\n").encode("utf-16"))
    report = check("hw3")
    assert (kinds(report), report["score"]) == (["extra-member"], 95)
    assert "standard headers" in report["remarks"][-1]


def test_a_needed_helper_is_blamed_for_its_own_error(check, tmp_path, either_compiler):
    needs = ("namespace {", "extern int zeros[2];\nnamespace {")
    table = write_cpp(tmp_path / "b", needs, ("  int landing = 0;", "  int landing = zeros[1];"))
    (table / "zero.cpp").write_text("\n\nint zeros[2] = {0, nought};\n")
    clash, typo = check(write_cpp_with_a_clash(tmp_path / "a"), table)["submissions"]
    for report, file, text in ((clash, "a/one.h", "int one()"), (typo, "b/zero.cpp", "nought")):
        [finding] = report["findings"]
        place = Path(file).name, line_of(file, text)
        assert (finding["source"]["file"], finding["source"]["line"]) == place
        assert "undefined" not in finding["message"] and report["files"]["left_out"] == []


def test_a_destroy_helper_does_not_hide_the_second_edition(check, compiler, tmp_path):
    helper = [
        ("~Tetris() { release(); }", "~Tetris() { destroy(); } void destroy() { release(); }")
    ]
    assert kinds(check(write_cpp(tmp_path / "a", second_edition=True, header_edits=helper))) == []


def test_the_first_edition_with_a_clear_or_without_its_destroy(check, compiler, tmp_path):
    destroy = "void destroy() { release(); }"
    regrow = ("  int landing = 0;", "  reframe(0, 0); int landing = 0;")  # frees in add_piece
    paths = [
        write_cpp(tmp_path / str(n), regrow, header_edits=[(destroy, new)])
        for n, new in enumerate([destroy + " void clear() {}", "void destroy();"])
    ]
    helper, missing = check(*paths)["submissions"]
    assert (kinds(helper), kinds(missing)) == ([], ["missing-method"])
    assert missing["findings"][0]["message"].endswith(": destroy.")


def test_with_a_compiler_that_cannot_watch(check, compiler, tmp_path, monkeypatch, golden):
    wrapper = tmp_path / "plain++"
    wrapper.write_text(f'#!/bin/sh\ncase "$*" in *sanitize*) exit 1;; esac\nexec {compiler} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("CXX", str(wrapper))
    overrun = (
        "row < height; ++row) grown[row] = piece",
        "row <= height; ++row) grown[row] = piece",
    )
    edits = [overrun, CPP["read past a shorter column"][1:], CPP["removed column never freed"][1:]]
    paths = [write_cpp(tmp_path / str(n), edit) for n, edit in enumerate(edits)]
    reports = check(*paths)["submissions"]
    golden(reports[0]["remarks"][0])
    assert (kinds(reports[0]), kinds(reports[2])) == (["out-of-bounds"], ["leak"])
    assert "out-of-bounds" in kinds(reports[1])


@pytest.mark.parametrize(
    "column",
    [
        "''.join({})",
        "''.join({}).encode()",
        "__import__('array').array('B', ''.join({}).encode())[:]",
    ],
)
def test_other_column_types_and_a_noisy_module(check, tmp_path, column):
    text = "[c if isinstance(c, str) else chr(c) for c in {}]"
    path = write_python(
        tmp_path / "a",
        ("return self._data[c][row] if", f"return {text.format('self._data[c]')}[row] if"),
        ("grown[row] = self._data[c][row]", "grown[row] = self._at(c, row); print('debug')"),
        ("= grown, len", f"= {column.format('grown')}, len"),
        ("old[:row] + old[row + 1 :]", text.format("old[:row] + old[row + 1 :]")),
        ("cells[:height] or", f"{column.format('cells[:height]')} or"),
        ("self._width", "self.width"),
        ("    def print(self):", "    def show(self):"),
    )
    path.write_text(path.read_text() + "\nprint('testing'); input()\n")
    assert kinds(check(path, "--strict")) == []


def test_distinct_mistakes_are_each_reported_the_same_way_twice(tetris, check, tmp_path, golden):
    names = ["lands too high", "air left on top", "removed column never freed"]
    path = write_python(tmp_path / "a", *(PYTHON[name][1:] for name in names))
    assert kinds(check(path)) == ["lands-too-high", "air-on-top", "leak"]
    first, second = (tetris("check", path, "--seed", "7") for _ in range(2))
    assert first == second
    assert "expected   actual" in first.out
    golden(first.out, "air on top")


def test_pieces_and_strict(check, tmp_path):
    only_two = write_python(
        tmp_path / "a", ("    squares = [(int", '    assert piece in "IO"\n    squares = [(int')
    )
    assert (kinds(check(only_two)), kinds(check(only_two, "--pieces", "io"))) == (["crash"], [])
    noted = write_python(tmp_path / "b", PYTHON["zero-length array"][1:])
    severities = [check(noted, *flag)["findings"][0]["severity"] for flag in ([], ["--strict"])]
    assert severities == ["note", "error"]


def test_autograder_formats(tetris, tmp_path, whole_check):
    path = write_python(tmp_path / "a", PYTHON["air left on top"][1:])
    assert tetris("check", path, "--format", "gradescope", "-o", "results.json").status == 1
    results = json.loads(Path("results.json").read_text())
    failed = next(test for test in results["tests"] if test["status"] == "failed")
    # One of six cases.
    assert (failed["name"], failed["score"], failed["max_score"]) == ("remove_full_rows", 14, 20)
    assert "t.remove_full_rows()" in failed["output"]
    assert {test["output_format"] for test in results["tests"]} == {"text"}
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 92
    submitty = json.loads(tetris("check", path, "--format", "submitty").out)
    assert (submitty["status"], submitty["data"]["score"]) == ("success", 0.92)
    assert [each["status"] for each in submitty["data"]["message"]].count("failure") == 3


def test_nothing_to_check(tetris, tmp_path, monkeypatch, golden):
    assert tetris("check", "nowhere").status == 2
    golden(tetris("check", "a.py", **{"a.py": "x = 1"}).err)
    empty = tetris("check", ".", "--format", "gradescope")
    assert (empty.status, json.loads(empty.out)["score"]) == (2, 0)
    monkeypatch.setenv("CXX", "no-such-compiler")
    result = tetris("check", write_cpp(tmp_path / "a"))
    assert (result.status, "no C++ compiler" in result.err) == (2, True)


@pytest.mark.parametrize("command", ["check", "trace"])
@pytest.mark.parametrize("machine", ["no compiler", "one that only offers itself", "Windows"])
def test_where_cpp_cannot_be_built_the_message_points_to_the_site(
    tetris, tmp_path, monkeypatch, no_sandbox, command, machine, golden, compiler
):
    monkeypatch.setenv("CXX", "false" if machine.startswith("one") else "no-such-compiler")
    monkeypatch.setattr("tetris.homework.runner.process.subprocesses.WINDOWS", machine == "Windows")
    files = {"a.toml": 'site = "https://example.edu/hw3/"', "script": "t = Tetris(2)"}
    words = [
        command,
        *(["script", "--with"] if command == "trace" else []),
        write_cpp(tmp_path / "a"),
    ]
    golden(tetris(*words, **files).err, "`tetris site`")
    assert "at https://example.edu/hw3/" in tetris(*words, "--assignment", "a.toml").err


def test_a_class_gets_a_summary_whatever_one_submission_is(tetris, tmp_path, whole_check):
    write_python(tmp_path / "[bold]good")
    result = tetris("check", "[bold]good", "absent", "bad.py", **{"bad.py": bytes(range(256))})
    assert result.status == 2
    table = result.out.split("1 of 3 submissions pass")[1]
    rows = [re.split(r"\s\s+", row.strip())[:3] for row in table.splitlines()]
    assert rows[3:5] == [
        ["[bold]good", "passed", "100"],
        ["absent", "NO GRADE", "absent does not exist"],
    ]
    assert rows[5][:2] == ["bad.py", "NO GRADE"]


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("copies", [1, 2])
def test_no_process_or_file_is_left(tmp_path, no_sandbox, ending, copies, whole_check):
    note, scratch = tmp_path / "pids", tmp_path / "scratch"
    scratch.mkdir()
    path = tmp_path / "a" / "litter.py"
    path.parent.mkdir()
    path.write_text(
        "import os, pathlib, subprocess, time\n"
        "pathlib.Path('litter').touch()\n"
        "stray = subprocess.Popen(['sleep', '60'], start_new_session=True)\n"
        f"print(os.getpid(), stray.pid, file=open({str(note)!r}, 'a'), flush=True)\n"
        f"while {bool(ending)}: pass\n"
        "class Tetris: pass\n"
    )
    command = [sys.executable, "-m", "tetris", "check", *[path] * copies]
    env = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(
        command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as run:
        wait_until(lambda: note.exists() and note.read_text())
        if ending:
            run.send_signal(ending)
        assert (b"Traceback" in run.stderr.read(), run.wait()) == (False, 130 if ending else 1)
    wait_until(lambda: not any(map(alive, note.read_text().split())))
    assert (list(scratch.iterdir()), list(path.parent.iterdir())) == ([], [path])


@pytest.mark.skipif(sys.platform != "linux", reason="sends a signal")
def test_an_interrupt_within_eval_exits_like_any_other(tmp_path):
    """It is there whenever a late import is making a NamedTuple."""
    (tmp_path / "interrupted.py").write_text(
        "import signal, sys, tetris.cli.run\n"
        "tetris.cli.run.main = lambda _: eval('signal.raise_signal(signal.SIGTERM)')\n"
        "sys.exit(tetris.cli.main(['run', 'a.tetris']))\n"
    )
    assert subprocess.run([sys.executable, "-m", "interrupted"], cwd=tmp_path).returncode == 130
