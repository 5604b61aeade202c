"""A folder with each student's report, and an index of the class."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tetris.files.styled import plain
from tetris.files.writer import replace_file
from tetris.homework.intake.submission import Intake, Submission
from tetris.homework.judge.findings import Report
from tetris.homework.report import text_report
from tetris.homework.report.class_index import index_page
from tetris.homework.report.html_report import as_html

INDEX = "index.html"
_RESERVED = ("index", "con", "prn", "aux", "nul")  # the last four by Windows


class Feedback:
    """Writes into one folder, under file names that differ on any system."""

    def __init__(self, folder: Path, intake: Intake) -> None:
        self._folder, self._intake, self._stems = folder, intake, _stems(intake.submissions)
        self._pages: dict[int, str] = {}  # of the reports that are written

    def files(self) -> list[Path]:
        """All that it will write."""
        names = [f"{stem}.{extension}" for stem in self._stems for extension in ("html", "txt")]
        return [self._folder / name for name in (INDEX, *names)]

    def strays(self) -> list[str]:
        """What looks like a report, and is of no one in this run."""
        pages = {each for each in self._folder.glob("*.html") if each.with_suffix(".txt").exists()}
        return sorted(each.name for each in pages - set(self.files()))

    def write_report(self, number: int, report: Report) -> None:
        stem, text = self._stems[number], plain(text_report.describe(report)) + "\n"
        replace_file(self._folder / f"{stem}.html", [as_html([report], index=INDEX).encode()])
        replace_file(self._folder / f"{stem}.txt", [text.encode()])
        self._pages[number] = f"{stem}.html"

    def write_index(self, title: str, reports: Sequence[Report]) -> None:
        page = index_page(title, reports, self._pages, self._intake.ignored)
        replace_file(self._folder / INDEX, [page.encode()])


def _stems(submissions: Sequence[Submission]) -> list[str]:
    """Namesakes get their ids or paths, so that no regrade swaps their files."""
    stems, taken = [], set(_RESERVED)
    names = [
        each.students[0].name if len(each.students) == 1 else each.title for each in submissions
    ]
    uses = Counter(_as_a_stem(name).casefold() for name in names)
    for name, each in zip(names, submissions, strict=True):
        wanted = _as_a_stem(name)
        if uses[wanted.casefold()] > 1:
            own_id = each.students[0].id if each.students else ""
            wanted = f"{wanted}_{_as_a_stem(own_id or Path(each.title).parent.name)}"
        stem, number = wanted, 1
        while stem.casefold() in taken:
            number += 1
            stem = f"{wanted}-{number}"
        taken.add(stem.casefold())
        stems.append(stem)
    return stems


def _as_a_stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name).strip("_-")[:60] or "report"
