"""Find the mistakes in a student's board, and score it: `tetris check` as a function."""

import os

from tetris import arguments
from tetris.errors import wrong_type
from tetris.homework.assignment import Assignment, load_assignment
from tetris.homework.checking import check_submission
from tetris.homework.intake.finder import only_submission
from tetris.homework.judge.settings import settings_from
from tetris.homework.result import Report
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.process import subprocesses
from tetris.homework.runner.protection import find_protection

__all__ = ["MachineError", "check"]


def check(
    path: str | os.PathLike[str],
    *,
    seed: int = 0,
    pieces: str | None = None,
    strict: bool = False,
    assignment: str | os.PathLike[str] | None = None,
    stage: int | None = None,
) -> Report:
    """Check one submission. This runs its code: in a sandbox, or else a remark says so.

    Raises MachineError if there is no grade, as when a limit of the machine stops the check.
    """
    if not isinstance(path, str | os.PathLike):
        raise wrong_type("path", "a path", path)
    rules = Assignment() if assignment is None else load_assignment(os.fspath(assignment))
    if stage is not None:
        stage = arguments.integer(stage, "stage")
    settings = settings_from(arguments.integer(seed, "seed"), pieces, strict, rules, stage)
    protection = find_protection()
    with subprocesses.scratch() as scratch:
        submission = only_submission(os.fspath(path), scratch)
        report = check_submission(submission, settings, scratch, protection.sandbox)
    if report.problem:
        raise MachineError(f"no grade: {report.problem}")
    if protection.warning:
        report.remarks.append(f"Here {protection.warning}.")
    return report
