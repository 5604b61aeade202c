"""A class with a branch for each orientation: each slip is told once, in its own branch."""

import pytest

from tests.check.long_classes import CPP, PYTHON, SLIPS, write_with

BOTH = pytest.mark.parametrize("board", [CPP, PYTHON], ids=["cpp", "python"])


def points_to(finding, line):
    first, last = finding["lines"] or [finding["source"]["line"]] * 2
    return first <= line <= last if finding["lines"] else abs(first - line) <= 3


@BOTH
def test_with_no_slip_it_earns_full_marks(check, compiler, tmp_path, board):
    report = check(write_with(board, [], tmp_path / "a"))
    assert (report["score"], report["findings"]) == (100, [])


@BOTH
def test_ten_slips_each_get_a_finding_of_their_own(check, compiler, tmp_path, board):
    findings = check(write_with(board, SLIPS[board], tmp_path / "a"))["findings"]
    lines = [slip.line_in(board.source) for slip in SLIPS[board]]
    pointed = [[line for line in lines if points_to(each, line)] for each in findings]
    assert all(len(each) == 1 for each in pointed)
    assert {line for [line] in pointed} == set(lines)
    assert all(3 <= each["cost"] <= 12 for each in findings)


def test_a_terminal_ends_with_the_list_and_the_score(tetris, check, tmp_path):
    folder = write_with(PYTHON, SLIPS[PYTHON][:6], tmp_path / "a")
    report, screen = check(folder), tetris("check", folder).out.splitlines()[-24:]
    places = [f"tetris.py:{each['source']['line']}" for each in report["findings"]]
    assert [line.split()[-1] for line in screen if "tetris.py:" in line] == places
    assert f"{report['score']} of 100" in screen[-1]
