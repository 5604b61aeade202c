"""The files of one submission, unpacked and without anyone else's."""

from pathlib import Path

from tetris.homework.intake.archive import ArchiveError, archive_suffix, is_archive, unpacked
from tetris.homework.intake.entries import archives_among, files_in
from tetris.homework.intake.submission import Submission
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.files import SOURCE_SUFFIXES, Files, is_set_aside, project_root, suffix
from tetris.homework.runner.neighbours import with_its_code
from tetris.memory.model.mistake import Kind

_NESTED_ARCHIVES, _MOST_ARCHIVES = 2, 16


def places_of(submission: Submission, scratch: Path) -> dict[str, Files]:
    """Its loose files, under "", and then those of each archive among them, under `name.zip/`."""
    if submission.problem:
        raise MachineError(submission.problem)
    places = latest = {"": _outermost(submission, scratch)}
    for depth in range(_NESTED_ARCHIVES + 1):
        archives = {
            f"{prefix}{name}/": files.root / name
            for prefix, files in latest.items()
            for name in archives_among(files)
        }
        if len(places) + len(archives) > _MOST_ARCHIVES + 1:
            raise MachineError(f"it holds too many archives; the limit is {_MOST_ARCHIVES}")
        latest = {}
        for prefix, archive in archives.items():
            try:
                if depth == _NESTED_ARCHIVES:
                    raise ArchiveError(archive, f"lies within {_NESTED_ARCHIVES} others")
                latest[prefix] = Files(unpacked(archive, scratch))
            except ArchiveError:
                if not is_set_aside(prefix):
                    raise
        places = places | latest
    return places


def _outermost(submission: Submission, scratch: Path) -> Files:
    path = submission.path
    if not path.exists():
        raise Unrunnable(Kind.NO_SUBMISSION, f"{submission.name} does not exist.")
    if is_archive(path):
        return Files(unpacked(path, scratch))
    if submission.students:
        return _without_classmates(path)
    if path.is_dir():
        return Files(project_root(path))
    if suffix(path.name) not in SOURCE_SUFFIXES:
        cause = f"{submission.name} is not a Python or C++ file, an archive or a folder."
        raise Unrunnable(Kind.NO_SUBMISSION, cause)
    return with_its_code(path)


def _without_classmates(path: Path) -> Files:
    """Nothing that lies beside a student's work is theirs, even if they link to it."""
    if path.is_file():
        return files_in(path)
    root, own = path.resolve(), []
    for name in Files(root).names:
        if not (root / name).is_symlink() or (root / name).resolve().is_relative_to(root):
            own.append(name)
        elif suffix(name) in SOURCE_SUFFIXES or archive_suffix(name):
            raise MachineError(f"{name} is a link that leads out of the student's folder")
    return Files(root, own)
