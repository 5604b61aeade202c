"""Where the reports of `tetris check` go: one file or the screen, and a folder of feedback."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum

from tetris.cli import output, playing
from tetris.cli.overwriting import Destination
from tetris.files.styled import counted, line, plain
from tetris.homework.checking import unchecked
from tetris.homework.deductions import Adjustment, SetScore, tidy
from tetris.homework.grading.adjustments import Adjustments
from tetris.homework.grading.filling import Filling
from tetris.homework.grading.gradebook import Listed
from tetris.homework.intake.submission import Intake
from tetris.homework.judge.settings import Settings
from tetris.homework.report import csv_report, data_reports, html_report, text_report, words
from tetris.homework.report.feedback import Feedback
from tetris.homework.result import Report, Result
from tetris.homework.review import Concern, Item, by_concern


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
        self, intake: Intake, settings: Settings, chosen: Format, destination: Destination
    ) -> None:
        self.intake, self.format, self._destination = intake, chosen, destination
        self._settings = settings
        self.reports = [
            unchecked(each, settings, "the run was interrupted") for each in intake.submissions
        ]
        self.has_any = False
        self.feedback: Feedback | None = None
        self.filling: Filling | None = None  # with it, the CSV is a service's gradebook
        self._points: Mapping[int, list[Adjustment]] | None = None
        self._set_scores: Mapping[int, SetScore] = {}
        self._overruled: dict[int, float] = {}  # the check's own scores, where those differ

    def adjust(self, adjustments: Adjustments) -> None:
        self._points, self._set_scores = adjustments.points, adjustments.scores
        for report in self.reports:
            report.adjustments = []

    def add(self, number: int, report: Report) -> None:
        if self._points is not None:
            report.adjustments = self._points.get(number, [])
        if set_score := self._set_scores.get(number):
            blank = unchecked(self.intake.submissions[number], self._settings)
            if report.is_graded and set_score.score not in (None, report.checked_score):
                self._overruled[number] = report.checked_score
            report = _with_score(report, set_score, blank)
        self.reports[number], self.has_any = report, True
        if self.feedback:
            self.feedback.write_report(number, report)

    def write(self) -> None:
        reports, destination = self.reports, self._destination
        cells, review = self._decide()
        if self.feedback:
            self.feedback.write_index(self._settings.assignment.title, reports, review)
        match self.format:
            case Format.TEXT:
                _write_text(reports, destination)
            case Format.HTML:
                destination.write([html_report.as_html(reports)])
            case Format.CSV if self.filling:
                destination.write_bytes(self.filling.gradebook.filled(cells))
            case Format.CSV:
                destination.write([csv_report.as_csv(reports)])
            case Format.JSON:
                _write_json(data_reports.as_json(reports, self.intake.ignored), destination)
            case Format.GRADESCOPE:
                _write_json(data_reports.as_gradescope(reports[0]), destination)
            case Format.SUBMITTY:
                _write_json(data_reports.as_submitty(reports[0]), destination)

    def sum_up(self) -> None:
        """The counts, on standard error."""
        if self.intake.is_class:
            results = Counter(report.result for report in self.reports)
            ungraded = results[Result.NOTHING_TO_CHECK] + results[Result.NO_GRADE]
            playing.warn(
                f"{counted(len(self.reports), 'submission')}: "
                f"{len(self.reports) - ungraded:,} graded, "
                f"{results[Result.NOTHING_TO_CHECK]:,} with nothing to check, "
                f"{results[Result.NO_GRADE]:,} with no grade; "
                f"{counted(len(self.intake.ignored), 'entry', 'entries')} ignored"
            )
        if self.filling:
            book, (cells, _) = self.filling.gradebook, self._decide()
            rows = counted(len(book.students), "row")
            output.warn_of(f"{book.heading}: filled {len(cells):,} of {rows}")

    def review(self) -> list[Item]:
        return self._decide()[1]

    def _decide(self) -> tuple[dict[Listed, float], list[Item]]:
        """The cells of the gradebook, if there is one, and the list to review."""
        cells, review = self.filling.decide(self.reports) if self.filling else ({}, [])
        for number, submission in enumerate(self.intake.submissions):
            report, who = self.reports[number], submission.title
            if report.problem:
                concern = Concern.ON_PURPOSE if number in self._set_scores else Concern.WORK
                unused = "; your points wait for a grade" if report.adjustments else ""
                review.append(Item(concern, who, report.problem + unused, number))
            if number in self._overruled:
                scores = f"yours is {report.score:g}, and the check's {self._overruled[number]:g}"
                what = f"{scores}, both of {report.max_score:g}"
                review.append(Item(Concern.OTHER_SCORE, who, what, number))
            if submission.late:
                adjusted = f"adjusted by {report.adjustment:+g}" if report.adjustments else ""
                review.append(Item(Concern.LATE, who, adjusted, number))
            if submission.alternatives and not (submission.students[0].id or self.filling):
                ids = " or ".join(each.id for each in submission.alternatives)
                review.append(Item(Concern.STUDENT, who, f"its user id is {ids}", number))
        if self.feedback:
            review += sorted(self.feedback.kept, key=lambda item: item.what)
        return cells, review


def show_review(items: Sequence[Item]) -> None:
    """On standard error."""
    playing.warn("\nTo review:" if items else "Nothing to review.")
    for concern, group in by_concern(items).items():
        output.warn(f"\n{concern.heading}:")
        for item in group:
            output.warn_of(f"  - {item.who}{item.what and ': '}{item.what}")
        output.warn(f"  {concern.remedy}")


def _with_score(report: Report, set_score: SetScore, blank: Report) -> Report:
    """The report shows the instructor's score as the adjustment that leads to it."""
    if set_score.score is None:
        return replace(blank, problem=set_score.withheld, adjustments=[])
    if not report.is_graded:
        report = replace(blank, is_by_hand=True)
    points = tidy(set_score.score - report.checked_score)
    reason = set_score.reason or "The instructor has set the score."
    return replace(report, adjustments=[Adjustment(points, reason)])


def _write_json(data: object, destination: Destination) -> None:
    destination.write([json.dumps(data, indent=2), "\n"])


def _write_text(reports: Sequence[Report], destination: Destination) -> None:
    lines = [each for report in reports for each in (*text_report.describe(report), line())]
    if destination.target:
        destination.write([plain(lines)])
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
