"""A folder with each student's report, and an index of the class."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, median
from urllib.parse import quote

from tetris.files.styled import counted, plain
from tetris.files.writer import replace_file
from tetris.homework.intake.submission import Submission
from tetris.homework.judge.findings import TITLES, Report
from tetris.homework.report import gradebook, text_report
from tetris.homework.report.html_report import as_html
from tetris.memory.draw.document import document
from tetris.memory.page.stepper import as_text

INDEX = "index.html"
_RESERVED = ("index", "con", "prn", "aux", "nul")  # the last four by Windows
_BANDS, _BAR_PIXELS = 10, 240


class Feedback:
    def __init__(self, folder: Path, submissions: Sequence[Submission]) -> None:
        self._folder, self._stems = folder, list[str]()
        taken = set(_RESERVED)
        for submission in submissions:
            name = (
                submission.students[0].name if len(submission.students) == 1 else submission.title
            )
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
        parts = [
            f"<h1>{as_text(title)}</h1>",
            *_summary(reports),
            *self._students(reports, finished),
        ]
        replace_file(self._folder / INDEX, [document(title, parts).encode()])

    def _students(self, reports: Sequence[Report], finished: set[int]) -> Iterator[str]:
        yield "<h2>Submissions</h2><table><tr><th>student<th>result<th>score<th>findings"
        for index, report in enumerate(reports):
            name = as_text(report.path)
            if index in finished:
                name = f'<a href="{quote(self._stems[index])}.html">{name}</a>'
            score = "" if report.score is None else f"{report.score:g}"
            yield (
                f'<tr><td>{name}<td class="{"right" if report.passed else ""}">'
                f'{report.result}{", late" * report.late}<td class="figure">{score}'
                f"<td>{as_text(gradebook.main_findings(report))}"
            )
        yield "</table>"


def _summary(reports: Sequence[Report]) -> Iterator[str]:
    graded = [each for each in reports if each.is_graded]
    results = Counter(report.result for report in reports)
    told = ", ".join(f"{number:,} {result}" for result, number in results.most_common())
    yield f"<p>{counted(len(reports), 'submission')}: {told}.</p>"
    if not graded:
        return
    scores, most = [each.score or 0 for each in graded], graded[0].max_score
    yield (
        f"<p>Of the {len(graded):,} that were graded, the median is {median(scores):g} of {most:g} "
        f"and the mean {mean(scores):.1f}.</p>"
    )
    bands = Counter(min(_BANDS, int(score * _BANDS / most)) for score in scores)
    spread = [
        (
            f"{most * band / _BANDS:g} "
            + ("or more" if band == _BANDS else f"to under {most * (band + 1) / _BANDS:g}"),
            bands[band],
        )
        for band in reversed(range(_BANDS + 1))
    ]
    kinds = Counter(
        kind for each in graded for kind in dict.fromkeys(f.kind for f in each.findings)
    )
    common = [(TITLES[kind], number) for kind, number in kinds.most_common(_BANDS + 1)]
    yield '<div class="beside">'
    yield from _bars("The spread of scores", spread)
    yield from _bars("The most common mistakes", common) if common else ()
    yield "</div>"


def _bars(heading: str, rows: list[tuple[str, int]]) -> Iterator[str]:
    longest = max(number for _, number in rows)
    yield f"<div><h2>{heading}</h2><table>"
    for label, number in rows:
        bar = f'<span class="bar" style="width:{_BAR_PIXELS * number // longest}px"></span>'
        yield f"<tr><td>{label}<td class='count'>{bar}{number:,}"
    yield "</table></div>"
