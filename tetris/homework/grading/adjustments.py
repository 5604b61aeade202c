"""The instructor's own points, from a CSV file of student, points and reason."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

from tetris.errors import FormatError, quoted
from tetris.files.sheet import Row, Sheet, number_in
from tetris.files.styled import joined
from tetris.homework.deductions import Adjustment
from tetris.homework.intake.plain import students_of
from tetris.homework.intake.submission import Submission

_HEADINGS = ("student", "points", "reason")
_MOST_POINTS = 10_000


def read_adjustments(path: str, submissions: Sequence[Submission]) -> list[list[Adjustment]]:
    """Those of each submission. A row that is not surely one submission's is refused."""
    sheet = Sheet(path, _starts_the_table)
    rows, columns = sheet.rows, list(range(len(_HEADINGS)))
    if sheet.start is not None and _are_headings(rows[sheet.start].cells):
        headings = [each.lower() for each in rows[sheet.start].cells]
        rows, columns = rows[sheet.start + 1 :], [headings.index(each) for each in _HEADINGS]
        last = len(headings) - 1
    else:
        last = columns[-1]
    owners, adjustments = _owners(submissions), [list[Adjustment]() for _ in submissions]
    for row in rows:
        if not any(row.cells) or row.cells[0].startswith("#"):
            continue
        try:
            student, points, reason = map(
                _mended(row, last, columns, sheet.delimiter).cell, columns
            )
            adjustment = _adjustment(points, reason)
            adjustments[_owner(student, owners, submissions)].append(adjustment)
        except FormatError as error:
            raise FormatError(f"{sheet.name}:{row.line}: {error}") from None
    return adjustments


def _are_headings(cells: list[str]) -> bool:
    return set(_HEADINGS) <= {each.lower() for each in cells}


def _starts_the_table(cells: list[str]) -> bool:
    return _are_headings(cells) or (len(cells) > 2 and number_in(cells[1]) is not None)


def _mended(row: Row, last: int, columns: list[int], delimiter: str) -> Row:
    """A reason that ends the row may have commas without quotes. A number may not."""
    if not any(row.cells[last + 1 :]):
        return row
    if columns[-1] != last or row.cells[last].isdecimal():
        raise FormatError(f"there are too many cells; put one that has a {delimiter!r} in quotes")
    reason = f"{delimiter} ".join(filter(None, row.cells[last:]))
    return row._replace(cells=[*row.cells[:last], reason])


def _adjustment(points: str, reason: str) -> Adjustment:
    number = number_in(points)
    if number is None or abs(number) > _MOST_POINTS:
        raise FormatError(
            f"a row is a student, points such as 5 or -2.5, and a reason; "
            f"these points are {quoted(points)}"
        )
    if not reason:
        raise FormatError("the reason is missing, and the student will read it")
    return Adjustment(number, " ".join(reason.split()))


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


def _owner(student: str, owners: dict[str, set[int]], submissions: Sequence[Submission]) -> int:
    found = [(number, submissions[number]) for number in sorted(owners.get(_key(student), ()))]
    if not found:
        near = get_close_matches(_key(student)[:100], owners, n=1)
        hint = f"did you mean {near[0]}?" if near else "give a name or an id from the download"
        raise FormatError(f"no submission is from {quoted(student)}; {hint}")
    if len(found) > 1:
        titles = joined([each.title for _, each in found])
        raise FormatError(f"{quoted(student)} could be {titles}; give one of those, or an id")
    [(number, submission)] = found
    if len(submission.students) > 1 and _key(student) != _key(submission.title):
        raise FormatError(f"a group has one score; to adjust it, write {submission.title}")
    return number
