"""The files of one submission, unpacked and without anyone else's."""

import os
from pathlib import Path

from tetris.files.styled import joined
from tetris.homework.intake.archive import archive_suffix, is_archive, unpacked
from tetris.homework.intake.entries import (
    archives_among,
    files_in,
    has_a_header,
    lacks_a_header,
    may_hold_work,
    work_among,
)
from tetris.homework.intake.submission import Submission
from tetris.homework.intake.unread import require_readable_work
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.files import (
    SOURCE_SUFFIXES,
    Files,
    is_set_aside,
    suffix,
)
from tetris.homework.runner.main_file import candidates
from tetris.memory.model.mistake import Kind

_NESTED_ARCHIVES = 2


def files_of(submission: Submission, scratch: Path) -> Files:
    """Raises `Unrunnable` if there is no work, and `MachineError` if we cannot tell."""
    title, path = submission.name, submission.path
    if submission.problem:
        raise MachineError(submission.problem)
    if submission.absence:
        raise Unrunnable(Kind.NO_SUBMISSION, submission.absence)
    if not path.exists():
        raise Unrunnable(Kind.NO_SUBMISSION, f"{title} does not exist.")
    if submission.students:
        own = Files(unpacked(path, scratch)) if is_archive(path) else _without_classmates(path)
        files = _innermost(own, scratch)
        require_readable_work(files)
        return files
    if is_archive(path):
        return _innermost(Files(unpacked(path, scratch)), scratch)
    if path.is_file() and suffix(path.name) not in SOURCE_SUFFIXES:
        cause = f"{title} is not a Python or C++ file, an archive or a folder."
        raise Unrunnable(Kind.NO_SUBMISSION, cause)
    if path.is_dir():
        return _innermost(_without(Files(project_root(path)), submission.not_theirs), scratch)
    root = project_root(path.parent)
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
        return files_in(path)
    os.scandir(path).close()  # a folder that we may not read must not pass for an empty one
    files = Files(path.resolve())
    for name in list(files.names):
        if not (files.root / name).resolve().is_relative_to(files.root):
            if suffix(name) in SOURCE_SUFFIXES or archive_suffix(name):
                raise MachineError(f"{name} is a link that leads out of the student's folder")
            files.names.remove(name)
    return files


def project_root(folder: Path) -> Path:
    """A `src` needs the `include` beside it."""
    folder = folder.resolve()
    is_src = folder.name.lower() == "src" and (folder.parent / "include").is_dir()
    return folder.parent if is_src else folder


def _innermost(files: Files, scratch: Path) -> Files:
    """The files themselves or, if the work is in an archive among them, that archive's."""
    for _ in range(_NESTED_ARCHIVES):
        archives = archives_among(files)
        if archives and lacks_a_header(files):
            raise MachineError(f"its header may be in {archives[0]}; put its files together")
        if not archives or not all(map(is_set_aside, work_among(files))):
            break
        holders = [name for name in archives if may_hold_work(files.root / name, scratch)]
        likeliest = [name for name in holders if not is_set_aside(name)] or holders
        if len(likeliest) > 1:
            raise MachineError(f"the work could be in any of {joined(likeliest)}; keep only one")
        if candidates(files) and not likeliest:
            break
        if likeliest and is_set_aside(likeliest[0]) and any(work_among(files)):  # both are old
            break
        chosen = (likeliest or archives)[0]
        outer, files = files, Files(unpacked(files.root / chosen, scratch))
        if lacks_a_header(files) and (has_a_header(outer) or len(archives) > 1):
            raise MachineError(f"its header may be outside {chosen}; put its files together")
    return files
