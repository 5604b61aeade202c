"""Where the reports of `tetris check` go: one file or the screen, and a folder of feedback."""

import json
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

from tetris.cli import output, playing
from tetris.files.styled import counted, line, plain
from tetris.files.writer import is_stream, replace_file
from tetris.homework.checking import unchecked
from tetris.homework.deductions import Adjustment
from tetris.homework.grading.matching import Matching
from tetris.homework.intake.submission import Intake
from tetris.homework.judge.findings import Report, Result
from tetris.homework.judge.settings import Settings
from tetris.homework.report import csv_report, data_reports, html_report, text_report, words
from tetris.homework.report.feedback import Feedback


class Format(StrEnum):
    """What a report can be written as. The values are the choices of --format."""

    TEXT = "text"
    JSON = "json"
    HTML = "html"
    CSV = "csv"
    GRADESCOPE = "gradescope"
    SUBMITTY = "submitty"


class Results:
    """What has been checked so far. It can be written out at any time."""

    def __init__(
        self, intake: Intake, settings: Settings, chosen: Format, target: Path | None
    ) -> None:
        self.intake, self.format, self._target = intake, chosen, target
        self._title = settings.assignment.title
        self.reports = [
            unchecked(each, settings, "the run was interrupted") for each in intake.submissions
        ]
        self.has_any = False
        self.feedback: Feedback | None = None
        self.matching: Matching | None = None  # with it, the CSV is a service's gradebook

    def adjust(self, adjustments: Sequence[Sequence[Adjustment]]) -> None:
        for report, own in zip(self.reports, adjustments, strict=True):
            report.adjustments = own

    def add(self, number: int, report: Report) -> None:
        report.adjustments = self.reports[number].adjustments
        self.reports[number], self.has_any = report, True
        if self.feedback:
            self.feedback.write_report(number, report)

    def save_so_far(self) -> None:
        """So that even a power cut loses no grade."""
        if self.format is Format.CSV and self._target and not is_stream(self._target):
            self._write_csv()

    def write(self) -> None:
        reports, target = self.reports, self._target
        if self.feedback:
            self.feedback.write_index(self._title, reports)
        match self.format:
            case Format.TEXT:
                _write_text(reports, target)
            case Format.HTML:
                output.write(target, [html_report.as_html(reports)])
            case Format.CSV:
                self._write_csv()
            case Format.JSON:
                _write_json(data_reports.as_json(reports, self.intake.ignored), target)
            case Format.GRADESCOPE:
                _write_json(data_reports.as_gradescope(reports[0]), target)
            case Format.SUBMITTY:
                _write_json(data_reports.as_submitty(reports[0]), target)

    def sum_up(self) -> None:
        """On standard error, what the instructor must look at, and last the counts."""
        reports = self.reports
        if self.matching:
            for remark in self.matching.remarks(reports):
                output.warn_of(remark)
            book, filled = self.matching.gradebook, len(self.matching.scores(reports))
            output.warn_of(
                f"{book.heading}: filled {filled:,} of {counted(len(book.students), 'row')}"
            )
        for report in reports:
            if report.choice and self.intake.is_class:
                output.warn_of(f"several boards: {words.heading(report)}: {report.choice}")
            if report.problem and report.adjustments:
                output.warn_of(f"no grade, so no adjustment either: {words.heading(report)}")
        if self.intake.is_class:
            results = Counter(report.result for report in reports)
            playing.warn(
                f"{counted(len(reports), 'submission')}: "
                f"{results[Result.PASSED] + results[Result.FAILED]:,} graded, "
                f"{results[Result.NOTHING_TO_CHECK]:,} with nothing to check, "
                f"{results[Result.NO_GRADE]:,} with no grade; "
                f"{counted(len(self.intake.ignored), 'entry', 'entries')} ignored"
            )

    def _write_csv(self) -> None:
        if self.matching and self._target:
            scores = self.matching.scores(self.reports)
            replace_file(self._target, [self.matching.gradebook.filled(scores)])
        else:
            output.write(self._target, [csv_report.as_csv(self.reports)])


def _write_json(data: object, target: Path | None) -> None:
    output.write(target, [json.dumps(data, indent=2), "\n"])


def _write_text(reports: Sequence[Report], target: Path | None) -> None:
    lines = [each for report in reports for each in (*text_report.describe(report), line())]
    if target:
        output.write(target, [plain(lines)])
    else:
        output.show(lines if len(reports) > 1 else lines[:-1])
    if len(reports) > 1:
        rows = list(map(_table_row, words.names(reports), reports))
        title = f"{sum(report.passed for report in reports)} of {len(reports)} submissions pass"
        output.table(title, ["submission", "result", "score", "findings"], rows)


def _table_row(name: str, report: Report) -> list[str]:
    errors, notes = words.kinds_found(report)
    found = "; ".join([*errors, *(f"{each} (a note)" for each in notes)])
    return [
        name,
        "NO GRADE" if report.problem else report.result.spoken,
        "" if report.score is None else f"{report.score:g}",
        found if report.is_graded else words.why_not_graded(report),
    ]
