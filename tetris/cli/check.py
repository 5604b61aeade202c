"""Find the mistakes in a student's C++ or Python board, and show each in a few calls.

This runs the submission's code: in a sandbox on Linux with bubblewrap, else with your rights."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from enum import StrEnum
from pathlib import Path

from tetris.cli import output, playing
from tetris.errors import FormatError
from tetris.files.styled import line, plain
from tetris.files.writer import is_stream
from tetris.homework.assignment import FILE_NAME
from tetris.homework.batch import check_all
from tetris.homework.checking import unchecked
from tetris.homework.intake.finder import Finder
from tetris.homework.intake.submission import Intake, Submission
from tetris.homework.judge.findings import Report, Result
from tetris.homework.judge.settings import Settings, settings_from
from tetris.homework.report import csv_report, data_reports, html_report, text_report
from tetris.homework.report.feedback import INDEX, Feedback
from tetris.homework.runner import process
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.files import SOURCE_SUFFIXES
from tetris.homework.runner.protection import find_protection
from tetris.memory.model.mistake import Kind

EXAMPLES = """\
examples:
  tetris check hw3/                 a folder with tetris.h and tetris.cpp
  tetris check tetris.py --pieces IO
  tetris check . --assignment assignment.toml --stage 2
  tetris check hw3.zip -o report.html
  tetris check submissions.zip --assignment assignment.toml -o grades.csv --feedback feedback"""


class Format(StrEnum):
    """What a report can be written as. The values are the choices of --format."""

    TEXT = "text"
    JSON = "json"
    HTML = "html"
    CSV = "csv"
    GRADESCOPE = "gradescope"
    SUBMITTY = "submitty"


_AUTOGRADERS = (Format.GRADESCOPE, Format.SUBMITTY)
_FORMATS = {
    ".txt": Format.TEXT,
    ".json": Format.JSON,
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".csv": Format.CSV,
}
_OTHER_FORMATS = ".xlsx .xls .ods .tsv .xml .yaml .yml .toml .pdf .doc .docx .zip .svg .png"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", help="a folder, zip or file, or a whole class of them"
    )
    playing.add_assignment_flag(parser, "its pieces, points, penalties and caps")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="play more random games; the score stays"
    )
    parser.add_argument("--pieces", metavar="LETTERS", help="play only these, as in IO")
    parser.add_argument(
        "--stage", type=int, metavar="N", help="check only as far as this stage of the handout"
    )
    parser.add_argument("--strict", action="store_true", help="count notes as errors")
    parser.add_argument(
        "--format",
        choices=[each.value for each in Format],
        help="by default, what -o's extension says, or text",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write the report to FILE")
    parser.add_argument("--feedback", metavar="DIR", help="write each report, and an index, there")


def main(flags: Namespace) -> int:
    target = output.target(flags.output, *flags.paths, flags.assignment)
    if target and target.suffix.lower() in SOURCE_SUFFIXES:
        raise FormatError(f"cannot write {target}: a report would replace source code")
    chosen = Format(flags.format) if flags.format else _format_of(target)
    if chosen in _AUTOGRADERS and len(flags.paths) > 1:
        raise FormatError(f"--format {chosen} takes one submission, not {len(flags.paths)}")
    assignment = playing.assignment(flags)
    settings = settings_from(flags.seed, flags.pieces, flags.strict, assignment, flags.stage)
    if flags.assignment is None:
        _warn_of_an_unused_assignment(Path(flags.paths[0]))

    with process.scratch() as scratch:
        if chosen in _AUTOGRADERS:  # whatever is in it, it is one student's
            submissions = [Submission(flags.paths[0], Path(flags.paths[0]))]
        else:
            intakes = map(Finder(scratch).submissions_in, flags.paths)
            submissions = [each for intake in intakes for each in intake.submissions]
        run = _Run(submissions, settings, chosen, target, flags.feedback)
        sandbox, why_not = find_protection()
        if not sandbox and len(submissions) > 1:
            playing.warn(f"no sandbox, so the students' code runs with your rights: {why_not}")
        try:
            with closing(check_all(run.submissions, settings, scratch, sandbox)) as finished:
                for index, report in _with_progress(finished, len(run.submissions)):
                    run.add(index, report)
        except KeyboardInterrupt:
            if run.finished:
                run.write()
            raise
    return run.conclude()


class _Run:
    """What has been checked so far. It can be written out at any time."""

    def __init__(
        self,
        submissions: list[Submission],
        settings: Settings,
        chosen: Format,
        target: Path | None,
        feedback: str | None,
    ) -> None:
        self._title, self._format, self._target = settings.assignment.title, chosen, target
        self._feedback = None
        if feedback is not None:
            folder = Path(feedback)
            submissions = [each for each in submissions if each.path.resolve() != folder.resolve()]
            folder.mkdir(parents=True, exist_ok=True)
            output.target(str(folder / INDEX))
            self._feedback = Feedback(folder, Intake(submissions))
        self.submissions, self.finished = submissions, set[int]()
        self._reports = [
            unchecked(each, settings, "the run was interrupted") for each in submissions
        ]

    def add(self, index: int, report: Report) -> None:
        self._reports[index] = report
        if self._feedback:
            self._feedback.write_report(index, report)
        self.finished.add(index)
        saves = self._format is Format.CSV and self._target and not is_stream(self._target)
        if saves and not report.problem:  # so that even a power cut loses nothing
            output.write(self._target, [csv_report.as_csv(self._reports)])

    def conclude(self) -> int:
        reports = self._reports
        if all(report.problem for report in reports):
            causes = dict.fromkeys(report.problem for report in reports)
            raise MachineError("\n".join(f"no grade: {cause}" for cause in causes))
        is_empty = all(report.result is Result.NOTHING_TO_CHECK for report in reports)
        # An autograder and a gradebook must get a result even for an empty submission.
        if not is_empty or self._format in (*_AUTOGRADERS, Format.CSV):
            self.write()
        if is_empty:
            raise FormatError("\n".join(_why_empty(reports)))
        if any(report.problem for report in reports):
            return 2
        return 0 if all(report.passed for report in reports) else 1

    def write(self) -> None:
        reports, target = self._reports, self._target
        if self._feedback:
            self._feedback.write_index(self._title, reports)
        match self._format:
            case Format.TEXT:
                _write_text(reports, target)
            case Format.HTML:
                output.write(target, [html_report.as_html(reports)])
            case Format.CSV:
                output.write(target, [csv_report.as_csv(reports)])
            case Format.JSON:
                _write_json(data_reports.as_json(reports), target)
            case Format.GRADESCOPE:
                _write_json(data_reports.as_gradescope(reports[0]), target)
            case Format.SUBMITTY:
                _write_json(data_reports.as_submitty(reports[0]), target)


def _warn_of_an_unused_assignment(path: Path) -> None:
    """It is never taken unasked, since a submission could then set its own grade."""
    with suppress(OSError):  # the check itself tells of a path that cannot be read
        file = (path if path.is_dir() else path.parent) / FILE_NAME
        if file.is_file():
            playing.warn(f"{file} is not used; for its pieces and score, add --assignment {file}")


def _why_empty(reports: Sequence[Report]) -> Iterator[str]:
    for report in reports:
        for finding in report.findings:
            if finding.kind is Kind.NO_SUBMISSION:
                yield f"nothing to check: {finding.detail}"


def _write_json(data: object, target: Path | None) -> None:
    output.write(target, [json.dumps(data, indent=2), "\n"])


def _format_of(target: Path | None) -> Format:
    extension = target.suffix.lower() if target else ""
    if extension in _OTHER_FORMATS.split():
        raise FormatError(
            f"{target}: there is no such format; end the name in {', '.join(_FORMATS)}"
        )
    if extension and extension not in _FORMATS:
        playing.warn(f"{target} will be plain text; --format chooses another")
    return _FORMATS.get(extension, Format.TEXT)


def _with_progress(
    finished: Iterator[tuple[int, Report]], total: int
) -> Iterator[tuple[int, Report]]:
    for count, (index, report) in enumerate(finished, 1):
        yield index, report
        if total > 1:
            score = "" if report.score is None else f", {report.score:g} of {report.max_score:g}"
            playing.warn(f"[{count}/{total}] {report.path}: {report.result.spoken}{score}")


def _write_text(reports: Sequence[Report], target: Path | None) -> None:
    lines = [each for report in reports for each in (*text_report.describe(report), line())]
    if target:
        output.write(target, [plain(lines)])
    else:
        output.show(lines if len(reports) > 1 else lines[:-1])
    if len(reports) > 1:
        rows = [
            [
                report.path,
                "NO GRADE" if report.problem else report.result.spoken,
                "" if report.score is None else f"{report.score:g}",
                ", ".join(dict.fromkeys(finding.kind for finding in report.findings)),
            ]
            for report in reports
        ]
        title = f"{sum(report.passed for report in reports)} of {len(reports)} submissions pass"
        output.table(title, ["submission", "result", "score", "findings"], rows)
