"""One piece of work that was handed in, and whose it is."""

from pathlib import Path
from typing import NamedTuple


class Student(NamedTuple):
    """As the download names them."""

    name: str
    id: str = ""
    email: str = ""


class Submission(NamedTuple):
    """A file, a folder or a zip that gets one report."""

    title: str  # what reports call it
    path: Path
    problem: str = ""  # why there is nothing to check
    students: tuple[Student, ...] = ()
    late: bool = False
