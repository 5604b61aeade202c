"""A class's reports as a spreadsheet, a row for each student."""

import csv
import io
from collections.abc import Sequence

from tetris.files.styled import visible
from tetris.homework.intake.submission import Student
from tetris.homework.judge.findings import Report
from tetris.homework.report.text_report import score_rows

_MAIN_FINDINGS = 5
_PARTS_OF_NAMES = "\u200c\u200d\u3000\xa0"  # they are not printable, yet some names need them
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def main_findings(report: Report) -> str:
    if not report.is_graded:
        return report.problem or report.findings[0].detail
    kinds: list[str] = list(dict.fromkeys(each.kind for each in (*report.errors, *report.findings)))
    if len(kinds) > _MAIN_FINDINGS:
        kinds[_MAIN_FINDINGS:] = [f"{len(kinds) - _MAIN_FINDINGS} more"]
    return ", ".join(kinds)


def as_csv(reports: Sequence[Report]) -> str:
    """With a byte-order mark, by which Excel knows UTF-8."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    figures = [*(row.name for row in score_rows(reports[0])), "total", "out of"]
    writer.writerow(
        ["student", "id", "email", "result", *figures, "findings", "late", "submission"]
    )
    for report in reports:
        about = [main_findings(report), "late" if report.late else "", report.path]
        for student in report.students or [Student(report.path)]:
            writer.writerow(
                [*map(_as_text, student), report.result, *_figures(report), *map(_as_text, about)]
            )
    return "\ufeff" + sheet.getvalue()


def _figures(report: Report) -> list[str]:
    figures = [*(row.points for row in score_rows(report)), report.score, report.max_score]
    return ["" if report.problem else f"{figure:g}" for figure in figures]


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    shown = "".join(each if each in _PARTS_OF_NAMES else visible(each) for each in cell)
    return f"'{shown}" if shown.lstrip().startswith(_FORMULA_SIGNS) else shown
