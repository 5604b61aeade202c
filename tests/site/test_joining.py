"""A drop joins a student's files, and one of them can be removed."""

import io
import zipfile

import pytest

from tests.check.planted import FIXTURES, PYTHON, write_python
from tetris.files.zips import zipped
from tetris.site.worker.joining import joined

BODY, HEADER = ((FIXTURES / "cpp" / name).read_bytes() for name in ("tetris.cpp", "tetris.h"))
BOARD = (FIXTURES / "board.py").read_bytes()
NEWER, MAIN = BODY + b"// newer", b"void Tetris::print() const {}\nint main() {}\n"
CPP = {"tetris.cpp": BODY, "tetris.h": HEADER}
PACKED = {"hw3.zip": zipped({"src/tetris.cpp": BODY, "include/tetris.h": HEADER})}


def as_files(contents):
    return [{"name": name, "bytes": each} for name, each in contents.items()]


@pytest.mark.parametrize(
    ("old", "dropped", "expected", "gone"),
    [
        (CPP, {"tetris.cpp": NEWER}, CPP | {"tetris.cpp": NEWER}, ["tetris.cpp"]),
        (CPP, {"Tetris (2).cpp": NEWER}, CPP | {"tetris.cpp": NEWER}, ["tetris.cpp"]),
        (CPP, {"final.cpp": NEWER}, {"tetris.h": HEADER, "final.cpp": NEWER}, ["tetris.cpp"]),
        (CPP, {"main.cpp": MAIN}, CPP | {"main.cpp": MAIN}, []),
        (CPP, {"tetris_old.cpp": NEWER}, CPP | {"tetris_old.cpp": NEWER}, []),
        ({"tetris.cpp": BODY}, {"tetris.h": HEADER}, CPP, []),
        ({"board.py": BOARD}, CPP, CPP, ["board.py"]),
        (CPP, {"tetris.py": BOARD}, {"tetris.py": BOARD}, ["tetris.cpp", "tetris.h"]),
        (CPP, PACKED, PACKED, ["tetris.cpp", "tetris.h"]),
        ({"cut.zip": b"PK\3\4"}, CPP, CPP, ["cut.zip"]),
        (PACKED, {"tetris.cpp": NEWER}, {"src/tetris.cpp": NEWER, "include/tetris.h": HEADER}, ["src/tetris.cpp"]),
    ],
)  # fmt: skip
def test_a_drop_replaces_its_namesake_or_another_class(old, dropped, expected, gone):
    files, names = joined(as_files(old), as_files(dropped), "")
    assert ({each["name"]: each["bytes"] for each in files}, names) == (expected, gone)


def downloaded(visitor):
    with zipfile.ZipFile(io.BytesIO(visitor.saved("#download")[1])) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


@pytest.fixture(params=[390, 1280], ids=["phone", "laptop"])
def visitor(visitor, request):
    visitor.page.set_viewport_size({"width": request.param, "height": 720})
    yield visitor
    visitor.page.set_viewport_size({"width": 1280, "height": 720})


def test_the_other_files_keep_their_edits_until_they_are_removed(visitor, tmp_path):
    (helper := tmp_path / "helper.py").write_text("LIMIT = 4\n")
    (notes := tmp_path / "notes.txt").write_text("mine")
    page = visitor.choose(write_python(tmp_path, PYTHON["crash"][1:]), helper, notes).wait().page
    visitor.reload().wait()
    page.evaluate("navigator.storage.persist = async () => { window.isAskedToKeep = true; }; 0")
    page.select_option("#stage", "1")
    page.select_option("#source-name", "helper.py")
    assert visitor.wait().page.is_hidden("#unsaved")
    visitor.at_the_end("#source").insert_text("# edit")
    assert page.is_visible("#unsaved") and page.evaluate("window.isAskedToKeep")

    page.set_input_files("#welcome input", file := write_python(tmp_path))  # nothing is asked
    page.wait_for_selector("#notice:has-text('helper.py')")
    assert visitor.report()["score"] == 100
    assert page.input_value("#stage") == "" and page.is_visible("#unsaved")
    mine = {"tetris.py": file.read_bytes(), "helper.py": b"LIMIT = 4\n# edit"}
    assert downloaded(visitor) == mine | {"notes.txt": b"mine"}
    assert visitor.wait().page.is_hidden("#unsaved")

    page.select_option("#source-name", "notes.txt")
    page.click("#remove-file")
    assert "notes.txt" in visitor.answer("yes")
    page.wait_for_selector("#source-name [value='notes.txt']", state="detached")
    assert downloaded(visitor) == mine
    page.select_option("#stage", "1")
    assert visitor.wait().forget().page.input_value("#stage") == ""


def test_a_click_on_a_finding_moves_the_editor(visitor, tmp_path):
    file = write_python(tmp_path, PYTHON["crash"][1:], PYTHON["lands too high"][1:])
    findings = visitor.choose(file).report()["findings"]
    lines, report = file.read_text().splitlines(), visitor.page.frame_locator("#result iframe")
    assert len({each["source"]["line"] for each in findings}) > 1
    for number, finding in reversed(list(enumerate(findings))):
        report.locator(".to-mend a" if number else ".finding h2").nth(number).click()
        visitor.page.wait_for_function(
            "(text) => document.querySelector('#source .cm-activeLine').textContent === text",
            arg=lines[finding["source"]["line"] - 1],
            timeout=5_000,
        )


def test_a_class_that_is_not_the_one_checked_is_named(student, tmp_path):
    (spare := tmp_path / "board_old.py").write_bytes(BOARD + b"# older")
    student.page.click("#to-check")
    student.wait().choose(FIXTURES / "board.py", spare)
    assert student.text("#warning").startswith("board_old.py:") and student.page.is_visible(
        "#warning"
    )
