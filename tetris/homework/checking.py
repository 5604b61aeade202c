"""Check one submission from end to end: find its files, build them, and examine the class."""

from dataclasses import replace
from pathlib import Path

from tetris.files.styled import joined
from tetris.homework.intake.contents import files_of
from tetris.homework.intake.submission import Submission
from tetris.homework.intake.unread import unread_boards
from tetris.homework.judge.examination import blank_report, examine
from tetris.homework.judge.findings import Finding, Report
from tetris.homework.judge.settings import Settings
from tetris.homework.runner import process
from tetris.homework.runner.builder import AS_PROCESSES, Builders, running
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.files import Files
from tetris.homework.runner.main_file import are_as_likely, main_file, other_boards
from tetris.homework.runner.sandbox import Sandbox


def unchecked(submission: Submission, settings: Settings, problem: str = "") -> Report:
    """A report with no points. With a `problem`, it has no grade at all."""
    report = blank_report(submission.title, settings)
    report.students, report.late, report.problem = submission.students, submission.late, problem
    return report


def check_submission(
    submission: Submission,
    settings: Settings,
    scratch: Path,
    sandbox: Sandbox | None,
    builders: Builders = AS_PROCESSES,
) -> Report:
    report, assignment = unchecked(submission, settings), settings.assignment
    files, used = None, set()
    try:
        with process.scratch(scratch) as folder, process.confined(sandbox, folder):
            files = files_of(submission, folder)
            main = main_file(files, submission.name, assignment.language)
            used = {main}
            _note_other_boards(report, files, main, folder)
            with running(files, main, folder, assignment, builders=builders) as program:
                used = program.player.used_files  # it grows as the games are played
                examine(program, settings, report)
    except Unrunnable as error:
        finding = Finding(error.kind, error.detail, source=error.source, script=error.script)
        report.findings = [replace(finding, cost=report.max_score)]
        used |= error.used
    except MachineError as error:
        return unchecked(submission, settings, str(error))
    except OSError as error:
        return unchecked(submission, settings, f"{error.filename or 'a file'}: {error.strerror}")
    if files:
        _list_files(report, files, used)
    return report


def _note_other_boards(report: Report, files: Files, main: str, scratch: Path) -> None:
    """A student can see which was taken, and try again. A class's grade must not be a guess."""
    others = other_boards(files, main)
    if report.students and (
        equals := [each for each in others if are_as_likely(files, main, each)]
    ):
        raise MachineError(f"the work could be any of {joined([main, *equals])}; keep only one")
    if report.students:
        others += unread_boards(files, main, scratch)
    if others:
        report.choice = f"It is {main} that is checked, and not {joined(others)}."
        report.remarks.append(report.choice)


def _list_files(report: Report, files: Files, used: set[str]) -> None:
    others = files.names
    if files.named:  # it may stand among any number that have nothing to do with it
        others = [name for name in files.source_names if "/" not in name]
    report.used = [name for name in files.names if name in used]
    report.left_out = [name for name in others if name not in used]
