"""Each planted mistake is caught, named rightly, reported once, and shrunk."""

import pytest

from tests.check import planted
from tests.check.planted import check_each
from tetris.files.reader import Source
from tetris.script.calls import Method
from tetris.script.lines import parse

NOTES = {"empty-array", "recopied", "spare-capacity"}
UNPLAYED = {"compile-error", "missing-method"}
CPP = planted.CPP | planted.SECOND_EDITION


@pytest.fixture(scope="module")
def cpp(either_compiler, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cpp")
    paths = {
        name: planted.write_cpp(folder / name, edit, second_edition=name not in planted.CPP)
        for name, (_, *edit) in CPP.items()
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CXX", either_compiler)
        return check_each(paths)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    edits = planted.PYTHON.items()
    return check_each({name: planted.write_python(folder / name, e) for name, (_, *e) in edits})


def assert_found(result, kind, tetris):
    assert [finding.kind for finding in result.findings] == [kind]
    assert result.passed == (kind in NOTES) == (result.score == 100)
    if kind not in UNPLAYED:
        script = result.findings[0].script
        assert len(list(parse(Source.of(script)))) - script.count(Method.NEW) <= 4
        assert tetris("run", "s", s=script).status == tetris("trace", "s").status == 0


@pytest.mark.parametrize("name", CPP)
def test_cpp(cpp, name, tetris):
    assert_found(cpp[name], CPP[name][0], tetris)


@pytest.mark.parametrize("name", planted.PYTHON)
def test_python(python, name, tetris):
    assert_found(python[name], planted.PYTHON[name][0], tetris)


def test_a_leak_names_both_calls_and_the_line(cpp):
    [leak] = cpp["removed column never freed"].findings
    assert "In remove_right_column()" in leak.message
    assert "which add_piece(" in leak.message
    assert leak.source.text == "char* grown = new char[height];"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("read past a shorter column", "grown[row] = data[c][row]"),
        ("double free", "delete[] heights; delete[] heights;"),
        ("crash", "data[c][0] == 0"),
    ],
)
def test_a_fault_names_its_line(cpp, name, text):
    assert text in cpp[name].findings[0].source.text


@pytest.mark.parametrize(
    ("name", "in_cpp", "in_python"),
    [
        ("air left on top", "heights[c] = height;", "self._heights[c] = cells[:height]"),
        ("lands too high", "grown[row] = piece", "[piece] * length"),
        ("air never initialised", "new char[height]", "grown = [None] *"),
        ("removed column never freed", "new char[height]", 'grown = [" "] *'),
    ],
)
def test_a_wrong_board_names_the_line_that_made_it(cpp, python, name, in_cpp, in_python):
    assert in_cpp in cpp[name].findings[0].source.text
    assert in_python in python[name].findings[0].source.text


def test_the_cause_is_named(cpp, python):
    assert "null pointer" in cpp["crash"].findings[0].message
    [leak] = python["removed column never freed"].findings
    assert "the default argument kept of remove_right_column still holds it" in leak.message


def test_other_methods_keep_their_credit(cpp, python):
    for result in (cpp["never defined"], python["missing method"]):
        points = [credit.points for credit in result.credits.values()]
        assert points[:5] == [10, 25, 20, 15 * 3 // 4, 10]
    assert cpp["syntax"].score == 0
    assert "expected" in cpp["syntax"].findings[0].message
