"""A class's reports as a spreadsheet, a row for each student."""

import csv
import io
from collections.abc import Sequence

from tetris.files.styled import visible
from tetris.homework.intake.submission import Student
from tetris.homework.report.words import why_not_graded
from tetris.homework.result import Report

_MAIN_FINDINGS = 5
_PARTS_OF_NAMES = "\u200c\u200d\u3000\xa0"  # they are not printable, yet some names need them
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def _main_findings(report: Report) -> str:
    if not report.is_graded:
        return why_not_graded(report)
    kinds: list[str] = list(dict.fromkeys(each.kind for each in (*report.errors, *report.findings)))
    if len(kinds) > _MAIN_FINDINGS:
        kinds[_MAIN_FINDINGS:] = [f"{len(kinds) - _MAIN_FINDINGS} more"]
    return ", ".join(kinds)


def as_csv(reports: Sequence[Report]) -> str:
    """With a byte-order mark, by which Excel knows UTF-8."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    headings = _figures(reports[0]).keys()
    writer.writerow(
        ["student", "id", "email", "result", *headings, "findings", "late", "submission"]
    )
    for report in reports:
        about = [_main_findings(report), "late" if report.late else "", report.path]
        figures = [
            "" if report.problem or (report.is_by_hand and name in report.credits) else f"{each:g}"
            for name, each in _figures(report).items()
        ]
        for student in report.students or [Student(report.path)]:
            writer.writerow(
                [*map(_as_text, student), report.result, *figures, *map(_as_text, about)]
            )
    return "\ufeff" + sheet.getvalue()


def _figures(report: Report) -> dict[str, float]:
    """By their columns, which are the same for every report of an assignment."""
    figures = {str(area): credit.points for area, credit in report.credits.items()}
    if report.extra_credit:
        figures["extra credit"] = report.extra_credit.points
    if report.penalties is not None:
        figures["penalties"] = 0 - sum(report.penalties.values())  # so that none is 0, and not -0
    if report.adjustments is not None:
        figures["adjustment"] = report.adjustment
    return figures | {"total": report.score or 0, "out of": report.max_score}


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    shown = "".join(each if each in _PARTS_OF_NAMES else visible(each) for each in cell)
    return f"'{shown}" if shown.lstrip().startswith(_FORMULA_SIGNS) else shown
