"""Check one submission from end to end: find its files, build them, and examine the class."""

import re
from dataclasses import replace
from pathlib import Path

from tetris.files.styled import some
from tetris.homework.assignment import Edition
from tetris.homework.deductions import Minimum
from tetris.homework.intake.submission import Submission
from tetris.homework.intake.work import work_of
from tetris.homework.judge.evidence import Evidence
from tetris.homework.judge.examination import examine
from tetris.homework.judge.findings import Finding
from tetris.homework.judge.play.games import RANDOM_GAMES
from tetris.homework.judge.score.areas import Scorecard
from tetris.homework.judge.settings import Settings
from tetris.homework.result import Report, Result, area_names
from tetris.homework.runner.builder import AS_PROCESSES, Builders, running
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.file_choice.left_out import never_reached, possible_parts
from tetris.homework.runner.file_choice.main_file import scan_of
from tetris.homework.runner.file_choice.neighbours import what_is_withheld
from tetris.homework.runner.files import Files
from tetris.homework.runner.process import subprocesses
from tetris.homework.runner.process.sandbox.kinds import Sandbox
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Kind

# What works under bubblewrap and not under Landlock: some folders, and some calls.
_NEEDS_BUBBLEWRAP = re.compile(
    r"""(?<=['"])/(tmp|var/tmp|proc|dev/shm)\b|\b(tmpfile|tmpnam|f?chmod|socket(pair)?)(?=\s*\()"""
)


def unchecked(submission: Submission, settings: Settings, problem: str = "") -> Report:
    """A report with no points. With a `problem`, it has no grade at all."""
    assignment, card = settings.assignment, Scorecard(Evidence(), settings)
    has_deductions = assignment.penalties_in_points or assignment.caps_in_points
    return Report(
        submission.title,
        card.credits(),
        pieces=settings.pieces + settings.extra_pieces,
        is_partial=settings.pieces != assignment.pieces,
        stage=settings.stage,
        area_names=area_names(settings.methods if assignment.edition is Edition.DESTRUCTOR else ()),
        extra_credit=card.extra_credit(assignment.extra_credit)
        if assignment.has_extra_credit
        else None,
        penalties={} if has_deductions else None,
        least_per_area=assignment.penalties_in_points.get(Minimum.PER_AREA, 0),
        students=submission.students,
        late=submission.late,
        problem=problem,
    )


def check_submission(
    submission: Submission,
    settings: Settings,
    scratch: Path,
    sandbox: Sandbox | None,
    builders: Builders = AS_PROCESSES,
) -> Report:
    report, assignment = unchecked(submission, settings), settings.assignment
    try:
        with subprocesses.scratch(scratch) as unpacked:
            files, main = work_of(submission, unpacked, assignment.language)
            with subprocesses.box(sandbox, scratch) as folder:
                used, doubt = {main}, ""
                try:
                    with running(files, main, folder, assignment, builders=builders) as program:
                        used = program.player.used_files  # it grows as the games are played
                        _fill_in(report, program, settings)
                except Unrunnable as error:
                    _give_zero(report, error)
                    used, doubt = used | error.used, error.why_no_grade
        report.used = [name for name in files.names if name in used]
        report.left_out = [name for name in files.names if name not in used] + files.elsewhere
        if submission.is_graded_unseen and report.checked_score == 0:
            _require_a_class(report, files, main)
        if doubt:
            return with_no_grade(report, unchecked(submission, settings, doubt))
        if report.errors:
            _require_nothing_withheld(report, files, sandbox)
        if report.errors and submission.is_graded_unseen:
            _require_every_part(report, files, main)
    except Unrunnable as error:
        _give_zero(report, error)
    except MachineError as error:
        return unchecked(submission, settings, str(error))
    except OSError as error:
        return unchecked(submission, settings, f"{error.filename or 'a file'}: {error.strerror}")
    return report


def with_no_grade(report: Report, blank: Report) -> Report:
    """What was found is still told."""
    blank.findings = [replace(finding, cost=0) for finding in report.findings]
    blank.sources, blank.setup, blank.remarks = report.sources, report.setup, report.remarks
    blank.used, blank.left_out = report.used, report.left_out
    return blank


def _fill_in(report: Report, program: Program, settings: Settings) -> None:
    report.setup += filter(None, [program.player.built_by, program.required.remark])
    report.remarks += program.player.remarks
    report.area_names = area_names(program.required.wanted & settings.methods)
    try:
        verdict = examine(program, settings)
    finally:
        report.sources = program.index.used_sources()
    report.credits, report.orientations = verdict.score.credits, verdict.orientations
    report.findings, report.remarks = verdict.findings, report.remarks + verdict.remarks
    report.random_games = RANDOM_GAMES if settings.seed else 0
    if report.penalties is not None:
        report.penalties = verdict.score.deductions
    if report.extra_credit:
        report.extra_credit = verdict.extra_credit


def _give_zero(report: Report, error: Unrunnable) -> None:
    finding = Finding(error.kind, error.detail, source=error.source, script=error.script)
    report.findings = [replace(finding, cost=report.max_score)]


def _require_a_class(report: Report, files: Files, main: str) -> None:
    """A lone header or test program is no proof of a 0. The class may be in another file."""
    if report.result is Result.NOTHING_TO_CHECK:
        raise MachineError(report.findings[0].detail.removesuffix("."))
    if not scan_of(files.sources, main).methods:
        raise MachineError(
            f"no Python or C++ file has the class's methods; it has {some(files.names)}"
        )


def _require_every_part(report: Report, files: Files, main: str) -> None:
    """A lone student can read what was left out, and try again. A grade must wait for review."""
    used = set(report.used)
    if report.findings[0].kind is Kind.COMPILE_ERROR:
        used |= never_reached(files, main)
    if parts := possible_parts(files, main, used):
        raise MachineError(
            f"it scores {report.checked_score:g} without {some(parts)}, which may be part of the "
            "class; give such a file the name and place that the code expects, "
            "or add _old to its name if you are sure that it is a leftover"
        )


def _require_nothing_withheld(report: Report, files: Files, sandbox: Sandbox | None) -> None:
    """A class may fail only because we keep a file from it, and then it must lose no point."""
    if files.withheld:
        raise MachineError(what_is_withheld(files))
    code = "\n".join(text for name in report.used for text in files.sources.get(name, []))
    if sandbox and not sandbox.own_folders and (need := _NEEDS_BUBBLEWRAP.search(code)):
        raise MachineError(f"it uses {need[0]}, which {sandbox.name} forbids; install bubblewrap")
