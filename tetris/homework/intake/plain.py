"""A plain folder, in which each entry is named after its student."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import filterfalse
from pathlib import Path

from tetris.homework.intake.archive import archive_suffix
from tetris.homework.intake.entries import is_code, may_be_work
from tetris.homework.intake.submission import Ignored, Intake, Student, Submission
from tetris.homework.runner.files import SET_ASIDE, is_named_tetris, suffix


def one_for_each(entries: Sequence[Path], title: Path) -> Intake:
    intake, loose = Intake(), defaultdict(list)
    for entry in filterfalse(may_be_work, entries):
        loose[student_name(entry).lower()].append(entry.name)
    for entry in entries:
        if is_own_board(entry):
            intake.ignored.append(Ignored(entry.name, "it is not named after a student"))
        elif not may_be_work(entry):
            intake.ignored.append(Ignored(entry.name, "it is not a folder, an archive or code"))
        else:
            name, path = student_name(entry), str(title / entry.name)
            also = tuple(loose[name.lower()])
            intake.submissions.append(Submission(path, entry, (Student(name),), also=also))
    return intake


def student_name(entry: Path) -> str:
    name = unicodedata.normalize("NFC", entry.name)
    if entry.is_dir():
        return name
    return name[: len(name) - len(archive_suffix(name) or suffix(name))]


def students_of(submission: Submission) -> tuple[Student, ...]:
    """Work that is named by itself, outside a class, goes by the name of its file or folder."""
    return submission.students or (Student(student_name(submission.path)),)


def is_own_board(entry: Path) -> bool:
    """A `tetris.py` or `tetris.cpp` belongs to whoever owns the folder."""
    return is_named_tetris(entry.name) and is_code(entry.name) and entry.is_file()


def without_copies(entries: Sequence[Path]) -> list[Path]:
    """`old` is a copy, and so is `hw3 copy` beside `hw3`. `Jan Bak` is a student."""
    names = {each: student_name(each).lower() for each in entries}
    originals = {_letters(name) for name in names.values() if not SET_ASIDE.search(name)}
    originals |= {"", "version", "code", "files"}
    return [
        each
        for each, name in names.items()
        if not (SET_ASIDE.search(name) and _letters(SET_ASIDE.sub("", name)) in originals)
    ]


def _letters(name: str) -> str:
    return re.sub(r"[\W\d_]", "", name)
