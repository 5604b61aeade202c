"""The instructor's own word on some grades, from a CSV file: points to add, or a whole score."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

from tetris.errors import FormatError, quoted
from tetris.files.sheet import Row, Sheet, number_in
from tetris.files.styled import joined
from tetris.homework.deductions import Adjustment, SetScore
from tetris.homework.grading.gradebook import Listed
from tetris.homework.grading.matching import Matching
from tetris.homework.intake.plain import students_of
from tetris.homework.intake.submission import Submission

_USUAL_HEADINGS = ["student", "points", "reason"]
_MOST_POINTS = 10_000


class Adjustments:
    """Reading it refuses any row that is not surely one student's.

    A `score` is written as the gradebook will have it. `scale` is what one of the check's points
    is worth there, and `most` is the best score that the check can give.
    """

    def __init__(
        self,
        path: str,
        submissions: Sequence[Submission],
        matching: Matching | None = None,
        scale: float = 1,
        most: float = _MOST_POINTS,
    ) -> None:
        self.points: dict[int, list[Adjustment]] = defaultdict(list)  # by submission
        self.scores: dict[int, SetScore] = {}  # by submission
        self.row_scores: dict[Listed, SetScore] = {}
        self._submissions, self._matching, self._scale = submissions, matching, scale
        self._most = _MOST_POINTS if scale == 1 else round(most * scale, 2)
        self._owners = _owners(submissions)
        self._read(Sheet(path, _starts_the_table))
        for number, each in self.scores.items():
            if matching and each.score is None:
                matching.dismiss(number)

    def _read(self, sheet: Sheet) -> None:
        rows, headings = sheet.rows, _USUAL_HEADINGS
        if sheet.start is not None and _are_headings(rows[sheet.start].cells):
            rows, headings = rows[sheet.start + 1 :], [c.lower() for c in rows[sheet.start].cells]
        for row in rows:
            if any(row.cells) and not row.cells[0].startswith("#"):
                try:
                    self._take(_cells_of(row, headings, sheet.delimiter))
                except FormatError as error:
                    raise FormatError(f"{sheet.name}:{row.line}: {error}") from None

    def _take(self, cells: dict[str, str]) -> None:
        student, reason = cells["student"], " ".join(cells["reason"].split())
        if cells["score"] and cells["points"]:
            raise FormatError("give points to add, or the whole score, but not both")
        if cells["score"]:
            self._set(student, SetScore(self._score(cells["score"]), reason))
            return
        points = number_in(cells["points"])
        if points is None or abs(points) > _MOST_POINTS:
            raise FormatError(
                "a row needs a score, or points such as 5 or -2.5; "
                f"these points are {quoted(cells['points'])}{_hint(cells['points'])}"
            )
        if not reason:
            raise FormatError("the reason is missing, and the student will read it")
        number = self._submission(student)
        if number in self.scores:
            raise FormatError(f"{quoted(student)} has a score already, which is final")
        self.points[number].append(Adjustment(points, reason))

    def _score(self, text: str) -> float | None:
        if _key(text) == "no grade":
            return None
        score = number_in(text)
        if score is None or not 0 <= score <= self._most:
            raise FormatError(
                f'a score is from 0 to {self._most:,g}, or "no grade", and not {quoted(text)}'
                f"{_hint(text)}"
            )
        return score / self._scale

    def _set(self, student: str, score: SetScore) -> None:
        """A row of the gradebook takes it even if it has no submission, or a doubtful one."""
        row, number = self._row(student)
        if not row:
            number = self._submission(student)
        elif number is not None and not self._is_only(row, number):
            number = None  # the rest of the group keep their score
        if row in self.row_scores or number in self.scores or number in self.points:
            raise FormatError(f"{quoted(student)} has points or a score already; keep one row")
        if number is not None:
            self.scores[number] = score
        elif row:
            self.row_scores[row] = score

    def _is_only(self, row: Listed, number: int) -> bool:
        return not row.group and len(self._submissions[number].students) <= 1

    def _row(self, student: str) -> tuple[Listed | None, int | None]:
        """The gradebook's row of that name, if any, and its submission, if that is certain."""
        if not self._matching or not (rows := self._matching.rows_named(student)):
            return None, None
        if len(rows) > 1:
            raise FormatError(f"{quoted(student)} could be {joined(list(map(str, rows)))}")
        number = self._matching.submission_of(rows[0])
        claimed = {claim.number for claim in self._matching.claims.get(rows[0], ())}
        if others := self._owners.get(_key(student), set()) - claimed:
            title = self._submissions[min(others)].title
            raise FormatError(f"{quoted(student)} could be {rows[0]} or {title}; give one of those")
        return rows[0], number

    def _submission(self, student: str) -> int:
        numbers = sorted(self._owners.get(_key(student), ()))
        if not numbers:
            row, number = self._row(student)
            if row and (number is None or not self._is_only(row, number)):
                raise FormatError(f"no submission is surely from {row} alone; give a score")
            if number is not None:
                return number
            near = get_close_matches(_key(student)[:100], self._owners, n=1)
            hint = f"did you mean {near[0]}?" if near else "give a name or an id from the download"
            raise FormatError(f"no submission is from {quoted(student)}; {hint}")
        if len(numbers) > 1:
            titles = joined([self._submissions[each].title for each in numbers])
            raise FormatError(f"{quoted(student)} could be {titles}; give one of those, or an id")
        submission = self._submissions[numbers[0]]
        if len(submission.students) > 1 and _key(student) != _key(submission.title):
            raise FormatError(f"a group has one score; to adjust it, write {submission.title}")
        return numbers[0]


def _are_headings(cells: list[str]) -> bool:
    headings = {each.lower() for each in cells}
    return set(_USUAL_HEADINGS) <= headings or {"student", "score"} <= headings


def _starts_the_table(cells: list[str]) -> bool:
    return _are_headings(cells) or (len(cells) > 2 and number_in(cells[1]) is not None)


def _cells_of(row: Row, headings: list[str], delimiter: str) -> dict[str, str]:
    """By their headings. A reason that ends the row may have commas without quotes."""
    cells, last = row.cells, len(headings) - 1
    if any(cells[last + 1 :]):
        if headings[last] != "reason" or cells[last].isdecimal():  # the rest of a number
            raise FormatError(
                f"there are too many cells; put one that has a {delimiter!r} in quotes"
            )
        cells = [*cells[:last], f"{delimiter} ".join(filter(None, cells[last:]))]
    return defaultdict(str, reversed(list(zip(headings, cells, strict=False))))


def _hint(cell: str) -> str:
    """For a word where a number should be."""
    return "; a name with a comma needs quotes" if cell[:1].isalpha() else ""


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _owners(submissions: Sequence[Submission]) -> dict[str, set[int]]:
    """The submissions that each name, id, address or title stands for."""
    owners = defaultdict(set)
    for number, submission in enumerate(submissions):
        names = [each for student in students_of(submission) for each in student]
        for name in filter(None, [submission.title, *names]):
            owners[_key(name)].add(number)
    return owners
