"""The files of one submission, unpacked and without anyone else's."""

from pathlib import Path

from tetris.homework.intake.archive import ArchiveError, is_archive, unpacked
from tetris.homework.intake.entries import archives_among, files_in
from tetris.homework.intake.submission import Submission
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.file_choice.neighbours import with_its_code
from tetris.homework.runner.files import SOURCE_SUFFIXES, Files, is_old, project_root, suffix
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
            except ArchiveError as error:
                if not is_old(prefix):
                    raise MachineError(f"{error}; unpack it, or remove it") from None
        places = places | latest
    return places


def _outermost(submission: Submission, scratch: Path) -> Files:
    path = submission.path
    if not path.exists():
        raise Unrunnable(Kind.NO_SUBMISSION, f"{submission.name} does not exist.")
    if is_archive(path):
        return Files(unpacked(path, scratch))
    if submission.students:
        return files_in(path)  # nothing that lies beside it is theirs
    if path.is_dir():
        return Files(project_root(path))
    if suffix(path.name) not in SOURCE_SUFFIXES:
        cause = f"{submission.name} is not a Python or C++ file, an archive or a folder."
        raise Unrunnable(Kind.NO_SUBMISSION, cause)
    return with_its_code(path)
