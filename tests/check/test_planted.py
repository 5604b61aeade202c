"""Each planted mistake is caught, named rightly, reported once, and shrunk."""

from functools import cache

import pytest

from tests.cases import quick_sample, slow
from tests.check import planted
from tests.check.planted import report_on
from tetris.files.reader import Source
from tetris.homework.runner import patience
from tetris.script.calls import Method
from tetris.script.lines import parse

NOTES = {"empty-array", "recopied", "spare-capacity"}
UNPLAYED = {"compile-error", "missing-method"}
CPP = planted.CPP | planted.SECOND_EDITION
# Between them, these have every kind of finding that is planted.
QUICK_IN_CPP = (
    "air left on top", "read past a shorter column", "removed column never freed", "crash",
    "double free", "plain delete", "one shape", "no return", "never defined", "syntax",
    "shallow copy", "assignment keeps its width",
)  # fmt: skip
QUICK_IN_PYTHON = (
    "air left on top", "array does not shrink", "wrong row removed", "lands too high",
    "overwrites a square", "air never initialised", "removed column never freed",
    "zero-length array", "width change copies", "spare room", "hang", "memory", "print",
    "missing method", "missing field",
)  # fmt: skip


@pytest.fixture(autouse=True)
def short_patience(monkeypatch):
    monkeypatch.setattr(patience, "CALL_SECONDS", 0.5)


@pytest.fixture(scope="module")
def cpp(either_compiler, tmp_path_factory):
    """Gives the report on a planted mistake. Several tests read it, so it is made once."""

    @cache
    def report(name):
        folder, edit = tmp_path_factory.mktemp("cpp"), CPP[name][1:]
        planted.write_cpp(folder, edit, second_edition=name in planted.SECOND_EDITION)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("CXX", either_compiler)
            return report_on(folder)

    return report


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    @cache
    def report(name):
        folder, edit = tmp_path_factory.mktemp("python"), planted.PYTHON[name][1:]
        return report_on(planted.write_python(folder, edit))

    return report


def assert_found(result, kind, tetris):
    assert [finding.kind for finding in result.findings] == [kind]
    assert result.passed == (kind in NOTES) == (result.score == 100)
    if kind not in UNPLAYED:
        script = result.findings[0].script
        assert len(list(parse(Source.of(script)))) - script.count(Method.NEW) <= 4
        assert tetris("run", "s", s=script).status == tetris("trace", "s").status == 0


@pytest.mark.parametrize("name", quick_sample(CPP, *QUICK_IN_CPP))
def test_cpp(cpp, name, tetris):
    assert_found(cpp(name), CPP[name][0], tetris)


@pytest.mark.parametrize("name", quick_sample(planted.PYTHON, *QUICK_IN_PYTHON))
def test_python(python, name, tetris):
    assert_found(python(name), planted.PYTHON[name][0], tetris)


def test_a_leak_names_both_calls_and_the_line(cpp):
    [leak] = cpp("removed column never freed").findings
    assert "In remove_right_column()" in leak.message
    assert "which add_piece(" in leak.message
    assert leak.source.text == "reframe(-1, 0);"
    assert "It is allocated at line 59." in leak.message


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("read past a shorter column", "grown[row] = data[c][row]"),
        ("double free", "delete[] heights; delete[] heights;"),
        ("crash", "data[c][0] == 0"),
    ],
)
def test_a_fault_names_its_line(cpp, name, text):
    assert text in cpp(name).findings[0].source.text


@pytest.mark.parametrize(
    ("name", "in_cpp", "in_python"),
    [
        ("air left on top", "while (false &&", "self._heights[c] = cells[:height]"),
        slow("lands too high", "landing = std::max", "landing = max("),
        slow("air never initialised", "new char[height]", "grown = [None] *"),
        ("removed column never freed", "reframe(-1, 0);", "self._reframe(self._heights[:-1]"),
    ],
)
def test_a_wrong_board_names_the_line_that_made_it(cpp, python, name, in_cpp, in_python):
    assert in_cpp in cpp(name).findings[0].source.text
    assert in_python in python(name).findings[0].source.text


def test_the_cause_is_named(cpp, python):
    assert "null pointer" in cpp("crash").findings[0].message
    [leak] = python("removed column never freed").findings
    assert "the default argument kept of remove_right_column still holds it" in leak.message


def test_other_methods_keep_their_credit(cpp, python):
    for result in (cpp("never defined"), python("missing method")):
        points = [credit.points for credit in result.credits.values()]
        assert points[:5] == [10, 25, 20, 15 * 3 // 4, 10]
    assert cpp("syntax").score == 0
    assert "expected" in cpp("syntax").findings[0].message
