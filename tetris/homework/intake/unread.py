"""Work that may lie in a submission's files, where the check does not read it."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path

from tetris.homework.intake.archive import ArchiveError, archive_suffix, unpacked
from tetris.homework.intake.entries import archives_among, is_code, work_among
from tetris.homework.runner import process
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.files import (
    MAX_SOURCE_BYTES,
    SOURCE_SUFFIXES,
    Files,
    is_set_aside,
    suffix,
)
from tetris.homework.runner.main_file import candidates

_IN_PYTHON, _IN_CPP = re.compile(rb"def add_piece\b"), re.compile(rb"::add_piece\b")


def require_readable_work(files: Files) -> None:
    """What we cannot read is not worth 0."""
    if candidates(files):
        return
    archives = archives_among(files)
    for name in files.names:
        if name in archives or _is_a_zip_of_code(files.root / name):
            raise MachineError(f"the work may be in {name}, an archive; unpack it")
        if suffix(name) == ".icloud":
            raise MachineError(f"{name} only stands for a file that is still in iCloud")
        if _is_a_class_under_another_suffix(files.root / name):
            raise MachineError(f"the class seems to be in {name}; save it as Python or C++")
    if not files.names and (hidden := [each for each in files.root.glob(".*") if each.is_dir()]):
        raise MachineError(f"it holds only a hidden folder, {hidden[0].name}")


def unread_boards(files: Files, main: str, scratch: Path) -> list[str]:
    """The archives that have other work than `main`, and the like of notebooks."""
    archives = [name for name in archives_among(files) if not is_set_aside(name)]
    others = [name for name in files.names if not archive_suffix(name)]
    return [
        *(name for name in archives if _differs(files.root / name, files.sources[main], scratch)),
        *(name for name in others if _is_a_class_under_another_suffix(files.root / name)),
    ]


def _differs(archive: Path, main: list[str], scratch: Path) -> bool:
    try:
        with process.scratch(scratch) as folder:
            inner = Files(unpacked(archive, folder))
            return any(work_among(inner)) and main not in inner.sources.values()
    except ArchiveError:
        return True


def _is_a_zip_of_code(file: Path) -> bool:
    """Whatever its name. A word processor's file is a zip too."""
    with (
        suppress(zipfile.BadZipFile, ValueError, NotImplementedError),
        zipfile.ZipFile(file) as opened,
    ):
        return any(map(is_code, opened.namelist()))
    return False


def _is_a_class_under_another_suffix(file: Path) -> bool:
    if suffix(file.name) == ".py":
        return False
    signs = [_IN_PYTHON] if suffix(file.name) in SOURCE_SUFFIXES else [_IN_PYTHON, _IN_CPP]
    with suppress(OSError), file.open("rb") as opened:
        start = opened.read(MAX_SOURCE_BYTES)
        return b"\0" not in start and any(sign.search(start) for sign in signs)
    return False
