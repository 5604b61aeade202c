"""What an entry of a folder holds, as far as can be told without building it."""

from pathlib import Path

from tetris.homework.intake.archive import archive_suffix, is_archive
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.file_choice.main_file import scan_of
from tetris.homework.runner.files import (
    CPP_HEADERS,
    SOURCE_SUFFIXES,
    Files,
    is_named_tetris,
    suffix,
)


def is_code(name: str) -> bool:
    """Whether a file could be a whole program's. A header goes with another."""
    return suffix(name) in SOURCE_SUFFIXES and suffix(name) not in CPP_HEADERS


def may_be_work(entry: Path) -> bool:
    return entry.is_dir() or is_archive(entry) or (is_code(entry.name) and entry.is_file())


def may_hold_a_board(entry: Path) -> bool:
    """The starter code counts. So does any archive, since none is opened."""
    try:
        files = files_in(entry)
        if archives_among(files) or any(is_code(n) and is_named_tetris(n) for n in files.names):
            return True  # which needs no reading
        seen = (scan_of(files.sources, name) for name in files.sources)
        return any(each.defines_class and each.methods for each in seen)
    except (OSError, MachineError):  # the check will say what cannot be read
        return True


def files_in(entry: Path) -> Files:
    return (
        Files(entry.resolve()) if entry.is_dir() else Files(entry.parent, [entry.name], entry.name)
    )


def archives_among(files: Files) -> list[str]:
    return [name for name in files.names if archive_suffix(name) and Path(name).name[0] != "."]
