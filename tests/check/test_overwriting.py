"""An output never replaces a student's file, and always replaces an earlier output."""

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
        ["check", "hw", "--feedback", "hw"],
    ],
)
def test_a_students_file_is_kept(tetris, command):
    Path("link.txt").symlink_to("hw/README.txt")
    Path("class").mkdir()
    Path("class/ada").symlink_to("../hw")
    before = {each: each.read_bytes() for each in Path("hw").rglob("*.*")}
    result = tetris(*command)
    assert (result.status, "cannot write" in result.err) == (2, True)
    assert {each: each.read_bytes() for each in Path("hw").rglob("*.*")} == before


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
