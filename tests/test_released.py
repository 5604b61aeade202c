"""What version 0.1.0 offered and stored still works. The files in released/ were written by it."""

import hashlib
import importlib
import json
import pickle
from pathlib import Path

import pytest

from tetris.homework.assignment import load_assignment

RELEASED = Path(__file__).with_name("released")
NAMES = {
    "tetris": "ArgumentTypeError DestroyedError FormatError PlacementError Tetris TetrisError WidthError with_pieces",
    "tetris.check": "MachineError check",
    "tetris.game": "Fit Game SettingError load_shapes",
    "tetris.memory": "Array Problem Step Trace audit",
    "tetris.testing": "assert_exact_fit assert_nothing_retained assert_prints legal_games",
    "dynamic_tetris": "Tetris Trace assert_exact_fit assert_nothing_retained assert_prints audit check legal_games",
}


@pytest.mark.parametrize("name", NAMES)
def test_the_public_names(name):
    module = importlib.import_module(name)
    for each in NAMES[name].split():
        assert each in module.__all__ and each in dir(module)
        assert getattr(module, each).__name__ == each


def test_a_pickled_game():
    rows = str(pickle.loads((RELEASED / "game.pickle").read_bytes())).splitlines()
    assert rows[:2] + rows[-1:] == ["....*......", "...***.....", "....%%%%..."]


def test_an_assignment_file():
    assignment = load_assignment(str(RELEASED / "assignment.toml"))
    assert (assignment.language, assignment.edition) == ("cpp", "destroy")
    assert list(assignment.points.values()) == [10, 25, 20, 15, 10, 10, 10]
    assert (assignment.caps_in_points, assignment.penalties_in_points) == ({}, {})


def test_a_kit_is_brought_up_to_date(tetris):
    """Its wheel and its handout are replaced, and the file that its instructor edited is kept."""
    wheel = "submitty/dynamic_tetris-0.1.0-py3-none-any.whl"
    files = {wheel: b"old", "student/handout.html": b"old", "student/tetris.h": b"old"}
    digests = {name: hashlib.sha256(contents).hexdigest() for name, contents in files.items()}
    files[".kit.json"] = json.dumps({"version": 1, "files": digests}).encode()
    for name, contents in (files | {"student/tetris.h": b"edited"}).items():
        Path("k", name).parent.mkdir(parents=True, exist_ok=True)
        Path("k", name).write_bytes(contents)
    assert tetris("kit", "k").status == 0
    assert not Path("k", wheel).exists() and len(list(Path("k").glob("submitty/*.whl"))) == 1
    assert "a square in every column" in Path("k/student/handout.html").read_text("utf-8")
    assert Path("k/student/tetris.h").read_text() == "edited"
