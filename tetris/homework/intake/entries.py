"""What an entry of a folder holds, as far as can be told without building it."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tetris.homework.intake.archive import ArchiveError, archive_suffix, is_archive, unpacked
from tetris.homework.runner import process
from tetris.homework.runner.files import (
    CPP_BODIES,
    CPP_HEADERS,
    SOURCE_SUFFIXES,
    Files,
    belongs_to_a_tool,
    is_named_tetris,
    suffix,
)
from tetris.homework.runner.main_file import glance_at

_OWN_INCLUDE = re.compile(r'\s*#\s*include\s*"')
_PARTS_OF_AN_ENVIRONMENT = ("bin", "scripts", "lib", "lib64", "include", "share", "etc")


def is_code(name: str) -> bool:
    """Whether a file could be a whole program's. A header goes with another."""
    return suffix(name) in SOURCE_SUFFIXES and suffix(name) not in CPP_HEADERS


def may_be_work(entry: Path) -> bool:
    return entry.is_dir() or is_archive(entry) or (is_code(entry.name) and entry.is_file())


def may_hold_a_board(entry: Path) -> bool:
    """The starter code counts. So does any archive, since none is opened."""
    files = files_in(entry)
    try:
        return bool(archives_among(files)) or any(boards_among(files))
    except OSError:  # the check will say what cannot be read
        return True


def holds_work(entry: Path, scratch: Path) -> bool:
    """Whether it has a board that is begun. Raises `ArchiveError` if it cannot be opened."""
    if is_archive(entry):
        with process.scratch(scratch) as folder:
            return holds_work(unpacked(entry, folder), folder)
    files = files_in(entry)
    return bool(archives_among(files)) or any(work_among(files))


def may_hold_work(entry: Path, scratch: Path) -> bool:
    try:
        return holds_work(entry, scratch)
    except (ArchiveError, OSError):
        return True


def files_in(entry: Path) -> Files:
    return Files(entry) if entry.is_dir() else Files(entry.parent, entry.name, alone=True)


def boards_among(files: Files) -> Iterator[str]:
    """By name first, which needs no reading."""
    yield from (name for name in files.names if is_code(name) and is_named_tetris(name))
    yield from (name for name in files.source_names if glance_at(files, name).is_a_board)


def work_among(files: Files) -> Iterator[str]:
    """The boards that are begun."""
    return (name for name in boards_among(files) if not glance_at(files, name).is_starter)


def archives_among(files: Files) -> list[str]:
    return [name for name in files.names if archive_suffix(name) and Path(name).name[0] != "."]


def has_a_header(files: Files) -> bool:
    return any(suffix(name) in CPP_HEADERS for name in files.names)


def lacks_a_header(files: Files) -> bool:
    if has_a_header(files):
        return False
    bodies = [name for name in boards_among(files) if suffix(name) in CPP_BODIES]
    lines = (text for name in bodies for text in files.sources.get(name, []))
    return any(_OWN_INCLUDE.match(text) for text in lines)


def why_no_students(entry: Path) -> str:
    """Why an entry is surely no student's work, if that is so."""
    if belongs_to_a_tool(entry.name) or _is_a_virtual_environment(entry):
        return "it is hidden, or a tool's own"
    return "it is the feedback of an earlier run" if _is_feedback(entry) else ""


def _is_a_virtual_environment(entry: Path) -> bool:
    """And nothing else, since a student may make one in the very folder of their work."""
    if not (entry.is_dir() and any(entry.glob("pyvenv.cfg"))):
        return False
    work = (each.name.lower() for each in entry.iterdir() if may_be_work(each))
    return all(name in _PARTS_OF_AN_ENVIRONMENT for name in work)


def _is_feedback(entry: Path) -> bool:
    if not (entry.is_dir() and any(entry.glob("index.html"))):
        return False
    kinds = Counter(each.suffix for each in entry.iterdir())
    return kinds.keys() == {".html", ".txt"} and kinds[".html"] == kinds[".txt"] + 1
