"""What the page can ask of the checker worker."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from tetris.files.zips import zipped
from tetris.homework.assignment import Assignment, Language
from tetris.homework.checking import check_submission, unchecked
from tetris.homework.debug.student_boards import student_boards
from tetris.homework.intake.archive import archive_suffix
from tetris.homework.intake.contents import files_of
from tetris.homework.intake.submission import Submission
from tetris.homework.judge.findings import Finding, Report
from tetris.homework.judge.settings import settings_from
from tetris.homework.report import data_reports, html_report, words
from tetris.homework.runner.builder import Builders
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.files import Files, language_of
from tetris.homework.runner.index import SourceIndex
from tetris.homework.runner.main_file import candidates, glance_at
from tetris.homework.runner.player import Connect, Player
from tetris.homework.runner.python.build import build_for
from tetris.homework.runner.python.newer_syntax import newer_syntax
from tetris.memory.model.mistake import Kind
from tetris.memory.page.stepper import script_page
from tetris.memory.script_trace import traced_calls
from tetris.site.worker.channel import Guest, GuestChannel
from tetris.site.worker.playing import PlayedScript, in_page_words
from tetris.site.worker.requests import Answer, File
from tetris.site.worker.work import laid_out

_NO_CPP = "this site cannot check C++ yet; for that, use the command `tetris check`"
_STUCK = (
    "One operation never ends, and a browser cannot interrupt it. Look for a built-in function "
    "that is given something endless or huge, as in `sum(itertools.count())`."
)
_NO_GRADE_IF_STUCK = "the check could not go on after a hang; `tetris check` can"


class CheckerRequests:
    """Each takes the `files` as they were dropped, and the `edits` that were made to them."""

    def __init__(self, assignment: Assignment, guest: Guest) -> None:
        self._assignment, self._guest = assignment, guest
        self._builders: Builders = {Language.PYTHON: self._build, Language.CPP: _refuse_cpp}

    def sources(self, files: Sequence[File]) -> Answer:
        """Those that can be edited, the likeliest first, and any `problem` with checking them."""
        with laid_out(files, {}) as (submission, scratch):
            try:
                found = files_of(submission, scratch)
                likely = candidates(found)
            except (Unrunnable, MachineError) as error:
                return {"sources": [], "problem": _cannot_be_checked(str(error))}
        sources = []
        for name in dict.fromkeys([*likely, *found.sources]):
            text = "\n".join([*found.sources[name], ""])
            has_class = _has_a_python_class(found, name)
            sources.append({"name": name, "text": text, "hasClass": has_class})
        is_cpp = bool(likely) and language_of(likely[0]) is Language.CPP
        return {"sources": sources, "problem": _cannot_be_checked(_NO_CPP) if is_cpp else ""}

    def check(self, files: Sequence[File], edits: Mapping[str, str], stage: int | None) -> Answer:
        settings = settings_from(assignment=self._assignment, stage=stage)
        with laid_out(files, edits) as (submission, scratch):
            report = check_submission(submission, settings, scratch, None, self._builders)
            return _told(report, list(_warnings(submission, scratch)))

    def stuck(self, files: Sequence[File], edits: Mapping[str, str], stage: int | None) -> Answer:
        """The report of a check whose worker had to be ended."""
        settings = settings_from(assignment=self._assignment, stage=stage)
        with laid_out(files, edits) as (submission, _):
            report = unchecked(submission, settings, _NO_GRADE_IF_STUCK)
        report.findings = [Finding(Kind.HANG, _STUCK)]
        return _told(report, [])

    def replay(self, files: Sequence[File], edits: Mapping[str, str], script: str) -> Answer:
        """The page of `tetris trace --with`, and what the command would say beside it."""
        played, warnings = PlayedScript(script, self._assignment.board_class), list[str]()
        played.require_sound()
        with (
            laid_out(files, edits) as (submission, _),
            student_boards(
                str(submission.path),
                self._assignment,
                warnings.append,
                records=True,
                builders=self._builders,
            ) as boards,
        ):
            trace = traced_calls(played.source, boards)
            page = script_page(played.source, trace, sources=boards.sources)
        return {"page": page, "warnings": in_page_words("\n".join(warnings))}

    def download(self, files: Sequence[File], edits: Mapping[str, str]) -> File:
        """One file as it is, and any more as a zip."""
        if len(files) == 1 and not edits:
            return files[0]
        with laid_out(files, edits) as (submission, scratch):
            found = files_of(submission, scratch)
            contents = {name: (found.root / name).read_bytes() for name in found.names}
        name = files[0]["name"] if len(files) == 1 else "tetris.zip"
        if suffix := archive_suffix(name):
            return {"name": f"{name[: -len(suffix)]}.zip", "bytes": zipped(contents)}
        return {"name": name, "bytes": contents[found.names[0]]}

    def _build(self, files: Files, main: str, folder: Path, _: int) -> tuple[Player, SourceIndex]:
        def driver_in(work: Path) -> Connect:
            paths = (path for path in work.rglob("*") if path.is_file())
            self._guest.install({str(path): path.read_bytes() for path in paths})
            return partial(GuestChannel, self._guest, work, main)

        return build_for(driver_in, files, folder)


def _has_a_python_class(files: Files, name: str) -> bool:
    """Of its own: a test only imports one."""
    return language_of(name) is Language.PYTHON and glance_at(files, name).defines_class


def _cannot_be_checked(cause: str) -> str:
    return f"These files cannot be checked: {cause.removesuffix('.')}."


def _refuse_cpp(*_: object) -> NoReturn:
    raise MachineError(_NO_CPP)


def _told(report: Report, warnings: list[Answer]) -> Answer:
    return {
        "verdict": words.verdict(report),
        "page": html_report.as_html([report]),
        "json": json.dumps(data_reports.as_json([report]), indent=2) + "\n",
        "marks": [*_marks(report), *warnings],
        "warning": "\n".join(f"{w['file']}:{w['line']}: {w['message']}" for w in warnings[:1]),
    }


def _warnings(submission: Submission, scratch: Path) -> Iterator[Answer]:
    """They are marks, but no part of the report: the command has only its own Python to go by."""
    with suppress(Unrunnable, MachineError):
        for file, lines in files_of(submission, scratch).sources.items():
            for line, message in newer_syntax("\n".join(lines)) if file.endswith(".py") else ():
                title = "Needs a newer Python"
                yield {"file": file, "line": line, "title": title, "message": message}


def _marks(report: Report) -> Iterator[Answer]:
    """The findings that have a line, for the editor."""
    for number, title, _, _, finding in words.entries(report):
        if finding.source:
            yield {
                "file": finding.source.file,
                "line": finding.source.line,
                "severity": finding.severity.value,
                "title": f"{number}. {title}",
                "message": finding.message,
            }
