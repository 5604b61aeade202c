"""What was handed in, whose it is, and what is no one's."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


class Service(StrEnum):
    """Where a download comes from."""

    AUTOLAB = "Autolab"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    CANVAS = "Canvas"
    GRADESCOPE = "Gradescope"
    MOODLE = "Moodle"
    SUBMITTY = "Submitty"


class Student(NamedTuple):
    """As the download names them."""

    name: str
    id: str = ""
    email: str = ""

    def __str__(self) -> str:
        return self.name if self.id in ("", self.name) else f"{self.name} ({self.id})"


class Submission(NamedTuple):
    """A file, a folder or an archive that gets one report."""

    title: str  # what reports call it
    path: Path
    students: tuple[Student, ...] = ()  # none, unless it is one of a class
    service: Service | None = None
    late: bool = False
    absence: str = ""  # why there is nothing to check, which scores 0
    problem: str = ""  # why we cannot tell what to check, which gives no grade
    alternatives: tuple[Student, ...] = ()  # other ways to read whose it is
    also: tuple[str, ...] = ()  # what else they handed in, such as an earlier attempt
    is_one_of_many: bool = False  # in a class's run, though no folder says whose it is

    @property
    def is_graded_unseen(self) -> bool:
        """Whether its score becomes a grade, with no student there to read the report."""
        return bool(self.students) or self.is_one_of_many

    @property
    def name(self) -> str:
        """For its students to read, without the instructor's folders."""
        return names_of(self.students) or self.title


class Ignored(NamedTuple):
    """An entry of a download that is in no submission."""

    name: str
    reason: str


@dataclass
class Intake:
    """All that a path holds. Each entry of a class is in a submission, or is ignored."""

    submissions: list[Submission] = field(default_factory=list)
    ignored: list[Ignored] = field(default_factory=list)

    @property
    def is_class(self) -> bool:
        return len(self.submissions) > 1 or any(each.students for each in self.submissions)

    def add(self, other: "Intake", folder: str = "") -> None:
        """`folder` is where the other's entries lie."""
        self.submissions += other.submissions
        for name, reason in other.ignored:
            self.ignored.append(Ignored(str(Path(folder, name)), reason))


def names_of(students: tuple[Student, ...]) -> str:
    return " and ".join(student.name for student in students)
