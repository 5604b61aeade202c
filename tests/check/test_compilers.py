"""The grade is the same whichever compiler the machine has."""

import os

import pytest

from tests.check.planted import CPP, kinds, write_cpp
from tests.check.test_causes import CLASSICS, UNSEEN_BY_EYE

EDITS = {name: typo.edits for name, typo in (UNSEEN_BY_EYE | CLASSICS).items()} | {
    "correct": [],
    "an unset count": [("int squares = 0;", "int squares;")],
    "an unset table": [("Shape shape = {0, {4, 4, 4, 4}, {0, 0, 0, 0}};", "Shape shape;")],
    "no return": [CPP["no return"][1:]],
}


@pytest.fixture
def old_compiler(compiler):
    """Both autograders have g++ 11 by default."""
    if not (found := os.environ.get("TETRIS_OLD_CXX")):
        pytest.skip("set TETRIS_OLD_CXX to a g++ 11")
    return found


@pytest.mark.parametrize("name", EDITS)
def test_an_old_compiler_gives_the_same_grade(check, tmp_path, monkeypatch, old_compiler, name):
    folder = write_cpp(tmp_path / "a", *EDITS[name])
    grades = []
    for compiler in ("g++", old_compiler):
        monkeypatch.setenv("CXX", compiler)
        report = check(folder)
        lines = [each["source"] for each in report["findings"]]
        grades.append((report["areas"], report["orientations"], kinds(report), lines))
        assert report["passed"] == (name == "correct")
    assert grades[0] == grades[1]
