"""What Gradescope and Submitty need in order to run the checker."""

import json

from tetris.homework.assignment import Assignment, Language
from tetris.homework.kit.assignment_file import as_toml
from tetris.homework.kit.template import filled
from tetris.homework.kit.wheel import WHEEL_NAME, zipped

_SUBMITTY_LIMITS = {
    "RLIMIT_CPU": 120,  # the checker compiles and forks
    "RLIMIT_NPROC": 100,
    "RLIMIT_STACK": 8_000_000,  # the default, 500 MB, is reserved for each thread
    "RLIMIT_DATA": "RLIM_INFINITY",  # the checker sets its own
    "RLIMIT_FSIZE": 100_000_000,  # the default, 100 KB, stops the compiler
}
_SUBMITTED = ("h", "hpp", "cpp", "cc", "cxx", "py", "json")


def gradescope_zip(assignment: Assignment, wheel: bytes) -> bytes:
    texts = {
        "setup.sh": filled("setup.sh", needs_compiler=assignment.language is not Language.PYTHON),
        "run_autograder": filled("run_autograder"),
        "assignment.toml": as_toml(assignment),
    }
    return zipped({name: text.encode() for name, text in texts.items()} | {WHEEL_NAME: wheel})


def submitty_files(assignment: Assignment, wheel: bytes) -> dict[str, bytes]:
    extra = assignment.extra_credit if assignment.extra_credit_pieces else 0
    points = assignment.total + extra
    validation = {
        "method": "custom_validator",
        "command": "python3 validate.py",
        "actual_file": "report.txt",
        "show_actual": "always",
    }
    test = {
        "title": assignment.title,
        "points": int(points) if points == int(points) else points,
        "command": "python3 check.py",
        "validation": [validation],
    }
    config = {
        "resource_limits": _SUBMITTY_LIMITS,
        "autograding": {"submission_to_runner": [f"**/*.{each}" for each in _SUBMITTED]},
        "testcases": [test],
    }
    texts = {
        "config.json": json.dumps(config, indent=2) + "\n",
        "install.sh": filled(
            "install.sh", needs_compiler=assignment.language is not Language.PYTHON
        ),
        "test_input/check.py": filled("check.py"),
        "test_input/assignment.toml": as_toml(assignment),
        "custom_validation_code/validate.py": filled("validate.py"),
    }
    return {name: text.encode() for name, text in texts.items()} | {WHEEL_NAME: wheel}
