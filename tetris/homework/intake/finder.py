"""Turn a path into submissions: one student's file, folder or zip, or a folder of them."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import mkdtemp

from tetris.errors import FormatError
from tetris.homework.intake.archive import (
    ONE_SUBMISSION,
    WHOLE_CLASS,
    Allowance,
    is_zip,
    paths_in,
    unpack,
)
from tetris.homework.intake.downloads import from_a_service, is_from_a_service
from tetris.homework.intake.submission import Student, Submission
from tetris.homework.runner.errors import Unrunnable
from tetris.homework.runner.files import (
    SOURCE_SUFFIXES,
    Files,
    belongs_to_a_tool,
    is_set_aside,
    suffix,
)
from tetris.homework.runner.main_file import candidates, glance_at
from tetris.memory.model.mistake import Kind

_PROJECT_FOLDERS = ("src", "source", "sources", "include", "inc", "headers", "lib", "build")
_NESTED_ZIPS, _FEW_COPIES = 2, 4


def submissions_in(given: str, scratch: Path) -> list[Submission]:
    """A folder is a class if two or more of the things in it each hold a board of their own."""
    path = Path(given)
    try:
        folder = _unpacked(path, scratch, _allowance(path)) if is_zip(path) else path
    except Unrunnable as error:
        return [Submission(given, path, error.detail)]
    top, title = folder, Path(given)
    while folder.is_dir():
        entries = sorted(each for each in folder.iterdir() if not belongs_to_a_tool(each.name))
        if found := from_a_service(entries, scratch) or _one_for_each(folder, entries, title):
            return found
        if len(entries) != 1 or not entries[0].is_dir():
            break
        folder, title = entries[0], title / entries[0].name
    return [Submission(given, top)]


def _one_for_each(folder: Path, entries: list[Path], title: Path) -> list[Submission]:
    """The submissions in a plain folder, or none if it is one student's."""
    students = [each for each in entries if _may_be_a_student(each)]
    first_two = list(islice(filter(_holds_a_board, students), 2))
    if len(first_two) < 2 or _has_own_board(folder):
        return []
    found = []
    for entry in students:
        if entry.is_dir() or is_zip(entry) or _defines_class(entry):
            student = Student(entry.stem if entry.is_file() else entry.name)
            found.append(Submission(str(title / entry.name), entry, students=(student,)))
    return found


def only_submission(given: str, scratch: Path) -> Submission:
    [submission, *others] = submissions_in(given, scratch)
    if others:
        raise FormatError(f"{given} holds {len(others) + 1} submissions; name one of them")
    return submission


def _allowance(archive: Path) -> Allowance:
    """Its names tell a whole class's zip from one student's, before anything is unpacked."""
    paths = paths_in(archive)
    boards = [parts for parts in paths if re.fullmatch(r"(?i)tetris\.(py|c\w*)|.*\.zip", parts[-1])]
    served = any(is_from_a_service(part) for parts in paths for part in parts)
    return WHOLE_CLASS if served or len(boards) > _FEW_COPIES else ONE_SUBMISSION


def _may_be_a_student(entry: Path) -> bool:
    if entry.is_dir():
        return entry.name.lower() not in _PROJECT_FOLDERS and not (entry / "__init__.py").exists()
    return is_zip(entry) or suffix(entry.name) == ".py"


def _holds_a_board(entry: Path) -> bool:
    if is_set_aside(entry.stem):
        return False
    if entry.is_dir():
        files = Files(entry)
        return bool(candidates(files)) or any(suffix(name) == ".zip" for name in files.names)
    return is_zip(entry) or _defines_class(entry)


def _defines_class(file: Path) -> bool:
    return glance_at(Files(file.parent, file.name, alone=True), file.name).defines_class


def _has_own_board(folder: Path) -> bool:
    """A tetris.py or tetris.cpp among other files is one student's, whatever lies beside it."""
    others = [each for each in folder.iterdir() if each.is_dir() and _may_be_a_student(each)]
    own = any(each.stem.lower() == "tetris" for each in folder.iterdir() if each.is_file())
    return own and sum(map(_holds_a_board, others)) < 2


def files_of(submission: Submission, scratch: Path) -> Files:
    title, path, problem, *_ = submission
    if problem:
        raise Unrunnable(Kind.NO_SUBMISSION, problem)
    if not path.exists():
        raise Unrunnable(Kind.NO_SUBMISSION, f"{title} does not exist.")
    if path.is_file() and not is_zip(path):
        if suffix(path.name) not in SOURCE_SUFFIXES:
            cause = f"{title} is not a Python or C++ file, a zip or a folder."
            raise Unrunnable(Kind.NO_SUBMISSION, cause)
        root = _project_root(path.parent)
        return Files(root, (path.parent.resolve() / path.name).relative_to(root).as_posix())
    files = Files(_unpacked(path, scratch) if is_zip(path) else _project_root(path))
    for _ in range(_NESTED_ZIPS):
        if not candidates(files) and (inner := next(_zips(files), None)):
            files = Files(_unpacked(inner, scratch))
    return files


def _project_root(folder: Path) -> Path:
    """A `src` needs the `include` beside it."""
    folder = folder.resolve()
    is_src = folder.name.lower() == "src" and (folder.parent / "include").is_dir()
    return folder.parent if is_src else folder


def _zips(files: Files) -> Iterator[Path]:
    names = [name for name in files.names if suffix(name) == ".zip" and Path(name).name[0] != "."]
    return (files.root / name for name in sorted(names, key=is_set_aside))


def _unpacked(archive: Path, scratch: Path, allowance: Allowance = ONE_SUBMISSION) -> Path:
    folder = Path(mkdtemp(dir=scratch))
    unpack(archive, folder, allowance)
    return folder
