"""What an entry of a download holds, and the files of one submission."""

from pathlib import Path

from tetris.files.styled import joined
from tetris.homework.intake.archive import ArchiveError, archive_suffix, is_archive, unpacked
from tetris.homework.intake.submission import Submission
from tetris.homework.runner import process
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.files import (
    CPP_HEADERS,
    SOURCE_SUFFIXES,
    Files,
    is_named_tetris,
    is_set_aside,
    suffix,
)
from tetris.homework.runner.main_file import candidates, glance_at
from tetris.memory.model.mistake import Kind

_NESTED_ARCHIVES = 2


def is_code(name: str) -> bool:
    """Whether a file could be a whole program's. A header goes with another."""
    return suffix(name) in SOURCE_SUFFIXES and suffix(name) not in CPP_HEADERS


def may_be_work(entry: Path) -> bool:
    return entry.is_dir() or is_archive(entry) or is_code(entry.name)


def may_hold_a_board(entry: Path) -> bool:
    """Archives are not opened, and so each of them may."""
    files = Files(entry) if entry.is_dir() else Files(entry.parent, entry.name, alone=True)
    return bool(_archives_among(files)) or _has_a_board(files)


def holds_a_board(entry: Path, scratch: Path) -> bool:
    """Archives are opened. One that cannot be may hold the work, so it counts."""
    if not is_archive(entry):
        return may_hold_a_board(entry)
    try:
        with process.scratch(scratch) as folder:
            return may_hold_a_board(unpacked(entry, folder))
    except ArchiveError:
        return True


def _has_a_board(files: Files) -> bool:
    if any(is_code(name) and is_named_tetris(name) for name in files.names):
        return True
    return any(glance_at(files, name).is_a_board for name in files.source_names)


def files_of(submission: Submission, scratch: Path) -> Files:
    """Raises `Unrunnable` if there is no work, and `MachineError` if we cannot tell."""
    title, path = submission.name, submission.path
    if submission.problem:
        raise MachineError(submission.problem)
    if submission.absence:
        raise Unrunnable(Kind.NO_SUBMISSION, submission.absence)
    if not path.exists():
        raise Unrunnable(Kind.NO_SUBMISSION, f"{title} does not exist.")
    if is_archive(path):
        return _innermost(Files(unpacked(path, scratch)), scratch)
    if path.is_file() and suffix(path.name) not in SOURCE_SUFFIXES:
        cause = f"{title} is not a Python or C++ file, an archive or a folder."
        raise Unrunnable(Kind.NO_SUBMISSION, cause)
    if submission.students:
        return _innermost(_without_classmates(path), scratch)
    if path.is_dir():
        return _innermost(_without(Files(_project_root(path)), submission.not_theirs), scratch)
    root = _project_root(path.parent)
    named = (path.parent.resolve() / path.name).relative_to(root).as_posix()
    return _without(Files(root, named), submission.not_theirs)


def _without(files: Files, others: frozenset[Path]) -> Files:
    for name in list(files.names) if others else []:
        real = (files.root / name).resolve()
        if not others.isdisjoint([real, *real.parents]):
            files.names.remove(name)
    return files


def _without_classmates(path: Path) -> Files:
    """Nothing that lies beside a student's work is theirs, even if they link to it."""
    if path.is_file():
        return Files(path.parent, path.name, alone=True)
    files = Files(path.resolve())
    for name in list(files.names):
        if not (files.root / name).resolve().is_relative_to(files.root):
            if suffix(name) in SOURCE_SUFFIXES or archive_suffix(name):
                raise MachineError(f"{name} is a link that leads out of the student's folder")
            files.names.remove(name)
    return files


def _project_root(folder: Path) -> Path:
    """A `src` needs the `include` beside it."""
    folder = folder.resolve()
    is_src = folder.name.lower() == "src" and (folder.parent / "include").is_dir()
    return folder.parent if is_src else folder


def _innermost(files: Files, scratch: Path) -> Files:
    """The files themselves or, if the work is in an archive among them, that archive's."""
    for _ in range(_NESTED_ARCHIVES):
        archives = _archives_among(files)
        if not archives or _has_a_board(files):
            break
        holders = [name for name in archives if holds_a_board(files.root / name, scratch)]
        likeliest = [name for name in holders if not is_set_aside(name)] or holders
        if len(likeliest) > 1:
            raise MachineError(f"the work could be in any of {joined(likeliest)}; keep only one")
        if likeliest or not candidates(files):
            files = Files(unpacked(files.root / (likeliest or archives)[0], scratch))
    return files


def _archives_among(files: Files) -> list[str]:
    return [name for name in files.names if archive_suffix(name) and Path(name).name[0] != "."]
