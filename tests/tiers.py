"""A pytest plugin that puts each test in one tier, by the fixtures that it asks for.

quick   what needs nothing costly. The README's command runs these.
slow    what needs Chromium, npm, g++, Matplotlib or a whole check, or is marked `slow`.
matrix  the same tests again with Firefox, clang++ or g++ 11, but for a smoke set, which is slow.
        It also has most cases of the longest sweeps, and a few long tests of rare events.
"""

import subprocess
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

COSTLY = {"playwright", "npm", "compiler", "matplotlib", "whole_check"}

# Whole checks that are quick all the same.
QUICK_ANYWAY = (
    "check/test_planted.py::test_cpp[g++-removed column never freed]",
    "check/test_planted.py::test_python[air left on top]",
    "check/test_planted.py::test_python[lands too high]",
    "check/test_planted.py::test_python[removed column never freed]",
    "check/test_planted.py::test_python[crash]",
    "check/test_submissions.py::test_correct_python_passes",
    "check/test_submissions.py::test_autograder_formats",
    "check/test_report.py::test_what_stops_the_rest_comes_first_and_notes_last",
    "check/test_gradebook.py::test_one_column_is_filled[canvas]",
    "debug/test_with.py::test_correct_code_prints_and_traces_as_ours[python]",
)
SMOKE = (
    "memory/test_predict.py::test_predicting_by_keyboard[firefox]",
    "debug/test_with.py::test_stepping_by_line[firefox]",
    "site/test_try_it.py::test_clicks_write_the_script_and_undo_takes_them_back[firefox]",
    "site/test_check_my_class.py::test_the_report_is_the_commands[firefox-air left on top]",
    "site/test_cpp.py::test_the_report_is_the_commands_but_for_its_remarks[firefox]",
    "check/test_submissions.py::test_correct_cpp_passes_in_both_editions[clang++]",
    "check/test_handed_in.py::test_compile_errors_are_in_the_students_own_terms[clang++]",
    "check/test_planted.py::test_cpp[clang++-read past a shorter column]",
    "check/test_planted.py::test_cpp[clang++-removed column never freed]",
    "check/test_causes.py::test_cpp[clang++-an unset local]",
    "check/test_causes.py::test_cpp[clang++-a helper has no return]",
    "debug/test_compile.py::test_the_programs_output[clang++]",
    "check/test_compilers.py::test_an_old_compiler_gives_the_same_grade[correct]",
    "check/test_compilers.py::test_an_old_compiler_gives_the_same_grade[an unset local]",
    "check/test_compilers.py::test_an_old_compiler_gives_the_same_grade[no return]",
)
# Every fourth case of these is slow, and the others are in the matrix.
SWEEPS = (
    "site/test_check_my_class.py::test_the_report_is_the_commands",
    "site/test_cpp.py::test_what_ends_a_process_is_a_finding",
    "site/test_cpp.py::test_correct_code_gets_full_marks",
    "site/test_cpp.py::test_what_only_a_browser_faults_gets_no_grade",
    "site/test_cpp.py::test_a_sample_of_the_mutants_gets_the_commands_score",
    "site/test_cpp.py::test_a_device_with_too_little_memory_is_told",
    "site/test_own_program.py::test_a_program_that_goes_wrong",
    "site/test_own_program.py::test_the_kits_program_prints_the_sample",
    "debug/test_replay_screens.py::test_the_line_and_the_whole_diagram_are_in_view",
    "check/test_score.py::test_mending_a_mistake_never_lowers_the_score",
    "check/test_rules.py::test_mending_never_lowers_the_score_of_cpp",
)
RARE = (
    "site/test_cpp.py::test_a_compiler_that_does_not_arrive_whole_is_fetched_again",
    "site/test_check_my_class.py::test_a_hang_that_cannot_be_interrupted_is_a_finding_with_no_grade",
    "site/test_keeping.py::test_a_question_outlasts_a_new_report_and_is_asked_again_of_newer_edits",
    "site/test_keeping.py::test_a_slow_drop_asks_before_it_replaces_another_tabs_edit",
    "site/test_keeping.py::test_an_edit_stores_the_files_again_if_the_browser_has_cleared_them",
)
# What a test reaches when it uses something costly, and the fixture that it must ask for first.
_GATES = {
    "tetris.homework.checking.examine": "whole_check",
    "pebble.ProcessPool": "whole_check",
    "tetris.homework.runner.cpp.installed.InstalledToolchain.run": "compiler",
}
_PROGRAMS = {"g++": "compiler", "clang++": "compiler", "npm": "npm"}
COLLECTED = pytest.StashKey[list]()  # the tests of every tier, before `-m` has chosen


def name_of(item):
    return item.nodeid.removeprefix("tests/")


def has_a_second_tool(item):
    chosen = item.callspec.params if hasattr(item, "callspec") else {}
    return (
        chosen.get("browser") == "firefox"
        or chosen.get("either_compiler") == "clang++"
        or "old_compiler" in item.fixturenames
    )


def _tier(item, cases_so_far):
    if has_a_second_tool(item):
        return "slow" if name_of(item) in SMOKE else "matrix"
    test = name_of(item).partition("[")[0]
    cases_so_far[test] += 1
    if test in RARE or (test in SWEEPS and cases_so_far[test] % 4 != 1):
        return "matrix"
    if name_of(item) in QUICK_ANYWAY:
        return "quick"
    is_slow = COSTLY.intersection(item.fixturenames) or item.get_closest_marker("slow")
    return "slow" if is_slow else "quick"


def is_the_whole_suite(config):
    return config.args_source is pytest.Config.ArgsSource.TESTPATHS


def pytest_configure(config):
    """With no `-m`, the quick tier runs. A file or test that is named runs whatever its tier."""
    if is_the_whole_suite(config) and not config.option.markexpr:
        config.option.markexpr = "quick"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    config.stash[COLLECTED] = list(items)
    cases_so_far = Counter()
    for item in items:
        item.add_marker(_tier(item, cases_so_far))


@pytest.fixture(scope="session")
def whole_check():
    """Ask for this to have the checker play its games on a class, or check several at once."""


def _fixture_for(command):
    """The one that a test must ask for before it starts this command, if any."""
    words = [Path(each).name for each in command] if isinstance(command, list) else [""]
    return "whole_check" if ("tetris", "check") in pairwise(words) else _PROGRAMS.get(words[0])


@pytest.fixture(autouse=True)
def only_what_is_asked_for(request, monkeypatch):
    """Without this, a test could slow the quick tier down by forgetting a fixture."""
    lacking = COSTLY.difference(getattr(request.node, "fixturenames", ()))
    start = subprocess.Popen.__init__

    def refuse(fixture):
        pytest.fail(f"this test must ask for the fixture `{fixture}`")

    def start_if_asked_for(process, args, *more, **options):
        if (fixture := _fixture_for(args)) in lacking:
            refuse(fixture)
        start(process, args, *more, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", start_if_asked_for)
    for gate, fixture in _GATES.items():
        if fixture in lacking:
            monkeypatch.setattr(gate, lambda *_, fixture=fixture, **__: refuse(fixture))
