"""An output replaces only what we wrote and nobody has changed."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.check.test_handed_in import BOARD, write
from tests.check.test_whole_class import AIR

TRACE = ["trace", "w.tetris", "--with"]
WRITE_UP = "It took a week. The checker says:\nhw\nFiles used: all.\nScore: 100 of 100.\n"


@pytest.fixture(autouse=True)
def homework(tmp_path):
    files = {
        "tetris.py": AIR,
        "README.txt": WRITE_UP,
        "data/pieces.json": '{"version": 1}',
        "hw.html": "<p>",
    }
    write(
        tmp_path,
        {f"hw/{name}": text for name, text in files.items()} | {"w.tetris": "t = Tetris(2)"},
    )


@pytest.mark.parametrize(
    "command",
    [
        [*TRACE, "hw", "--format", "json", "-o", "hw/tetris.py"],
        [*TRACE, "hw/tetris.py", "-o", "hw/README.txt"],
        ["check", "hw", "-o", "hw/README.txt"],
        ["check", "hw/tetris.py", "-o", "hw/README.txt"],
        ["check", "hw", "-o", "hw/data/pieces.json"],
        ["check", "hw/tetris.py", "-o", "hw/data/pieces.json"],
        ["check", "hw", "-o", "link.txt"],
        ["check", "class", "-o", "hw/README.txt"],
        ["check", "hw", "--feedback", "site"],
        ["check", "hw/tetris.py", "-o", "site/grades.csv"],
    ],
)
def test_a_students_file_is_kept(tetris, command):
    Path("link.txt").symlink_to("hw/README.txt")
    Path("class").mkdir()
    Path("class/ada").symlink_to("../hw")
    write(Path("site"), {"index.html": "<p>Our course", "grades.csv": "ada,90"})
    before = {each: each.read_bytes() for each in Path().rglob("*.*")}
    result = tetris(*command)
    assert (result.status, "cannot write" in result.err) == (2, True)
    assert {each: each.read_bytes() for each in Path().rglob("*.*")} == before


@pytest.mark.parametrize("board", [BOARD, AIR, "class Tetris(:"], ids=["right", "wrong", "broken"])
def test_a_report_is_written_into_the_folder_again(tetris, board, whole_check):
    """Each format replaces the one before it."""
    Path("hw/tetris.py").write_text(board)
    formats = ["text", "json", "html", "csv", "gradescope", "submitty", "text"]
    for each in formats if board is AIR else ["text", "text"]:
        result = tetris("check", "hw", "--pieces", "T", "--format", each, "-o", "hw/report")
        assert result.status < 2, result.err


def test_a_trace_and_feedback_are_written_into_the_folder_again(tetris, whole_check):
    for each in ["text", "json", "svg", "html", "text"]:
        assert tetris(*TRACE, "hw", "--format", each, "-o", "hw/trace").status == 0
    for _ in range(2):
        assert tetris("check", "hw", "--stage", "1", "--feedback", "hw/out").status == 0


def test_what_the_instructor_has_written_in_an_output_is_kept(
    tetris, tmp_path, whole_check, golden
):
    write(tmp_path / "all", {"ada.py": "class Tetris(:", "ben.py": "class Tetris(:"})
    command = ["check", "all", "--feedback", "out", "-o", "out/grades.csv"]
    Path("out").mkdir()
    tetris(*command)
    Path("out/ada.txt").write_text("See me.")
    Path("a.csv").write_text("ada,7,x\nben,7,x")
    result = tetris(*command, "--adjustments", "a.csv")
    golden(result.err.partition("To review:")[2], "out/ada.txt")
    assert Path("out/ada.txt").read_text() == "See me."
    assert all("+7" in Path("out", name).read_text("utf-8") for name in ("ben.txt", "ada.html"))
    Path("out/grades.csv").write_text(mine := Path("out/grades.csv").read_text("utf-8") + "cy,5")
    result = tetris(*command)
    assert (result.status, Path("out/grades.csv").read_text("utf-8")) == (2, mine)
    golden(result.err, "out/grades.csv")


SITE = {"a.js": b"a", "index.html": b"i", "parts/b.js": b"b"}  # so that npm is not needed
KILLED = f"""
import os, pathlib, sys, tetris.cli, tetris.site.writer.folder as site
site.Packages, site.site_files = lambda *_, **__: None, lambda *_: {SITE}
count, replace = int(sys.argv[1]), pathlib.Path.replace
def replace_or_die(draft, target):
    global count
    if (count := count - 1) == 0:
        os._exit(9)
    return replace(draft, target)
pathlib.Path.replace = replace_or_die
tetris.cli.main(sys.argv[2:])
"""


def killed(at, *command):
    """It ends, with no cleaning up, just before its draft number `at` would become a file."""
    assert (
        subprocess.run([sys.executable, "-c", KILLED, str(at), *map(str, command)]).returncode == 9
    )


def contents(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {each.relative_to(folder): each.read_bytes() for each in files}


@pytest.mark.slow
@pytest.mark.parametrize("is_an_update", [False, True])
def test_a_kit_that_was_killed_is_finished_by_the_next_run(tetris, is_an_update):
    write(Path(), {"a.toml": 'pieces = "IO"', "b.toml": 'pieces = "IOT"'})
    for folder in ["k", "whole"] * is_an_update:
        tetris("kit", folder)
    killed(4, "kit", "k", "--assignment", "a.toml")
    assert list(Path("k/student").glob(".*"))
    for folder in ("k", "whole"):
        assert "kept" not in tetris("kit", folder, "--assignment", "b.toml").out
    assert contents("k") == contents("whole")


def test_a_site_that_was_killed_is_finished_by_the_next_run(tetris, monkeypatch):
    killed(3, "site", "s")
    monkeypatch.setattr("tetris.site.writer.folder.Packages", lambda *_, **__: None)
    monkeypatch.setattr("tetris.site.writer.folder.site_files", lambda *_: SITE)
    assert [tetris("site", folder).status for folder in ("s", "whole")] == [0, 0]
    assert contents("s") == contents("whole")
