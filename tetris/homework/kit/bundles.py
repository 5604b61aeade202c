"""What Gradescope and Submitty need in order to run the checker."""

import json
from math import ceil
from typing import Any

from tetris.files.zips import zipped
from tetris.homework.assignment import Assignment, Language
from tetris.homework.deductions import tidy
from tetris.homework.judge.play.gathering import SUBMISSION_SECONDS
from tetris.homework.kit.assignment_file import as_toml
from tetris.homework.kit.template import filled
from tetris.homework.kit.wheel import WHEEL_NAME
from tetris.homework.runner.files import MOST_MEGABYTES

_NO_GRADE = (
    "No grade: the checker could not finish. This is not your fault, and the 0 shown is not your "
    "score. Submit again, as plain files or one zip. If this stays, tell your instructor."
)
_SUBMITTY_LIMITS = {
    "RLIMIT_CPU": SUBMISSION_SECONDS,
    "RLIMIT_NPROC": 100,  # the checker compiles and forks
    "RLIMIT_STACK": 8_000_000,  # the default, 500 MB, is reserved for each thread
    "RLIMIT_DATA": "RLIM_INFINITY",  # the checker sets its own
    "RLIMIT_FSIZE": 100_000_000,  # the default, 100 KB, stops the compiler
}
# Without a test of this kind, Submitty adds one that takes up to 5 points.
_NO_PENALTY_FOR_SUBMITTING = {
    "type": "FileCheck",
    "title": "Submission Limit",
    "max_submissions": 1_000,
    "points": 0,
    "penalty": 0,
}


def gradescope_zip(assignment: Assignment, wheel: bytes) -> bytes:
    # Gradescope must have a score, even where there is no grade.
    no_grade = {"score": 0, "output": _NO_GRADE, "output_format": "text", "tests": []}
    texts = {
        "setup.sh": _installer("setup.sh", assignment),
        "run_autograder": filled("run_autograder"),
        "grade.py": filled("grade.py"),
        "no_grade.json": json.dumps(no_grade, indent=2) + "\n",
        "assignment.toml": as_toml(assignment),
    }
    return zipped({name: text.encode() for name, text in texts.items()} | {WHEEL_NAME: wheel})


def submitty_files(assignment: Assignment, wheel: bytes) -> dict[str, bytes]:
    extra = assignment.extra_credit if assignment.has_extra_credit else 0
    points = ceil(assignment.total)  # Submitty has only whole points
    extra_points = ceil(tidy(assignment.total + extra)) - points
    tests = [_submitty_test(assignment.title, points, "")]
    if extra_points:
        tests.append(
            _submitty_test("Extra credit", extra_points, " extra") | {"extra_credit": True}
        )
    config = {
        "resource_limits": _SUBMITTY_LIMITS,
        "max_submission_size": MOST_MEGABYTES * 2**20,
        "autograding": {"submission_to_runner": ["**/*"]},
        "testcases": [*tests, _NO_PENALTY_FOR_SUBMITTING],
    }
    texts = {
        "config.json": json.dumps(config, indent=2) + "\n",
        "install.sh": _installer("install.sh", assignment),
        "test_input/tetris_check.py": filled("tetris_check.py", no_grade=_NO_GRADE),
        "test_input/assignment.toml": as_toml(assignment),
        "custom_validation_code/tetris_validate.py": filled(
            "tetris_validate.py", no_grade=_NO_GRADE, points=points, extra_points=extra_points
        ),
    }
    return {name: text.encode() for name, text in texts.items()} | {WHEEL_NAME: wheel}


def _installer(script: str, assignment: Assignment) -> str:
    needs_compiler = assignment.language is not Language.PYTHON
    install_python = filled("python.sh", needs_compiler=needs_compiler)
    return filled(script, install_python=install_python, needs_compiler=needs_compiler)


def _submitty_test(title: str, points: int, argument: str) -> dict[str, Any]:
    validation = {
        "method": "custom_validator",
        "command": f"python3 tetris_validate.py{argument}",
        "actual_file": "report.txt",
        "show_actual": "always",
    }
    command = f"python3 tetris_check.py{argument}"
    return {"title": title, "points": points, "command": command, "validation": [validation]}
