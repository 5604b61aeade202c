"""`--stage N` asks for what the handout has asked for by then, and no more."""

import pytest

from tests.check.planted import PYTHON, areas, kinds, write_python
from tetris.check import check as check_from_python

ADD = "    def add_piece(self, piece, rotation, position):\n"
FIRST_STAGE = {
    "cpp": [
        (
            " : width(0), heights(nullptr), data(nullptr) {",
            " : width(w), heights(new int[w]()), data(new char*[w]()) {",
        ),
        ("get_width() const {", "get_width() const { return width;"),
        ("get_max_height() const {", "get_max_height() const { return heights[0];"),
        ("count_squares() const {", "count_squares() const { return heights[0];"),
        ("destroy() {", "destroy() { delete[] heights; delete[] data;"),
    ],
    "python": [
        ("width = 0", "width = width"),
        ("heights = []", "heights = [0] * width"),
        ("data = []", "data = [None] * width"),
        ('columns."""', 'columns."""\n        return self.width'),
        ('tallest column."""', 'tallest column."""\n        return max(self.heights)'),
        ('not air."""', 'not air."""\n        return sum(self.heights)'),
        ('again."""', 'again."""\n        self.heights = self.data = None\n        return'),
    ],
}


@pytest.mark.parametrize(("language", "file"), [("cpp", "tetris.cpp"), ("python", "tetris.py")])
def test_from_the_starter_to_the_first_stage(
    tetris, check, compiler, tmp_path, language, file, golden
):
    tetris("kit", "k", "--language", language)
    flags, source = (
        ("k/student", "--assignment", "k/student/assignment.toml"),
        tmp_path / "k/student" / file,
    )
    [starter] = check(*flags)["findings"]
    assert (starter["kind"], len(starter["methods"]), starter["cost"] > 95) == (
        "missing-method",
        11,
        True,
    )
    [starter] = check(*flags, "--stage", 1)["findings"]
    assert starter["methods"] == [
        "the constructor",
        "get_width",
        "get_max_height",
        "count_squares",
        "destroy",
    ]

    text = source.read_text()
    for old, new in FIRST_STAGE[language]:
        assert text.count(old) == 1
        text = text.replace(old, new)
    source.write_text(text)
    result = tetris("check", *flags, "--stage", 1)
    assert result.status == 0
    golden(result.out, 1)
    golden(result.out, 40, 40)
    second = check(*flags, "--stage", 2)
    assert [f["methods"] for f in second["findings"] if f["kind"] == "missing-method"] == [
        ["add_piece"]
    ]
    assert (second["stage"], second["max_score"]) == (2, 65)


@pytest.mark.parametrize(
    ("edit", "stage"),
    [
        (("[piece] * length", "['O'] * length"), 2),
        (PYTHON["lands too high"][1:], 3),
        (PYTHON["air left on top"][1:], 4),
        (PYTHON["removed column never freed"][1:], 5),
    ],
)
def test_a_mistake_first_shows_in_its_own_stage(check, tmp_path, edit, stage):
    path = write_python(tmp_path / "a", edit)
    assert check(path, "--stage", stage - 1)["passed"]
    assert len(kinds(check(path, "--stage", stage))) == 1


def test_the_last_stage_is_the_whole_check(check, tmp_path):
    path = write_python(tmp_path / "a", PYTHON["air left on top"][1:])
    assert check(path, "--stage", 5) == check(path)
    assert check_from_python(path, stage=3).passed


def test_copying_and_extra_credit_have_stages_of_their_own(check, tmp_path):
    text = 'language = "python"\nedition = "destructor"\nextra_credit_pieces = "T"\n[points]\nextra_credit = 5'
    (tmp_path / "a.toml").write_text(text)
    path = write_python(tmp_path / "a", (ADD, ADD + "        assert piece != 'T'\n"))
    fifth, sixth, last = (check(path, "--assignment", "a.toml", "--stage", n) for n in (5, 6, 7))
    assert (fifth["score"], fifth["max_score"], len(areas(fifth))) == (90, 90, 6)
    assert (kinds(sixth), kinds(last)) == (["missing-method"], ["missing-method", "crash"])


@pytest.mark.parametrize("stage", [0, 6, -1])
def test_a_stage_that_the_handout_lacks(tetris, stage):
    result = tetris("check", ".", "--stage", stage)
    assert (result.status, f"from 1 to 5, not {stage}" in result.err) == (2, True)
