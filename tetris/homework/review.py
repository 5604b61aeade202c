"""The list to review: each student whose grade was not simply written, and what to do."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

_SET_A_SCORE = "give a `score` in the --adjustments file"


class Concern(Enum):
    """Why a student is on the list: a heading, and how to settle it. The weightiest is first."""

    STUDENT = (
        "Whose work it is",
        f"Correct the download or the export, or {_SET_A_SCORE} under the gradebook's name. "
        'To dismiss a submission, make its own score "no grade".',
    )
    WORK = "No grade", f"Mend the cause and run again, or grade it yourself and {_SET_A_SCORE}."
    EARLIER_GRADE = "An earlier grade stays", "To write the new score over it, add --replace."
    SKIPPED = (
        "Moodle's importer would skip these",
        "Unlock the grade and export again, or lower the score in the --adjustments file.",
    )
    ABSENT = "No submission", f"Look among any ignored entries. For a 0, {_SET_A_SCORE}."
    OTHER_SCORE = "Your score is not the check's", "If the work has changed since, remove your row."
    KEPT_REPORT = "A report is not written", "For the new one, remove the file and run again."
    LATE = (
        "Late, or a draft",
        "For a penalty that it lacks, give `points` in the --adjustments file.",
    )
    REPLACED = "An earlier grade is replaced", 'To keep one, make its `score` "no grade".'
    ON_PURPOSE = "Left alone on purpose", "There is nothing to do."

    def __init__(self, heading: str, remedy: str) -> None:
        self.heading, self.remedy = heading, remedy


class Item(NamedTuple):
    """One line of the list."""

    concern: Concern
    who: str
    what: str
    submission: int | None = None  # the number of the one that it is about


def by_concern(items: Iterable[Item]) -> dict[Concern, list[Item]]:
    groups: dict[Concern, list[Item]] = {concern: [] for concern in Concern}
    for each in items:
        groups[each.concern].append(each)
    return {concern: group for concern, group in groups.items() if group}
