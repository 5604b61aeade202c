"""What becomes of a student's files when more are dropped, or one is removed."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from tetris.homework.intake.archive import archive_suffix
from tetris.homework.intake.work import files_of
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.file_choice.main_file import candidates, rivals
from tetris.homework.runner.files import language_of, original_name
from tetris.homework.runner.index import Sources
from tetris.site.worker.requests import File
from tetris.site.worker.work import laid_out


class Opened(NamedTuple):
    """Some files as the editor lists them: out of their archive, and the likeliest first."""

    files: dict[str, bytes]
    sources: Sources
    problem: str = ""


def opened(files: Sequence[File]) -> Opened:
    if not files:
        return Opened({}, {})
    with laid_out(files, {}) as (submission, scratch):
        try:
            found = files_of(submission, scratch)
            names = [*candidates(found.sources), *found.sources, *found.names]
        except (Unrunnable, MachineError) as error:
            return Opened({file["name"]: file["bytes"] for file in files}, {}, str(error))
        return Opened({name: (found.root / name).read_bytes() for name in names}, found.sources)


def joined(
    files: Sequence[File], dropped: Sequence[File], removed: str
) -> tuple[list[File], list[str]]:
    """The files that there are afterwards, and the names of those that are replaced or gone.

    A dropped file takes its namesake's place, and a dropped class any other class's, since two
    would get no grade. An archive is a whole work, so it replaces everything.
    """
    old = opened(files)
    if any(archive_suffix(file["name"]) for file in dropped) or (dropped and old.problem):
        return list(dropped), list(old.files)
    gone = {removed, *_other_classes(old.sources, opened(dropped).sources)}
    vacant, new = list(old.files), []
    for file in sorted(dropped, key=lambda each: each["name"] not in vacant):
        namesakes = (name for name in vacant if original_name(name) == original_name(file["name"]))
        if name := next(namesakes, ""):
            vacant.remove(name)
            gone.add(name)
        new.append(File(name=name or file["name"], bytes=file["bytes"]))
    kept = [File(name=name, bytes=each) for name, each in old.files.items() if name not in gone]
    return [*kept, *new], [name for name in old.files if name in gone]


def _other_classes(old: Sources, new: Sources) -> list[str]:
    pairs = product(candidates(old), candidates(new))
    found = [was for was, now in pairs if rivals({f"was/{was}": old[was], f"now/{now}": new[now]})]
    # A header is no rival by itself, but it is of no use to a class in another language.
    languages = set(map(language_of, found)) - set(map(language_of, candidates(new)))
    return found + [name for name in candidates(old) if language_of(name) in languages]
