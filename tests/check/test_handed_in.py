"""Correct work passes however it is laid out, and the report says which files were used."""

import json
import zipfile
from pathlib import Path

import pytest

from tests.check.planted import (
    PYTHON,
    edited,
    kinds,
    messages,
    report_on,
    write_cpp,
    write_python,
)

HEADER, BODY, BOARD = edited("cpp/tetris.h"), edited("cpp/tetris.cpp"), edited("board.py")
ROWS = BODY[BODY.index("bool Tetris::is_full") : BODY.index("void Tetris::reframe")]
SPLIT = {"tetris.h": HEADER, "tetris.cpp": BODY.replace(ROWS, "")}
ROWS_FILE = f'#include <algorithm>\n#include "tetris.h"\n{ROWS}'
MAIN = '#include "tetris.h"\nvoid Tetris::print() const {}\nint main() { Tetris t(2); }\n'
BROKEN_COPY = BODY.replace("++removed;", "")
TABLE = BOARD[BOARD.index("CORNERS") : BOARD.index("def strips")]
CORNERS = json.dumps(eval(TABLE.partition("=")[2]))
INPUT_LOOP = "\nwhile True:\n    try:\n        print(input())\n    except:\n        pass\n"

# The files, and those that must be used.
CPP_LAYOUTS = {
    "a method in another file, a main and an old copy": (
        SPLIT | {"rows.cpp": ROWS_FILE, "main.cpp": MAIN, "a_backup.cpp": BROKEN_COPY},
        ["rows.cpp", "tetris.cpp", "tetris.h"],
    ),
    "a method beside main": (SPLIT | {"main.cpp": ROWS_FILE + "int main() {}"}, None),
    "cc, and a macOS shadow": (
        {"tetris.h": HEADER, "tetris.cc": BODY, "._tetris.h": b"\0\5\26\7" * 40},
        ["tetris.cc", "tetris.h"],
    ),
    "src, include and old": (
        {
            "include/tetris.h": HEADER,
            "src/tetris.cpp": BODY,
            "old/tetris.cpp": BROKEN_COPY,
            "old/tetris.h": "nonsense",
        },
        ["include/tetris.h", "src/tetris.cpp"],
    ),
    "letter case": ({"tetris.h": HEADER, "Board.cpp": BODY.replace("tetris.h", "Tetris.H")}, None),
    "all in an included file": ({"tetris.h": HEADER, "impl.inl": BODY}, None),
    "header only": ({"tetris.h": HEADER + BODY.replace('#include "tetris.h"', "")}, None),
    "tables in containers and globals": (
        {
            "tetris.h": HEADER,
            "tetris.cpp": "#include <fstream>\n#include <memory>\n#include <string>\n"
            + BODY.replace(
                "int landing = 0;",
                "static auto note = std::make_shared<std::string>(40, 'x'); auto held = note;"
                'static std::ofstream log("debug.txt"); log << piece;'
                "static int** rows; if (!rows) { rows = new int*[1]; rows[0] = new int[3]; }"
                "int landing = 0;",
            ),
        },
        None,
    ),
}
PYTHON_LAYOUTS = {
    "tests beside it": (
        {"board.py": BOARD, "test_board.py": "class TetrisTest:\n    pass\n"},
        ["board.py"],
    ),
    "a package beside it": (
        {
            "tetris.py": BOARD.replace(TABLE, "from shapes.table import CORNERS\n"),
            "shapes/__init__.py": "",
            "shapes/table.py": TABLE + INPUT_LOOP,
        },
        None,
    ),
    "inside a package": (
        {
            "tetris/__init__.py": "",
            "tetris/board.py": BOARD.replace(TABLE, "from .table import CORNERS\n"),
            "tetris/table.py": TABLE,
        },
        None,
    ),
    "a data file": (
        {
            "tetris.py": BOARD.replace(
                TABLE, "import json\nCORNERS = json.load(open('pieces.json'))\n"
            ),
            "pieces.json": CORNERS,
        },
        None,
    ),
    "utf-16": ({"mine.py": BOARD.encode("utf-16")}, None),
    "an input loop, and a table after it": (
        {"tetris.py": BOARD.replace(TABLE, "") + INPUT_LOOP + TABLE},
        None,
    ),
    "input above the class": ({"tetris.py": "name = input('Who? ')\n" + BOARD}, None),
    "slow at first": (
        {
            "tetris.py": BOARD.replace(
                "        removed = 0\n",
                "        import numpy, time\n"
                "        time.sleep(0 if CORNERS.get('woken') else 0.6)\n"
                "        CORNERS['woken'], removed = True, 0\n",
            )
        },
        None,
    ),
    "tested against the library": (
        {"mine.py": BOARD + "from tetris import Tetris as Theirs\nassert Theirs(2).width == 2\n"},
        None,
    ),
}


def write(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return path


def assert_passes(folder, files, used):
    report, used = report_on(write(folder, files)), used or sorted(files)
    assert (report.findings, report.score) == ([], 100)
    assert (sorted(report.used), set(report.left_out)) == (used, set(files) - set(used))


@pytest.mark.parametrize("name", CPP_LAYOUTS)
def test_cpp_layouts(tmp_path, either_compiler, name, whole_check):
    assert_passes(tmp_path / "hw", *CPP_LAYOUTS[name])


@pytest.mark.parametrize("name", PYTHON_LAYOUTS)
def test_python_layouts(tmp_path, name, whole_check):
    assert_passes(tmp_path / "hw", *PYTHON_LAYOUTS[name])


@pytest.mark.parametrize("name", ["tetris.py", "hw3/tetris.py", "me\\hw3\\tetris.py"])
def test_a_zip(check, tmp_path, name):
    junk = {"__MACOSX/hw3/._tetris.py": "\0", "notes.txt": "hello"}
    report = check(zipped(tmp_path / "hw.ZIP", {name: BOARD} | junk))
    assert report["score"] == 100
    assert report["files"] == {"used": [name.replace("\\", "/")], "left_out": ["notes.txt"]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"../../escaped.py": BOARD}, "leads outside it"),
        ({"big": bytes(64 * 2**20 + 1)}, "limit of 64 MiB"),
        ({f"{n}.txt": "" for n in range(2001)}, "the limit is 2,000"),
        ({"a": "", "a/tetris.py": BOARD}, "both a file and a folder"),
    ],
    ids=["escape", "size", "count", "clash"],
)
def test_a_bad_zip_is_refused(tetris, tmp_path, monkeypatch, files, cause):
    (scratch := tmp_path / "deep" / "scratch").mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    result = tetris("check", zipped(tmp_path / "hw.zip", files))
    assert (result.status, cause in result.err) == (2, True)
    assert list((tmp_path / "deep").rglob("*")) == [scratch]
    assert "is damaged" in tetris("check", "x.zip", **{"x.zip": "PK"}).err


def test_a_folder_of_students_is_several_submissions(check, compiler, tmp_path):
    write_cpp(tmp_path / "all" / "a")
    write_cpp(tmp_path / "all" / "b" / "hw3", ("++removed;", ""))
    write_python(tmp_path / "all" / "c", PYTHON["air left on top"][1:])
    zipped(tmp_path / "all" / "d.zip", {"tetris.py": BOARD})
    (tmp_path / "all" / "e").mkdir()
    found = [(Path(each["path"]).name, kinds(each)) for each in check("all")["submissions"]]
    assert found == [
        ("a", []),
        ("b", ["wrong-result"]),
        ("c", ["air-on-top"]),
        ("d.zip", []),
        ("e", ["no-submission"]),
    ]


def test_one_student_with_a_backup_is_one_submission(check, tmp_path):
    write_python(tmp_path / "me" / "hw3")
    write_python(tmp_path / "me" / "hw3 backup", PYTHON["crash"][1:])
    assert check("me")["files"] == {"used": ["hw3/tetris.py"], "left_out": ["hw3 backup/tetris.py"]}


def test_compile_errors_are_in_the_students_own_terms(check, either_compiler, tmp_path):
    unclosed = BODY[: BODY.index("#ifdef SECOND")].rstrip().removesuffix("}")
    apart = {"include/tetris.h": HEADER.replace("int width;", "in width;")}
    apart["src/tetris.cpp"] = BODY.replace('"tetris.h"', '"../include/tetris.h"')
    layouts = {
        "a": {"tetris.h": HEADER, "tetris.cpp": unclosed},
        "b": apart,
        "c": SPLIT | {"rows.cpp": ROWS_FILE.replace("int gone", "in gone")},
        "d": {
            name: text.replace("heights", "tops")
            for name, text in (("tetris.h", HEADER), ("tetris.cpp", BODY))
        },
    }
    reports = check(*(write(tmp_path / k, files) for k, files in layouts.items()))["submissions"]
    files = [report["findings"][0]["source"]["file"] for report in reports[:3]]
    assert files == ["tetris.cpp", "include/tetris.h", "rows.cpp"]
    assert "\ninclude/tetris.h:" in messages(reports[1])[0]
    assert kinds(reports[3]) == ["missing-field"]
    assert "adapter" not in str(reports)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mine.py", "from tetris import Tetris"),
        ("tetris.py", "from tetris import Tetris"),
        ("mine.py", "import tetris\nclass Tetris(tetris.Tetris): pass"),
        ("mine.py", "import tetris\ndef Tetris(width): return tetris.Tetris(width)"),
    ],
)
def test_the_librarys_board_is_not_the_students(check, tmp_path, name, text):
    report = check(write(tmp_path / "a", {name: text}) / name)
    assert (kinds(report), report["score"]) == (["borrowed-board"], 0)


def test_the_handouts_rules(check, compiler, tmp_path):
    talk = (
        "namespace {",
        '// no std::vector<int> here\nconst char* why = "std::list";\nnamespace {',
    )
    uses = ("int landing = 0;", "std::vector<int> spare(3); int landing = 0;")
    fourth = ("  int width;", "  int width, score = 0;\n  static const int LIMIT = 4;")
    cached = ("        self._width = width\n", "        self._width = self.first = width\n")
    paths = [
        write_cpp(tmp_path / "a", talk),
        write_cpp(tmp_path / "b", uses, header_edits=[fourth]),
        write_python(tmp_path / "c", cached),
    ]
    clean, cpp, python = check(*paths)["submissions"]
    assert (kinds(clean), kinds(cpp)) == ([], ["forbidden-container", "extra-member"])
    assert "std::vector" in cpp["findings"][0]["source"]["text"]
    assert "has `score`;" in messages(cpp)[1] and "has `first`;" in messages(python)[0]
    assert [each["score"] for each in (cpp, python)] == [100 - 20 - 5, 100 - 5]
    assert check(paths[2], "--strict")["score"] < 95


def test_the_submission_is_left_as_it_was(check, tmp_path):
    folder = write(tmp_path / "a", {"tetris.py": "open('litter', 'w')\n" + BOARD})
    assert check(folder)["passed"]
    assert [path.name for path in folder.iterdir()] == ["tetris.py"]
