"""A folder with each student's report, and an index of the class."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tetris.errors import FormatError
from tetris.files.manifest import REPORTS_MANIFEST, Manifest
from tetris.files.styled import plain
from tetris.files.writer import try_writing
from tetris.homework.intake.submission import Intake, Submission
from tetris.homework.report import text_report
from tetris.homework.report.class_index import index_page
from tetris.homework.report.html_report import as_html
from tetris.homework.result import Report
from tetris.homework.review import Concern, Item

INDEX = "index.html"
_RESERVED = ("index", "con", "prn", "aux", "nul")  # the last four by Windows


class Feedback:
    """Writes into one folder, under file names that differ on any system.

    It replaces only what it wrote and nobody has changed, such as by a comment in a report.
    """

    def __init__(self, folder: Path, intake: Intake) -> None:
        self.kept: list[Item] = []  # the files that are someone else's
        self._folder, self._intake, self._stems = folder, intake, _stems(intake.submissions)
        self._manifest = Manifest(folder, REPORTS_MANIFEST)
        self._pages: dict[int, str] = {}  # of the reports that are written
        self._require_own_index()
        folder.mkdir(parents=True, exist_ok=True)
        try_writing(folder / INDEX)

    def strays(self) -> list[str]:
        """The reports of an earlier run that are of no one in this run."""
        pages = {name for name in self._manifest.names if name.endswith(".html")}
        pages -= {INDEX, *(f"{stem}.html" for stem in self._stems)}
        return sorted(name for name in pages if (self._folder / name).exists())

    def write_report(self, number: int, report: Report) -> None:
        stem, text = self._stems[number], plain(text_report.describe(report)) + "\n"
        page = f"{stem}.html"
        for name, contents in ((page, as_html([report])), (f"{stem}.txt", text)):
            if self._manifest.is_edited(name):
                what = f"{self._folder / name} is kept, since {self._manifest.why_theirs(name)}"
                self.kept.append(Item(Concern.KEPT_REPORT, self._title(number), what, number))
                continue
            self._manifest.write(name, contents.encode())
            if name == page:
                self._pages[number] = page

    def write_index(self, title: str, reports: Sequence[Report], review: Sequence[Item]) -> None:
        page = index_page(title, reports, self._pages, self._intake.ignored, review)
        self._require_own_index()
        self._manifest.write(INDEX, page.encode())
        self._manifest.save()

    def _title(self, number: int) -> str:
        return self._intake.submissions[number].title

    def _require_own_index(self) -> None:
        if self._manifest.is_edited(INDEX):
            raise FormatError(
                f"cannot write {self._folder / INDEX}: {self._manifest.why_theirs(INDEX)}; "
                "choose another folder, or remove it"
            )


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
