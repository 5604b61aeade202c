"""A plain folder, in which each entry is named after its student."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from tetris.homework.intake.archive import archive_suffix
from tetris.homework.intake.entries import is_code, may_be_work, may_hold_a_board
from tetris.homework.intake.submission import Ignored, Intake, Student, Submission
from tetris.homework.runner.files import CPP_BODIES, SET_ASIDE, is_named_tetris, suffix


def one_for_each(entries: Sequence[Path], title: Path) -> Intake:
    intake = Intake()
    for entry in entries:
        if is_own_board(entry):
            intake.ignored.append(Ignored(entry.name, "it is not named after a student"))
        elif not may_be_work(entry):
            intake.ignored.append(Ignored(entry.name, "it is not a folder, an archive or code"))
        else:
            students, problem = (Student(student_name(entry)),), ""
            if entry.is_file() and suffix(entry.name) in CPP_BODIES:
                problem = "C++ needs a folder or an archive for each student, with its header"
            path = str(title / entry.name)
            intake.submissions.append(Submission(path, entry, students, problem=problem))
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


def other_boards(entries: Sequence[Path]) -> list[Path]:
    """The entries that hold a board, but for the folder's own and for mere copies."""
    holders = [
        each
        for each in entries
        if may_be_work(each) and not is_own_board(each) and may_hold_a_board(each)
    ]
    originals = [each for each in holders if not _is_a_copy(each, entries)]
    if originals or any(map(is_own_board, entries)):
        return originals
    return holders


def _is_a_copy(entry: Path, entries: Sequence[Path]) -> bool:
    """`old` is one, and so is `hw3 copy` beside `hw3`, or `tetris2.py`. `Jan Bak` is a student."""
    name = student_name(entry).lower()
    if re.fullmatch(r"tetris[\W_]*v?\d+", name) and any(map(is_own_board, entries)):
        return True
    if not SET_ASIDE.search(name):
        return False
    originals = {_letters(student_name(each).lower()) for each in entries if each != entry}
    return _letters(SET_ASIDE.sub("", name)) in {"", "version", "code", "files", *originals}


def _letters(name: str) -> str:
    return re.sub(r"[\W\d_]", "", name)
