"""An instructor's file sets the points, the edition, the pieces and the penalties."""

import json

import pytest

from tests.check.planted import PYTHON, areas, kinds, write_cpp, write_python
from tetris import FormatError
from tetris.homework.assignment import Assignment, load_assignment
from tetris.homework.judge.settings import settings_from
from tetris.homework.kit.assignment_file import as_toml
from tetris.memory.model.mistake import Kind

CUP = '[[piece]]\nletter = "C"\npicture = """\n##\n#.\n##\n"""\n'
FULL = (
    'version = 1\ntitle = "Häusaufgabe \\"3\\""\nlanguage = "python"\nedition = "destructor"\n'
    'pieces = "IOC"\nextra_credit_pieces = "TZ"\n[points]\nqueries = 2.5\nextra_credit = 4\n'
    "[penalties]\nextra-member = 5\n" + CUP
)
# The fixture's strips have no air inside them, so it needs more than a new entry in its table.
KNOWS_THE_CUP = [
    ('    "I":', '    "C": "00 10 01 02 12",\n    "I":'),
    (
        "(min(rows) - bottom, len(rows))",
        "(min(rows) - bottom, [y in rows for y in range(min(rows), max(rows) + 1)])",
    ),
    ("gap + length)", "gap + len(length))"),
    ("[piece] * length", "[piece if each else ' ' for each in length]"),
]
ADD = "    def add_piece(self, piece, rotation, position):\n"


@pytest.fixture
def assignment(tmp_path):
    def write(text):
        (tmp_path / "a.toml").write_bytes(text.encode() if isinstance(text, str) else text)
        return str(tmp_path / "a.toml")

    return write


def test_a_format_1_file_opens_and_is_written_back(assignment):
    found = load_assignment(assignment(FULL))
    assert (found.title, found.pieces, found.total, found.extra_credit) == (
        'Häusaufgabe "3"',
        "IOC",
        92.5,
        4,
    )
    assert (found.language, found.edition, found.penalties_in_points) == (
        "python",
        "destructor",
        {"extra-member": 5},
    )
    assert load_assignment(assignment(as_toml(found))) == found
    assert load_assignment(assignment("")) == Assignment()
    typed = (
        FULL.replace("\n", "\r\n").replace('"IOC"', '"i, o, c"').replace("pieces =", "Pieces\xa0=")
    )
    assert load_assignment(assignment(typed.encode("utf-16"))) == found


def test_version_1_is_converted_and_keeps_its_meaning(assignment):
    found = load_assignment(assignment("version = 1\n[penalties]\nrecopied = 0\nleak = 3"))
    assert (found.caps_in_points, found.penalties_in_points) == ({}, {"recopied": 0, "leak": 3})
    assert "\nversion = 2\n" in as_toml(found)
    assert load_assignment(assignment(as_toml(found))) == found
    for stage in (None, 2):
        assert settings_from(assignment=found, stage=stage).severity(Kind.RECOPIED) == "error"


def test_version_2_has_defaults_that_follow_the_total(assignment):
    found = load_assignment(assignment("version = 2\n[points]\nadd_piece = 125"))
    assert found.caps_in_points == {"no-board": 100, "no-reallocation": 100, "no-free": 120}
    assert found.penalties_in_points == {
        "least-per-method": 10,
        "forbidden-container": 40,
        "extra-member": 10,
    }
    assert load_assignment(assignment("version = 2")) == Assignment()
    assert load_assignment(assignment(as_toml(Assignment()))) == Assignment()


def test_each_cap_and_penalty_can_be_changed_or_turned_off(assignment):
    text = (
        'version = 2\n[caps]\nno-board = "100%"\nno-free = 70\n'
        '[penalties]\nextra-member = 0\nleak = " 2.5 %"\n'
    )
    found = load_assignment(assignment(text))
    assert found.caps_in_points == {"no-reallocation": 50, "no-free": 70}
    assert found.penalties_in_points == {
        "least-per-method": 5,
        "forbidden-container": 20,
        "leak": 2.5,
    }
    assert load_assignment(assignment(as_toml(found))) == found


@pytest.mark.parametrize("text", ['# Due\n\n`a\\b` "é"\n', "it'''s\n", "ends in '", "\ta\x7f\n"])
def test_the_handouts_text_is_written_back_as_it_was(assignment, text):
    written = as_toml(Assignment(handout_text=text))
    assert load_assignment(assignment(written)).handout_text == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("peices = 'I'", "no key 'peices'; did you mean pieces?"),
        ("[points]\nadd_peice = 1", "did you mean add_piece?"),
        ("[points]\npieces = 'I'", "belongs above the first table"),
        ("[penalties]\nleaks = 1", "did you mean leak?"),
        ("[points]\nwidth = -1", "`points.width` must be a number from 0"),
        ("[points]\nwidth = true", "must be a number"),
        ("[points]\nwidth = '15'", "`points.width` must be a number without quotes"),
        ("version = '1'", "`version` must be a number without quotes"),
        ("version = 3\nnew = 1", "it has version 3, and this release reads version 1 or 2"),
        (
            "due = 'Friday'",
            "no key 'due'; its keys are version, title, handout_text, site, language",
        ),
        ("handout = 'Due on Friday'", "did you mean handout_text?"),
        ("[caps]\nno_free = 1", "did you mean no-free?"),
        ("[caps]\nno-free = '60'", '"100%", or points without quotes'),
        ("[caps]\nno-free = '160%'", 'must be from "0%" to "100%", or points'),
        ("[penalties]\nleak = '-5%'", 'must be from "0%" to "100%", or points'),
        ("language = 'java'", "must be cpp or python"),
        ("pieces = 'IX'", "lists 'X', which no [[piece]] draws"),
        ("pieces = ''", "at least one piece"),
        ("pieces = 'IO'\nextra_credit_pieces = 'O'", "O is in both"),
        (CUP + CUP, "drawn twice"),
        (CUP.replace("#.", ".."), "must be joined"),
        ("[piece]\nletter = 'C'", "two brackets"),
        ("title = ", "not valid TOML"),
    ],
)
def test_refusals(assignment, text, cause):
    with pytest.raises(FormatError, match=r"a\.toml: ") as refusal:
        load_assignment(assignment(text))
    assert cause in str(refusal.value)


def test_a_new_piece_fails_an_old_solution(check, tetris, assignment, tmp_path, golden):
    flags = "--assignment", assignment('pieces = "IOTZSLJC"\n' + CUP)
    old, new = check(
        write_python(tmp_path / "a"), write_python(tmp_path / "b", *KNOWS_THE_CUP), *flags
    )["submissions"]
    assert (old["passed"], set(old["orientations"]["C"].values())) == (False, {"wrong"})
    assert (new["findings"], new["score"]) == ([], 100)
    script = "t = Tetris(2); t.add_piece('c', 0, 0)"
    for extra in ([], ["--with", tmp_path / "b"]):
        assert tetris("run", "s", *flags, *extra, s=script).out == "\nCC\nC \nCC\n--\n33\n\n"
        steps = json.loads(tetris("trace", "s", *flags, *extra, "--format", "json").out)["steps"]
        assert [each["size"] for each in steps[1]["allocated"]] == [3, 3]
    golden(tetris("run", "s", "--assignment", assignment(CUP)).err)


def test_pieces_that_seldom_fill_a_row_still_earn_full_marks(check, assignment, tmp_path):
    flags = "--assignment", assignment('pieces = "C"\n' + CUP)
    assert check(write_python(tmp_path / "b", *KNOWS_THE_CUP), *flags)["score"] == 100


def test_points_extra_credit_and_penalties(check, assignment, tmp_path):
    flags = (
        "--assignment",
        assignment(
            'pieces = "IO"\nextra_credit_pieces = "TZ"\n[penalties]\nextra-member = 3\nleak = 50\n'
            "[points]\nqueries = 1\nadd_piece = 4\nremove_full_rows = 0\nextra_credit = 6\n"
        ),
    )
    paths = [
        write_python(tmp_path / "all"),
        write_python(tmp_path / "half", (ADD, ADD + "        assert piece != 'Z'\n")),
        write_python(tmp_path / "fourth", ("self._width = width", "self._width = self.w = width")),
        write_python(
            tmp_path / "leaks",
            PYTHON["removed column never freed"][1:],
            (ADD, ADD + "        assert piece in 'IO'\n"),
        ),
    ]
    reports = check(*paths, *flags)["submissions"]
    assert {report["max_score"] for report in reports} == {50}
    assert [(each["passed"], each["score"]) for each in reports] == [
        (True, 56),
        (True, 53),
        (False, 53),
        (False, 0),
    ]
    assert list(areas(reports[1]).values()) == [1, 4, 0, 15, 10, 10, 10]
    assert [each["severity"] for each in reports[1]["findings"]] == ["note"]


def test_the_language_and_the_edition(tetris, assignment, tmp_path, compiler, whole_check):
    flags = "--assignment", assignment('language = "cpp"\nedition = "destructor"')
    paths = (
        write_cpp(tmp_path / "a", second_edition=True),
        write_cpp(tmp_path / "b"),
        write_python(tmp_path / "c"),
    )
    result = tetris("check", *paths, *flags, "--format", "json")
    second, first, python = json.loads(result.out)["submissions"]
    assert (second["score"], python["score"], "C++" in python["problem"]) == (100, None, True)
    assert set(kinds(first)) == {"missing-method", "shared-array", "leak"}
