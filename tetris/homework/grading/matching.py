"""Which row of a gradebook is whose.

A submission is a row's if all that the download says of its student agrees with that row, and with
no other. Otherwise it casts a doubt on each row that any of it points to.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple

from tetris.errors import FormatError
from tetris.files.styled import joined, some
from tetris.homework.grading.gradebook import Gradebook, Listed
from tetris.homework.intake.plain import students_of
from tetris.homework.intake.submission import Service, Student, Submission

_WITH_IDS_OF_THEIR_OWN = (Service.CANVAS, Service.MOODLE, Service.BRIGHTSPACE)


class _Fact(StrEnum):
    """What a download can say of a student."""

    KEY = "user id"  # in the gradebook's own service
    ID = "id"  # the university's number or login
    ADDRESS = "e-mail address"
    NAME = "name"
    GROUP = "group"


class Claim(NamedTuple):
    """A submission that is a row's, or may be."""

    number: int  # among the submissions
    who: str
    doubt: str = ""  # why it is not certain


class Matching:
    """Pairs submissions with rows. If nothing in the download points to any row, it refuses."""

    def __init__(self, gradebook: Gradebook, submissions: Sequence[Submission]) -> None:
        self.gradebook = gradebook
        self.claims: dict[Listed, list[Claim]] = defaultdict(list)
        self.strays: list[Claim] = []  # these point to no row
        self._rows: dict[tuple[_Fact, str], list[Listed]] = defaultdict(list)
        for row in gradebook.students:
            for key in {(fact, _tidied(fact, value)) for fact, value in self._facts_of(row)}:
                self._rows[key].append(row)
        self._has_groups = any(row.group for row in gradebook.students)
        for number, submission in enumerate(submissions):
            for student in students_of(submission):
                who = student.name if len(submission.students) > 1 else submission.title
                self._pair(student, submission, Claim(number, who))
        if not self.claims:
            example = f"{submissions[0].title} is not {gradebook.students[0]}"
            raise FormatError(
                f"no submission matches a row of {gradebook.name}: {example}, and so on. "
                "Does the export have their names, ids or addresses?"
            )

    def submission_of(self, row: Listed) -> int | None:
        """Its number, if that is certain."""
        match self.claims.get(row):
            case [Claim(number, _, doubt="")]:
                return number
        return None

    def dismiss(self, number: int) -> None:
        """The instructor gives this submission no grade, so it casts no doubt on any other."""
        self.strays = [each for each in self.strays if each.number != number]
        for row, claims in self.claims.items():
            if self.submission_of(row) != number:
                claims[:] = [each for each in claims if each.number != number]

    def rows_named(self, text: str) -> list[Listed]:
        """By what a person types, as a folder's name or in a file: a name, an id or an address."""
        facts = (_Fact.KEY, _Fact.ID, _Fact.ADDRESS, _Fact.NAME)
        return list(dict.fromkeys(row for fact in facts for row in self._pointed_at(fact, text)))

    def _rows_within(self, text: str) -> Iterator[Listed]:
        """`ben (1)` and `Ben Ray resubmitted` may be Ben's latest work."""
        words = list(re.finditer(r"[^\W_]+", text))
        for first, last in combinations_with_replacement(words, 2):
            for fact in (_Fact.ID, _Fact.NAME):
                yield from self._pointed_at(fact, text[first.start() : last.end()])

    def _facts_of(self, row: Listed) -> Iterator[tuple[_Fact, str]]:
        yield _Fact.KEY, row.key
        yield from ((_Fact.ID, each) for each in (row.number, *row.logins))
        yield from ((_Fact.ADDRESS, each) for each in row.logins if "@" in each)
        yield _Fact.GROUP, row.group
        yield _Fact.NAME, str(row)  # as the list to review has it
        for parts in permutations(row.name.split(",", 2)):  # as in `King, Martin, Jr.`
            yield _Fact.NAME, "".join(parts)
        words = _words(row.name)
        for cut in range(len(words)):  # `Lee, Ada May` is `Ada May Lee`
            yield _Fact.NAME, "".join(words[cut:] + words[:cut])

    def _pointed_at(self, fact: _Fact, value: str) -> list[Listed]:
        value = _tidied(fact, value)
        return self._rows.get((fact, value), []) if value else []

    def _pair(self, student: Student, submission: Submission, claim: Claim) -> None:
        service = submission.service
        if service in _WITH_IDS_OF_THEIR_OWN and service is not self.gradebook.service:
            raise FormatError(
                f"the download is from {service} and {self.gradebook.name} is from "
                f"{self.gradebook.service}, so an id in one is someone else's in the other"
            )
        doubts: dict[Listed, str] = {}
        is_a_group = service is Service.MOODLE and self._has_groups
        if is_a_group:  # the number is then the group's, and the default group has none
            doubt = "" if student.id else "all who have no group share it"
            doubts = dict.fromkeys(self._pointed_at(_Fact.GROUP, student.name), doubt)
        elif service is None:
            doubts = dict.fromkeys(self.rows_named(student.name), "") or dict.fromkeys(
                self._rows_within(student.name), "only a part of its name is theirs"
            )
        else:
            for reading in (student, *submission.alternatives):
                for row, doubt in self._doubts_by_row(reading, service).items():
                    doubts[row] = doubts.get(row, doubt) and doubt
        fitting = [row for row, doubt in doubts.items() if not doubt]
        if len({row.group if is_a_group else row for row in fitting}) > 1:
            doubts = dict.fromkeys(fitting, f"it fits {some(list(map(str, fitting)))} alike")
        elif fitting:
            doubts = dict.fromkeys(fitting, "")
        for row, doubt in doubts.items():
            self.claims[row].append(claim._replace(doubt=doubt))
        if not doubts:
            self.strays.append(claim)

    def _doubts_by_row(self, student: Student, service: Service) -> dict[Listed, str]:
        """For each row that a fact points to, what disagrees."""
        is_own = service is self.gradebook.service
        if is_own and not student.id:  # it is anonymous
            return {}
        said = {_Fact.KEY if is_own else _Fact.ID: student.id, _Fact.ADDRESS: student.email}
        is_blind = False
        if service is Service.MOODLE:  # its key is `Participant 12`; a blind name is that word
            word = self.gradebook.students[0].key.rstrip("0123456789")
            said[_Fact.KEY], is_blind = word + student.id, student.name == word.strip()
        if not is_blind and student.name not in (student.id, student.email):
            said[_Fact.NAME] = student.name
        pointed = {fact: self._pointed_at(fact, value) for fact, value in said.items() if value}
        doubts = {}
        for row in dict.fromkeys(row for rows in pointed.values() for row in rows):
            agreeing = [fact for fact, rows in pointed.items() if row in rows]
            against = [
                f"its {fact} is {f'that of {rows[0]}' if rows else said[fact]}"
                for fact, rows in pointed.items()
                if row not in rows and (rows or _can_tell(fact, row, service))
            ]
            if service in _WITH_IDS_OF_THEIR_OWN and against and not pointed.get(_Fact.NAME):
                against.append("the number may be a group's")
            doubts[row] = f"it has their {joined(agreeing)}, but {joined(against)}" * bool(against)
        return doubts


def _can_tell(fact: _Fact, row: Listed, service: Service) -> bool:
    """Whether the row has such a fact of its own, so that a strange one disagrees with it."""
    if fact is _Fact.ID:
        return bool(row.number)
    if fact is _Fact.ADDRESS:
        return any("@" in each for each in row.logins)
    # Beside a nameless row, a name in Moodle's download may be a group's.
    return fact is _Fact.KEY or bool(row.name) or service is Service.MOODLE


def _tidied(fact: _Fact, value: str) -> str:
    """Canvas runs a name's words together, and a spreadsheet drops a number's first zeros."""
    if fact in (_Fact.NAME, _Fact.GROUP):
        return "".join(_words(value))
    value = value.strip().casefold()
    return value.lstrip("0") if value.isdecimal() else value


def _words(name: str) -> list[str]:
    """Without capitals or accents."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
