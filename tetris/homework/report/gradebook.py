"""A class's reports as a spreadsheet, a row for each student."""

import csv
import io
from collections.abc import Iterable, Sequence

from tetris.files.styled import visible
from tetris.homework.intake.submission import Student
from tetris.homework.judge.findings import Report
from tetris.homework.report.text_report import score_rows

_MAIN_FINDINGS = 5


def main_findings(report: Report) -> str:
    if not report.is_graded:
        return report.problem or report.findings[0].detail
    kinds = list(dict.fromkeys(each.kind for each in (*report.errors, *report.findings)))
    more = [f"{len(kinds) - _MAIN_FINDINGS} more"] * (len(kinds) > _MAIN_FINDINGS)
    return ", ".join([*kinds[:_MAIN_FINDINGS], *more])


def as_csv(reports: Sequence[Report]) -> str:
    """With a byte-order mark, by which Excel knows UTF-8."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    areas = [name for name, *_ in score_rows(reports[0])]
    writer.writerow(
        [
            "student",
            "id",
            "email",
            "result",
            *areas,
            "total",
            "out of",
            "findings",
            "late",
            "submission",
        ]
    )
    for report in reports:
        figures = [
            *(points for _, points, *_ in score_rows(report)),
            report.score,
            report.max_score,
        ]
        for student in report.students or [Student(report.path)]:
            writer.writerow(
                [
                    *_as_text([*student, report.result]),
                    *("" if report.problem else f"{each:g}" for each in figures),
                    *_as_text([main_findings(report), "late" * report.late, report.path]),
                ]
            )
    return "\ufeff" + sheet.getvalue()


def _as_text(cells: Iterable[str]) -> list[str]:
    """A spreadsheet would run a cell that starts like a formula."""
    shown = [
        "".join(c if c in "\u200c\u200d\u3000\xa0" else visible(c) for c in cell) for cell in cells
    ]
    return [
        f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell for cell in shown
    ]
