"""Find the mistakes in a student's C++ or Python board, and show each in a few calls.

This runs the submission's code and is no sandbox: run untrusted code in a container."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from tetris.cli import output, playing
from tetris.errors import FormatError
from tetris.files.styled import line, plain
from tetris.files.writer import is_stream
from tetris.homework.batch import check_all
from tetris.homework.checking import unchecked
from tetris.homework.intake.finder import submissions_in
from tetris.homework.intake.submission import Submission
from tetris.homework.judge.findings import Report
from tetris.homework.judge.settings import Settings, settings_from
from tetris.homework.report import data_reports, gradebook, html_report, text_report
from tetris.homework.report.feedback import INDEX, Feedback
from tetris.homework.runner import process
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.files import SOURCE_SUFFIXES
from tetris.memory.model.mistake import Kind

EXAMPLES = """\
examples:
  tetris check hw3/                 a folder with tetris.h and tetris.cpp
  tetris check tetris.py --pieces IO
  tetris check hw3.zip -o report.html
  tetris check submissions.zip --assignment assignment.toml -o grades.csv --feedback feedback"""

_AUTOGRADERS = {"gradescope": data_reports.as_gradescope, "submitty": data_reports.as_submitty}
_FORMATS = {".txt": "text", ".json": "json", ".html": "html", ".htm": "html", ".csv": "csv"}
_OTHER_FORMATS = ".xlsx .xls .ods .tsv .xml .yaml .yml .toml .pdf .doc .docx .zip .svg .png"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", help="a folder, zip or file, or a whole class of them"
    )
    playing.add_assignment_flag(parser, "its points, pieces and penalties")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="play more random games; the score stays"
    )
    parser.add_argument("--pieces", metavar="LETTERS", help="play only these, as in IO")
    parser.add_argument("--strict", action="store_true", help="count notes as errors")
    parser.add_argument(
        "--format",
        choices=[*dict.fromkeys(_FORMATS.values()), *_AUTOGRADERS],
        help="by default, what -o's extension says, or text",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write the report to FILE")
    parser.add_argument("--feedback", metavar="DIR", help="write each report, and an index, there")


def main(flags: Namespace) -> int:
    target = output.target(flags.output, *flags.paths, flags.assignment)
    if target and target.suffix.lower() in SOURCE_SUFFIXES:
        raise FormatError(f"cannot write {target}: a report would replace source code")
    chosen = flags.format or _format_of(target)
    if chosen in _AUTOGRADERS and flags.paths[1:]:
        raise FormatError(f"--format {chosen} takes one submission, not {len(flags.paths)}")
    settings = settings_from(flags.seed, flags.pieces, flags.strict, playing.assignment(flags))

    with process.scratch() as scratch:
        if chosen in _AUTOGRADERS:  # whatever is in it, it is one student's
            submissions = [Submission(flags.paths[0], Path(flags.paths[0]))]
        else:
            submissions = [each for path in flags.paths for each in submissions_in(path, scratch)]
        run = _Run(submissions, settings, chosen, target, flags.feedback)
        try:
            with closing(check_all(run.submissions, settings, scratch)) as finished:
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
        chosen: str,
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
            self._feedback = Feedback(folder, submissions)
        self.submissions, self.finished = submissions, set[int]()
        self._reports = [
            unchecked(each, settings, "the run was interrupted") for each in submissions
        ]

    def add(self, index: int, report: Report) -> None:
        self._reports[index] = report
        if self._feedback:
            self._feedback.write_report(index, report)
        self.finished.add(index)
        saves = self._format == "csv" and self._target and not is_stream(self._target)
        if saves and not report.problem:  # so that even a power cut loses nothing
            output.write(self._target, [gradebook.as_csv(self._reports)])

    def conclude(self) -> int:
        reports = self._reports
        if all(report.problem for report in reports):
            causes = dict.fromkeys(report.problem for report in reports)
            raise MachineError("\n".join(f"no grade: {cause}" for cause in causes))
        absent = [f.detail for r in reports for f in r.findings if f.kind is Kind.NO_SUBMISSION]
        # An autograder and a gradebook must get a result even for an empty submission.
        if len(absent) < len(reports) or self._format in (*_AUTOGRADERS, "csv"):
            self.write()
        if len(absent) == len(reports):
            raise FormatError("\n".join(f"nothing to check: {cause}" for cause in absent))
        if any(report.problem for report in reports):
            return 2
        return 0 if all(report.passed for report in reports) else 1

    def write(self) -> None:
        reports, chosen, target = self._reports, self._format, self._target
        if self._feedback:
            self._feedback.write_index(self._title, reports, self.finished)
        if chosen == "text":
            _write_text(reports, target)
        elif chosen in ("html", "csv"):
            write = html_report.as_html if chosen == "html" else gradebook.as_csv
            output.write(target, [write(reports)])
        else:
            data = (
                data_reports.as_json(reports)
                if chosen == "json"
                else _AUTOGRADERS[chosen](reports[0])
            )
            output.write(target, [json.dumps(data, indent=2), "\n"])


def _format_of(target: Path | None) -> str:
    extension = target.suffix.lower() if target else ""
    if extension in _OTHER_FORMATS.split():
        raise FormatError(
            f"{target}: there is no such format; end the name in {', '.join(_FORMATS)}"
        )
    if extension and extension not in _FORMATS:
        playing.warn(f"{target} will be plain text; --format chooses another")
    return _FORMATS.get(extension, "text")


def _with_progress(
    finished: Iterator[tuple[int, Report]], total: int
) -> Iterator[tuple[int, Report]]:
    for count, (index, report) in enumerate(finished, 1):
        yield index, report
        if total > 1:
            score = "" if report.score is None else f", {report.score:g} of {report.max_score:g}"
            playing.warn(f"[{count}/{total}] {report.path}: {report.result}{score}")


def _write_text(reports: Sequence[Report], target: Path | None) -> None:
    lines = [each for report in reports for each in (*text_report.describe(report), line())]
    if target:
        output.write(target, [plain(lines)])
    else:
        output.show(lines if reports[1:] else lines[:-1])
    if reports[1:]:
        rows = [
            [
                report.path,
                "NO GRADE" if report.problem else "passed" if report.passed else "FAILED",
                "" if report.score is None else f"{report.score:g}",
                ", ".join(dict.fromkeys(finding.kind for finding in report.findings)),
            ]
            for report in reports
        ]
        title = f"{sum(report.passed for report in reports)} of {len(reports)} submissions pass"
        output.table(title, ["submission", "result", "score", "findings"], rows)
