"""One page for a whole class: what to review, the scores, and who makes which mistake."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import mean, median
from typing import NamedTuple

from tetris.files.styled import counted
from tetris.files.templates import render
from tetris.homework.intake.submission import Ignored
from tetris.homework.report import words
from tetris.homework.result import Report
from tetris.homework.review import Item, by_concern

_BANDS = 10


class _Row(NamedTuple):
    """A submission, as the index lists it."""

    name: str
    page: str  # empty if its report is not written
    report: Report
    errors: list[str]
    notes: list[str]


class _Summary(NamedTuple):
    """The figures of the submissions that were graded."""

    graded: int
    most: float
    median: float
    mean: float
    spread: dict[str, int]  # how many score in each band


def index_page(
    title: str,
    reports: Sequence[Report],
    pages: Mapping[int, str],
    ignored: Sequence[Ignored],
    review: Sequence[Item] = (),
) -> str:
    """`pages` are the file names of the reports, by their numbers."""
    rows = [
        _Row(name, pages.get(number, ""), report, *words.kinds_found(report))
        for number, (name, report) in enumerate(zip(words.names(reports), reports, strict=True))
    ]
    graded = [row for row in rows if row.report.is_graded]
    return render(
        "homework/report/templates/index.html.jinja",
        title=title,
        submissions=counted(len(reports), "submission"),
        results=Counter(report.result for report in reports).most_common(),
        summary=_summary([row.report for row in graded]) if graded else None,
        errors=_by_kind([(kind, row) for row in graded for kind in row.errors]),
        notes=_by_kind([(kind, row) for row in graded for kind in row.notes]),
        review=by_concern(review),
        pages=pages,
        rows=rows,
        ignored=ignored,
        why_not_graded=words.why_not_graded,
    )


def _by_kind(pairs: list[tuple[str, _Row]]) -> list[tuple[str, list[_Row]]]:
    """The commonest first."""
    rows = defaultdict(list)
    for kind, row in pairs:
        rows[kind].append(row)
    return sorted(rows.items(), key=lambda item: -len(item[1]))


def _summary(reports: Sequence[Report]) -> _Summary:
    scores, most = [report.score or 0 for report in reports], reports[0].max_score
    bands = Counter(min(_BANDS, int(score * _BANDS / (most or 1))) for score in scores)
    spread = {f"{most:g} or more": bands[_BANDS]}
    for band in reversed(range(_BANDS)):
        spread[f"{most * band / _BANDS:g} to under {most * (band + 1) / _BANDS:g}"] = bands[band]
    return _Summary(len(reports), most, median(scores), mean(scores), spread)
