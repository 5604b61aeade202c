"""A folder with each student's report, and an index of the class."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from tetris.files.styled import counted, plain
from tetris.files.templates import render
from tetris.files.writer import replace_file
from tetris.homework.intake.submission import Submission
from tetris.homework.judge.findings import TITLES, Report
from tetris.homework.report import text_report
from tetris.homework.report.gradebook import main_findings
from tetris.homework.report.html_report import as_html

INDEX = "index.html"
_RESERVED = ("index", "con", "prn", "aux", "nul")  # the last four by Windows
_BANDS = 10


class _Summary(NamedTuple):
    """The figures of the submissions that were graded."""

    graded: int
    most: float
    median: float
    mean: float
    spread: dict[str, int]  # how many score in each band
    mistakes: dict[str, int]  # how many make each of the commonest


class Feedback:
    """Writes into one folder, under file names that differ on any system."""

    def __init__(self, folder: Path, submissions: Sequence[Submission]) -> None:
        self._folder, self._stems = folder, list[str]()
        taken = set(_RESERVED)
        for each in submissions:
            name = each.students[0].name if len(each.students) == 1 else each.title
            wanted = re.sub(r"[^\w-]+", "_", name).strip("_-")[:60] or "report"
            stem, number = wanted, 1
            while stem.casefold() in taken:
                number += 1
                stem = f"{wanted}-{number}"
            taken.add(stem.casefold())
            self._stems.append(stem)

    def write_report(self, index: int, report: Report) -> None:
        text = plain(text_report.describe(report)) + "\n"
        for extension, contents in (("html", as_html([report])), ("txt", text)):
            replace_file(self._folder / f"{self._stems[index]}.{extension}", [contents.encode()])

    def write_index(self, title: str, reports: Sequence[Report], finished: set[int]) -> None:
        graded = [report for report in reports if report.is_graded]
        page = render(
            "homework/report/templates/index.html.jinja",
            title=title,
            submissions=counted(len(reports), "submission"),
            results=Counter(report.result for report in reports).most_common(),
            summary=_summary(graded) if graded else None,
            rows=[
                (report, self._stems[index] if index in finished else "", main_findings(report))
                for index, report in enumerate(reports)
            ],
        )
        replace_file(self._folder / INDEX, [page.encode()])


def _summary(reports: Sequence[Report]) -> _Summary:
    scores, most = [report.score or 0 for report in reports], reports[0].max_score
    bands = Counter(min(_BANDS, int(score * _BANDS / (most or 1))) for score in scores)
    spread = {f"{most:g} or more": bands[_BANDS]}
    for band in reversed(range(_BANDS)):
        spread[f"{most * band / _BANDS:g} to under {most * (band + 1) / _BANDS:g}"] = bands[band]
    titles = Counter[str]()
    for report in reports:
        titles.update(dict.fromkeys((TITLES[finding.kind] for finding in report.findings), 1))
    mistakes = dict(titles.most_common(len(spread)))
    return _Summary(len(reports), most, median(scores), mean(scores), spread, mistakes)
