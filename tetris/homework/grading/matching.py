"""Which row of a gradebook is whose. A doubt leaves the row alone, and is told."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tetris.errors import FormatError
from tetris.files.sheet import number_in
from tetris.files.styled import joined
from tetris.homework.grading.gradebook import Gradebook, Listed
from tetris.homework.intake.plain import students_of
from tetris.homework.intake.submission import Service, Student, Submission
from tetris.homework.judge.findings import Report

_WITH_IDS_OF_THEIR_OWN = (Service.CANVAS, Service.MOODLE, Service.BRIGHTSPACE)
_BLIND_NAME = "Participant"


class _Claim(NamedTuple):
    """A submission that seems to be a row's."""

    number: int  # among the submissions
    title: str


class Matching:
    """Pairs submissions with rows. If it can pair none, it refuses."""

    def __init__(self, gradebook: Gradebook, submissions: Sequence[Submission]) -> None:
        self.gradebook, self._doubts = gradebook, list[str]()
        self._claims: dict[Listed, list[_Claim]] = defaultdict(list)
        for number, submission in enumerate(submissions):
            for student in students_of(submission):
                self._pair(student, submission, number)
        if not self._claims:
            example = f"{submissions[0].title} is not {gradebook.students[0]}"
            raise FormatError(
                f"no submission matches a row of {gradebook.name}: {example}, and so on"
            )

    def scores(self, reports: Sequence[Report]) -> dict[Listed, float]:
        scores = {}
        for row, [claim, *rivals] in self._claims.items():
            if (
                not rivals
                and not row.is_excused
                and (score := reports[claim.number].score) is not None
            ):
                scores[row] = score
        return scores

    def remarks(self, reports: Sequence[Report]) -> Iterator[str]:
        """On each submission and each row that did not simply get its grade."""
        yield from self._doubts
        scores = self.scores(reports)
        for row in self.gradebook.students:
            claims = self._claims.get(row, [])
            if not claims:
                yield f"no submission, so left alone: {row}"
            elif len(claims) > 1:
                titles = joined([each.title for each in claims])
                yield f"several submissions, so left alone: {row} has {titles}"
            elif row.is_excused:
                yield f"excused, so left alone: {row}"
            elif row not in scores:
                yield f"no grade, so left alone: {row}"
            elif row.grade and number_in(row.grade) != scores[row]:
                yield f"replaced: {row} had {row.grade}, and gets {scores[row]:g}"

    def _pair(self, student: Student, submission: Submission, number: int) -> None:
        readings = [student, *(student._replace(id=each) for each in submission.longer_ids)]
        rows = [row for each in readings for row in self._rows_of(each, submission.service)]
        who = student.name if len(submission.students) > 1 else submission.title
        if not rows:
            self._doubts.append(f"matches no row: {who}")
        elif len(rows) > 1:
            self._doubts.append(
                f"matches no single row: {who} could be {joined(list(map(str, rows)))}"
            )
        elif submission.service is Service.MOODLE and _is_someone_else(student, rows[0]):
            self._doubts.append(
                f"matches no row: {who}, whose id is that of {rows[0]}; is it a group?"
            )
        else:
            if submission.service is Service.CANVAS and not _shares_a_name(student, rows[0]):
                self._doubts.append(f"another name, as a group has: {who} is taken for {rows[0]}")
            self._claims[rows[0]].append(_Claim(number, submission.title))

    def _rows_of(self, student: Student, service: Service | None) -> list[Listed]:
        book, rows = self.gradebook, self.gradebook.students
        if service is book.service:
            # Moodle puts `Participant` before the id, in the course's language.
            number = r"(.*\s)?" if service is Service.MOODLE else ""
            key = re.compile(number + re.escape(student.id), re.IGNORECASE)
            return [row for row in rows if student.id and key.fullmatch(row.key)]
        if service in _WITH_IDS_OF_THEIR_OWN:
            raise FormatError(
                f"the download is from {service} and {book.name} is from {book.service}, "
                "so an id in one is someone else's in the other"
            )
        if service:
            known = {student.id.casefold(), student.email.casefold()}
            return [row for row in rows if known & {each.casefold() for each in row.logins}]
        words = _words(student.name)
        return [
            row
            for row in rows
            if student.name.casefold() in (each.casefold() for each in (row.key, *row.logins))
            or (words and words == _words(row.name))
        ]


def _words(name: str) -> list[str]:
    """In an order of their own, so that `Lee, Ada` is `Ada Lee`."""
    return sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold()))


def _shares_a_name(student: Student, row: Listed) -> bool:
    """Canvas runs a name's words together."""
    return any(word in "".join(_words(student.name)) for word in _words(row.name))


def _is_someone_else(student: Student, row: Listed) -> bool:
    """A group's folder has the group's id, which may be some participant's too."""
    if not row.name or student.name == _BLIND_NAME:
        return False
    return not set(_words(student.name)) & set(_words(row.name))
