"""Each planted mistake is caught, named rightly, reported once, and shrunk."""

import pytest

from tests.check import planted
from tests.check.planted import FIXTURES, GROWS, line_of, report_on
from tetris.files.reader import Source
from tetris.homework.runner import time_limits
from tetris.script.calls import Method
from tetris.script.lines import parse

NOTES = {"empty-array", "recopied", "spare-capacity"}
UNPLAYED = {"compile-error", "missing-method"}
CPP = planted.CPP | planted.SECOND_EDITION


@pytest.fixture(autouse=True)
def short_time_limit(monkeypatch):
    monkeypatch.setattr(time_limits, "CALL_SECONDS", 0.5)


@pytest.fixture(scope="module")
def made(whole_check):
    """Several tests read each report, so it is made once."""
    return {}


@pytest.fixture
def cpp(made, either_compiler, tmp_path):
    """Gives the report on a planted mistake."""

    def report(name):
        if (either_compiler, name) not in made:
            edit, is_second = CPP[name][1:], name in planted.SECOND_EDITION
            folder = planted.write_cpp(tmp_path / name, edit, second_edition=is_second)
            made[either_compiler, name] = report_on(folder)
        return made[either_compiler, name]

    return report


@pytest.fixture
def python(made, tmp_path):
    def report(name):
        if name not in made:
            made[name] = report_on(planted.write_python(tmp_path / "py", planted.PYTHON[name][1:]))
        return made[name]

    return report


def assert_found(result, kind, tetris):
    assert [finding.kind for finding in result.findings] == [kind]
    assert result.passed == (kind in NOTES) == (result.score == 100)
    if kind not in UNPLAYED:
        script = result.findings[0].script
        assert len(list(parse(Source.of(script)))) - script.count(Method.NEW) <= 4
        assert tetris("run", "s", s=script).status == tetris("trace", "s").status == 0


@pytest.mark.parametrize("name", CPP)
def test_cpp(cpp, name, tetris):
    assert_found(cpp(name), CPP[name][0], tetris)


@pytest.mark.parametrize("name", planted.PYTHON)
def test_python(python, name, tetris):
    assert_found(python(name), planted.PYTHON[name][0], tetris)


def test_a_leak_names_both_calls_and_the_line(cpp, golden):
    [leak] = cpp("removed column never freed").findings
    assert leak.source.text == "reframe(-1, 0);"
    allocated = line_of(FIXTURES / "cpp/tetris.cpp", GROWS)
    golden(leak.message, "remove_right_column()", "add_piece(", allocated)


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
        ("lands too high", "landing = std::max", "landing = max("),
        ("air never initialised", "new char[height]", "grown = [None] *"),
        ("removed column never freed", "reframe(-1, 0);", "self._reframe(self._heights[:-1]"),
    ],
)
def test_a_wrong_board_names_the_line_that_made_it(cpp, python, name, in_cpp, in_python):
    assert in_cpp in cpp(name).findings[0].source.text
    assert in_python in python(name).findings[0].source.text


def test_the_cause_is_named(cpp, python, golden):
    assert "null pointer" in cpp("crash").findings[0].message
    [leak] = python("removed column never freed").findings
    golden(leak.message, "kept", "remove_right_column")


def test_other_methods_keep_their_credit(cpp, python):
    for result in (cpp("never defined"), python("missing method")):
        points = [credit.points for credit in result.credits.values()]
        assert points[:5] == [10, 25, 20, 15 * 3 // 4, 10]
    assert cpp("syntax").score == 0
    assert "expected" in cpp("syntax").findings[0].message
