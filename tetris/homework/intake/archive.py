"""Unpack a zip within limits, and never outside its folder."""

import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from tetris.files.encoding import encoding_of
from tetris.homework.runner.errors import Unrunnable
from tetris.homework.runner.files import MOST_FILES, MOST_MEGABYTES
from tetris.memory.model.mistake import Kind


class Allowance(NamedTuple):
    """How much a zip may hold."""

    files: int
    megabytes: int


ONE_SUBMISSION, WHOLE_CLASS = Allowance(MOST_FILES, MOST_MEGABYTES), Allowance(100_000, 2_048)
_UTF8_NAMES = 0x800


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def paths_in(archive: Path) -> list[list[str]]:
    try:
        with _open(archive) as opened:
            return list(filter(_is_wanted, map(_parts, opened.infolist())))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return []  # unpacking will say why


def unpack(archive: Path, folder: Path, allowance: Allowance) -> None:
    try:
        with _open(archive) as opened:
            members = [(_parts(each), each) for each in opened.infolist() if not each.is_dir()]
            wanted = [(parts, each) for parts, each in members if _is_wanted(parts)]
            _check_size(archive, [each for _, each in wanted], allowance)
            if unsafe := [each.filename for parts, each in members if ".." in parts]:
                raise _refusal(archive, f"holds a path that leads outside it: {unsafe[0]!r}")
            for parts, member in wanted:
                # A link is written as a plain file, and zipfile stops at the size that is declared.
                target = folder.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                with opened.open(member) as source, target.open("wb") as file:
                    while chunk := source.read(2**16):
                        file.write(chunk)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError):
        raise _refusal(archive, "is damaged, or is not a zip") from None
    except (RuntimeError, NotImplementedError):
        raise _refusal(archive, "has a password or an unusual compression") from None
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise _refusal(archive, "gives one name to both a file and a folder") from None


def _open(archive: Path) -> zipfile.ZipFile:
    """A name that is not marked as UTF-8 may be so all the same, if macOS wrote it."""
    with zipfile.ZipFile(archive, metadata_encoding="latin_1") as opened:  # a letter for a byte
        names = [each.filename for each in opened.infolist() if not each.flag_bits & _UTF8_NAMES]
    encoding = encoding_of("\n".join(names).encode("latin_1"), usual=["cp437"])
    return zipfile.ZipFile(archive, metadata_encoding=encoding.name)


def _parts(member: zipfile.ZipInfo) -> list[str]:
    parts = member.filename.replace("\\", "/").split("/")
    return [part.replace(":", "_")[:120] for part in parts if part not in ("", ".")]


def _is_wanted(parts: list[str]) -> bool:
    """An editor's or a tool's own folders can hold thousands of files."""
    hidden = [part for part in parts[:-1] if part[0] == "." or part in ("__MACOSX", "venv")]
    return bool(parts) and not hidden


def _check_size(archive: Path, members: list[zipfile.ZipInfo], allowance: Allowance) -> None:
    if len(members) > allowance.files:
        raise _refusal(archive, f"holds {len(members):,} files; the limit is {allowance.files:,}")
    if sum(each.file_size for each in members) > allowance.megabytes * 2**20:
        raise _refusal(archive, f"unpacks to more than the limit of {allowance.megabytes:,} MiB")


def _refusal(archive: Path, cause: str) -> Unrunnable:
    return Unrunnable(Kind.NO_SUBMISSION, f"{archive.name} {cause}.")
