"""The lists of tiers.py and the golden files name only tests that exist, and the gates hold."""

import subprocess
import sys

import pytest

from tests import tiers, wording
from tests.check.planted import report_on, write_python


@pytest.fixture
def all_tests(pytestconfig):
    if not tiers.is_the_whole_suite(pytestconfig):
        pytest.skip("only some tests were collected")
    return pytestconfig.stash[tiers.COLLECTED]


def test_each_listed_test_exists(all_tests):
    assert {*tiers.QUICK_ANYWAY, *tiers.SMOKE} <= set(map(tiers.name_of, all_tests))
    tests = {tiers.name_of(each).partition("[")[0] for each in all_tests}
    assert {*tiers.SWEEPS, *tiers.RARE} <= tests


def test_each_golden_text_has_its_test(all_tests, pytestconfig):
    files = wording.FOLDER.glob("*.txt")
    stored = {(file, heading) for file in files for heading in wording.sections_of(file)}
    unused = stored - wording.places_in_use(pytestconfig)
    assert stored and not unused, f"to drop them, run: {wording.RENEW}"


def test_a_check_that_is_not_asked_for_fails(tmp_path):
    with pytest.raises(pytest.fail.Exception, match="`whole_check`"):
        report_on(write_python(tmp_path))


@pytest.mark.parametrize(
    ("command", "fixture"),
    [
        (["g++", "-v"], "compiler"),
        (["npm", "-v"], "npm"),
        ([sys.executable, "-m", "tetris", "check"], "whole_check"),
    ],
)
def test_a_program_that_is_not_asked_for_does_not_start(command, fixture):
    with pytest.raises(pytest.fail.Exception, match=f"`{fixture}`"):
        subprocess.run(command)


@pytest.mark.parametrize("text", ["1 of 2", "2 of 12", "2 of 1st"])
def test_a_fact_must_be_whole_and_in_its_place(text):
    wording.assert_facts("2 of 1", 2, 1)
    with pytest.raises(AssertionError):
        wording.assert_facts(text, 2, 1)
