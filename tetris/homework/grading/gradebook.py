"""The file that Canvas, Moodle or Blackboard exports, and the one column of it that we fill."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from tetris.errors import FormatError, quoted
from tetris.files.sheet import Row, Sheet, number_in
from tetris.homework.intake.submission import Service


class Layout(NamedTuple):
    """One service's headings."""

    service: Service
    key: str  # which tells one student from another
    marks: tuple[str, ...]  # what an export has besides
    grades: str  # a pattern for the columns that take a grade
    names: tuple[str, ...]
    number: str  # the university's own for a student, which other services have too
    logins: tuple[str, ...]


_CANVAS = Layout(
    Service.CANVAS,
    key="ID",
    marks=("Student", "Section"),
    grades=r"(?s)(?P<name>.+?) ?\(\d+\)",
    names=("Student",),
    number="SIS User ID",
    logins=("SIS Login ID",),
)
_LAYOUTS = (
    _CANVAS,
    _CANVAS._replace(marks=("LastName", "FirstName", "Section"), names=("FirstName", "LastName")),
    Layout(
        Service.MOODLE,
        key="Identifier",
        marks=("Grade", "Last modified (grade)"),
        grades=r"(?i)(?P<name>Grade)",
        names=("Full name",),
        number="ID number",
        logins=("Email address", "Username"),
    ),
    Layout(
        Service.BLACKBOARD,
        key="Username",
        marks=(),
        grades=r"(?is)(?P<name>.+?) ?\[Total Pts: *(up to )?(?P<most>[\d.,]*).*\] *\|\d+",
        names=("First Name", "Last Name"),
        number="Student ID",
        logins=("Username",),
    ),
)
_POINTS_POSSIBLE, _MAXIMUM = "points possible", "Maximum Grade"
_MOODLES_MAIN_GRADEBOOK = "Last downloaded from this course"


class Listed(NamedTuple):
    """A student's row."""

    line: int
    key: str
    name: str
    number: str
    logins: tuple[str, ...]
    group: str  # in Moodle's worksheet for a group assignment
    grade: str  # as it was exported
    is_locked: bool
    status: str  # in Moodle's words

    @property
    def has_a_grade(self) -> bool:
        return self.grade.lower() not in ("", "needs grading")

    @property
    def is_excused(self) -> bool:
        return self.grade.lower() in ("ex", "excused", "exempt")

    def __str__(self) -> str:
        return f"{self.name} ({self.key})" if self.name else self.key


class Gradebook:
    """Reading it refuses all that is unusable, so that no check is wasted."""

    def __init__(self, path: str, column: str | None) -> None:
        self._sheet = sheet = Sheet(path, lambda cells: _likeliest_layout(cells) is not None)
        self.name = sheet.name
        layout = None if sheet.start is None else _likeliest_layout(sheet.rows[sheet.start].cells)
        if sheet.start is None or layout is None:
            _refuse_another_language(path)
            raise FormatError(
                f"{self.name} is not an export from Canvas, from Blackboard or of Moodle's grading "
                "worksheet: no row has the heading ID, Username or Identifier. "
                "Moodle's main gradebook will not do, as it has other ids than the download."
            )
        self.service, self._layout = layout.service, layout
        self._headings, *self._rows = sheet.rows[sheet.start :]
        self._columns: dict[str, int] = {}
        for number, heading in enumerate(self._headings.cells):
            self._columns.setdefault(heading.lower(), number)
        for heading in layout.marks:
            if self._column(heading) is None:
                _refuse_another_language(path)
                raise FormatError(
                    f"{self.name} lacks the column {heading}, which {self.service} needs"
                )
        self._grades = self._chosen_column(column)
        self.heading = self._headings.cells[self._grades]
        self.students = self._students()
        self.most = number_in(self._most_as_written())  # None if the file does not say

    def why_skipped(self, row: Listed, score: float) -> str:
        """Why the service would pass over this grade in silence, if it would."""
        if row.is_locked:
            return f"the grade cannot be changed; the score is {score:g}"
        if self.service is Service.MOODLE and self.most is not None and score > self.most:
            return f"{score:g} is above the maximum of {self.most:g}"
        return ""

    def filled(self, scores: Mapping[Listed, float]) -> bytes:
        point = "," if "," in self._most_as_written() else "."  # the service's own way
        cells = {row.line: f"{score:g}".replace(".", point) for row, score in scores.items()}
        return self._sheet.with_cells(self._grades, cells)

    def _most_as_written(self) -> str:
        match = re.fullmatch(self._layout.grades, self.heading)
        if match and "most" in match.groupdict():
            return match["most"]
        for row in self._rows:
            if _POINTS_POSSIBLE in (self._cell(row, each).lower() for each in self._layout.names):
                return row.cell(self._grades)
            if most := self._cell(row, _MAXIMUM):
                return most
        return ""

    def _column(self, heading: str) -> int | None:
        return self._columns.get(heading.lower())

    def _cell(self, row: Row, heading: str) -> str:
        column = self._column(heading)
        return "" if column is None else row.cell(column)

    def _chosen_column(self, start: str | None) -> int:
        """A whole name wins over a longer one that starts with it, as `HW 1` does over `HW 10`."""
        headings = self._headings.cells
        matches = {n: re.fullmatch(self._layout.grades, each) for n, each in enumerate(headings)}
        names = {n: match["name"].casefold() for n, match in matches.items() if match}
        if not names:
            raise FormatError(self._why_no_column())
        wanted = (start or "").strip().casefold()
        fitting = [n for n in names if headings[n].casefold().startswith(wanted)]
        fitting = [n for n in fitting if names[n] == wanted] or fitting
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            cause = f"{len(fitting)} columns could take the grade; choose one with --column"
        else:
            cause = f"no column for a grade starts with {quoted(start)}; there are these"
        choices = "".join(f"\n  {' '.join(headings[n].split())}" for n in fitting or names)
        raise FormatError(f"{self.name}: {cause}:{choices}")

    def _why_no_column(self) -> str:
        if self._column(_MOODLES_MAIN_GRADEBOOK) is not None:
            return (
                f"{self.name} is Moodle's main gradebook; give the assignment's grading worksheet"
            )
        return (
            f"{self.name} has no column for a grade; make one in {self.service}, and export again"
        )

    def _students(self) -> list[Listed]:
        """A row with no key, such as Canvas's Points Possible, is no student's."""
        layout, by_key = self._layout, dict[str, Listed]()
        for row in self._rows:
            key = self._cell(row, layout.key)
            if any(row.cells[len(self._headings.cells) :]):
                raise FormatError(f"{self.name}:{row.line}: this row has more cells than headings")
            if not key:
                continue
            if first := by_key.get(key.casefold()):
                raise FormatError(f"{self.name}:{row.line}: {key} is on line {first.line} too")
            name = " ".join(self._cell(row, each) for each in layout.names).strip()
            logins = tuple(filter(None, (self._cell(row, each) for each in layout.logins)))
            is_moodles = self.service is Service.MOODLE
            by_key[key.casefold()] = Listed(
                row.line,
                key,
                name,
                self._cell(row, layout.number),
                logins,
                group=self._cell(row, "Group") if is_moodles else "",
                grade=row.cell(self._grades),
                is_locked=self._cell(row, "Grade can be changed").lower() == "no",
                status=self._cell(row, "Status") if is_moodles else "",
            )
        if not by_key:
            raise FormatError(f"{self.name} lists no student")
        return list(by_key.values())


def _refuse_another_language(path: str) -> None:
    """In any language, each row of Moodle's worksheet starts with one word and a number."""
    sheet = Sheet(path, lambda cells: len(cells) > 3)
    rows = [row for row in sheet.rows[sheet.start :] if any(row.cells)]
    keys = [re.fullmatch(r"(\D+?) ?\d+", row.cells[0]) for row in rows[1:]]
    words = {key and key[1] for key in keys}
    if len(words) == 1 and words.isdisjoint([None, "Participant"]):
        raise FormatError(
            f"{sheet.name} seems to be Moodle's worksheet in a language other than English, with "
            f"headings such as {quoted(rows[0].cell(1))}. Set your language in Moodle to English, "
            "export it again, and import it in English too."
        )


def _likeliest_layout(cells: list[str]) -> Layout | None:
    """A service's key may be a mere column of another's, so the other headings decide."""
    headings = {each.lower() for each in cells}

    def fits(layout: Layout) -> int:
        return len(headings & {each.lower() for each in (*layout.marks, *layout.names)})

    return max((each for each in _LAYOUTS if each.key.lower() in headings), key=fits, default=None)
