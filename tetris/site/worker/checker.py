"""What the page can ask of the checker worker."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from tetris.errors import FormatError
from tetris.files.zips import zipped
from tetris.homework.assignment import Assignment, Language
from tetris.homework.checking import check_submission, unchecked, with_no_grade
from tetris.homework.debug.student_boards import student_boards
from tetris.homework.intake.archive import archive_suffix
from tetris.homework.intake.work import files_of, work_of
from tetris.homework.judge.findings import Finding
from tetris.homework.judge.settings import settings_from
from tetris.homework.report import data_reports, html_report, words
from tetris.homework.result import Report
from tetris.homework.runner.builder import Builders
from tetris.homework.runner.cpp.wasm.build import WasmBuilder
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.file_choice.main_file import scan_of
from tetris.homework.runner.files import Files, language_of
from tetris.homework.runner.index import SourceIndex, Sources
from tetris.homework.runner.player import Connect, Player
from tetris.homework.runner.python.build import build_for
from tetris.memory.model.mistake import Kind
from tetris.memory.script_trace import traced_calls
from tetris.memory.stepper.page import script_page
from tetris.site import limits
from tetris.site.worker import marks
from tetris.site.worker.channel import Guest, GuestChannel
from tetris.site.worker.compiler import Clang, Compiler
from tetris.site.worker.joining import joined, opened
from tetris.site.worker.own_program import OwnProgram, failure
from tetris.site.worker.playing import PlayedScript, in_page_words
from tetris.site.worker.requests import Answer, File, in_bulk
from tetris.site.worker.work import laid_out

# By what the page was watching when it had to end the worker.
_STUCK = {
    "python": (
        "One operation never ends, and a browser cannot interrupt it. Look for a built-in function "
        "that is given something endless or huge, as in `sum(itertools.count())`."
    ),
    "cpp": "One call into the library never ends, and a browser cannot interrupt it.",
}
_NO_GRADE_IF_STUCK = "the check could not go on after a hang; `tetris check` can"
_SLOW_COMPILER = f"the browser's compiler runs past its limit of {limits.COMPILE_SECONDS} seconds"
_SAME_IN_ANY_BROWSER = (Kind.MISSING_METHOD, Kind.FORBIDDEN_CONTAINER, Kind.EXTRA_MEMBER)


class CheckerRequests:
    """Each takes the `files` as they were dropped, and the `edits` that were made to them."""

    def __init__(self, assignment: Assignment, guest: Guest, clang: Clang) -> None:
        """If the assignment sets a language, what the other one needs is never used."""
        self._assignment, self._guest, self._compiler = assignment, guest, Compiler(clang)

    def sources(
        self, files: Sequence[File], dropped: Sequence[File] = (), removed: str = ""
    ) -> Answer:
        """The `files` after a change, those that are `gone`, and any `problem` with checking them.

        The editor lists the `sources`. One that is not code has no text.
        """
        files, gone = joined(files, dropped, removed)
        found, sources = opened(files), []
        for name in found.files:
            text = "\n".join([*found.sources[name], ""]) if name in found.sources else None
            has_class = text is not None and self._has_class(found.sources, name)
            sources.append({"name": name, "text": text, "hasClass": has_class})
        problem = found.problem and _cannot_be_checked(found.problem)
        return {"files": files, "gone": gone, "sources": sources, "problem": problem}

    def _has_class(self, sources: Sources, name: str) -> bool:
        """Of its own, and one that this site can check: a test only imports one."""
        is_in_the_language = self._assignment.language in (None, language_of(name))
        return is_in_the_language and scan_of(sources, name).defines_class

    def check(self, files: Sequence[File], edits: Mapping[str, str], stage: int | None) -> Answer:
        settings = settings_from(assignment=self._assignment, stage=stage)
        cpp, warnings = self._compiler.builder(), []
        with laid_out(files, edits) as (submission, scratch):
            report = check_submission(submission, settings, scratch, None, self._builders(cpp))
            with suppress(Unrunnable, MachineError):
                found = files_of(submission, scratch)
                unused = [each for each in report.left_out if self._has_class(found.sources, each)]
                warnings = [*marks.of_unused_classes(unused), *marks.of_newer_syntax(found)]
        charged = [each for each in report.findings if each.cost or each in report.errors]
        if cpp.doubt and any(each.kind not in _SAME_IN_ANY_BROWSER for each in charged):
            report = with_no_grade(report, unchecked(submission, settings, cpp.doubt))
        told = _told(report, warnings)
        marked = {finding.source for finding in report.findings}
        told["marks"] += marks.of_compile_errors(e for e in cpp.errors if e[0] not in marked)
        return told

    def stuck(
        self, files: Sequence[File], edits: Mapping[str, str], stage: int | None, watched: str
    ) -> Answer:
        """The report of a check whose worker had to be ended."""
        settings = settings_from(assignment=self._assignment, stage=stage)
        with laid_out(files, edits) as (submission, _):
            report = unchecked(submission, settings, _SLOW_COMPILER)
        if watched in _STUCK:
            report.problem = _NO_GRADE_IF_STUCK
            report.findings = [Finding(Kind.HANG, _STUCK[watched])]
        return _told(report, [])

    def replay(self, files: Sequence[File], edits: Mapping[str, str], script: str) -> Answer:
        """The page of `tetris trace --with`, and what the command would say beside it."""
        played, warnings = PlayedScript(script, self._assignment.board_class), list[str]()
        played.require_sound()
        cpp = self._compiler.builder()
        with (
            laid_out(files, edits) as (submission, _),
            student_boards(
                str(submission.path),
                self._assignment,
                warnings.append,
                sandbox=None,
                records=True,
                builders=self._builders(cpp),
            ) as boards,
        ):
            trace = traced_calls(played.source, boards)
            page = script_page(played.source, trace, sources=boards.sources)
        if cpp.doubt:
            warnings.append(f"{cpp.doubt}.")
        return {"page": in_bulk(page), "warnings": in_page_words("\n".join(warnings))}

    def run_main(
        self, files: Sequence[File], edits: Mapping[str, str], stage: int | None
    ) -> Answer:
        """A C++ test program on the class, against the sample output."""
        cpp = self._compiler.builder()
        with laid_out(files, edits) as (submission, scratch):
            try:
                found, main = work_of(submission, scratch, self._assignment.language)
                if language_of(main) is not Language.CPP:
                    raise FormatError(f"The class is in {main}, and main.cpp needs one in C++.")
                program = OwnProgram(self._compiler, self._assignment, found, main, scratch)
                return program.run(cpp, stage)
            except (Unrunnable, MachineError) as error:
                return failure(error, cpp)

    def prepare(self) -> None:
        """For the next check of C++, while the student reads the last one's report."""
        with suppress(MachineError):  # that check will then do without
            self._compiler.catch_up()

    def download(self, files: Sequence[File], edits: Mapping[str, str]) -> File:
        """One file as it is, and any more as a zip."""
        if len(files) == 1 and not edits:
            return files[0]
        with laid_out(files, edits) as (submission, scratch):
            found = files_of(submission, scratch)
            contents = {name: (found.root / name).read_bytes() for name in found.names}
        name = Path(files[0]["name"]).name if len(files) == 1 else "tetris.zip"
        if suffix := archive_suffix(name):
            return {"name": f"{name[: -len(suffix)]}.zip", "bytes": zipped(contents)}
        return {"name": name, "bytes": contents[found.names[0]]}

    def _builders(self, cpp: WasmBuilder) -> Builders:
        return {Language.PYTHON: self._build_python, Language.CPP: cpp}

    def _build_python(
        self, files: Files, main: str, folder: Path, _: int
    ) -> tuple[Player, SourceIndex]:
        def driver_in(work: Path) -> Connect:
            paths = (path for path in work.rglob("*") if path.is_file())
            self._guest.install({str(path): path.read_bytes() for path in paths})
            return partial(GuestChannel, self._guest, work, main)

        return build_for(driver_in, files, folder)


def _cannot_be_checked(cause: str) -> str:
    return f"These files cannot be checked: {cause.removesuffix('.')}."


def _told(report: Report, warnings: list[Answer]) -> Answer:
    return {
        "verdict": words.verdict(report),
        "page": in_bulk(html_report.as_html([report])),
        "json": json.dumps(data_reports.as_json([report]), indent=2) + "\n",
        "marks": [*marks.of_findings(report), *warnings],
        "warning": "\n".join(f"{w['file']}:{w['line']}: {w['message']}" for w in warnings[:1]),
    }
