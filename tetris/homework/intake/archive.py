"""Unpack a zip or a tar within limits, and never outside its folder."""

import shutil
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import IO, NamedTuple

from tetris.files.encoding import encoding_of
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.files import MOST_FILES, MOST_MEGABYTES, belongs_to_a_tool

_TARS = (".tar.gz", ".tar.bz2", ".tar.xz", ".tar", ".tgz", ".tbz2", ".txz")
_OTHER_KINDS = (".tar.zst", ".rar", ".7z", ".gz", ".bz2", ".xz", ".zst", ".zipx")
_UTF8_NAMES = 0x800
_LONGEST_NAME = 250  # bytes; most file systems take 255


class Allowance(NamedTuple):
    """How much an archive may hold."""

    files: int
    megabytes: int


ONE_SUBMISSION, WHOLE_CLASS = Allowance(MOST_FILES, MOST_MEGABYTES), Allowance(100_000, 2_048)


class ArchiveError(MachineError):
    """We cannot see the work, so we cannot say that it is worth 0."""

    def __init__(self, archive: Path, cause: str) -> None:
        super().__init__(f"the archive {archive.name} cannot be opened: it {cause}")


class _Member(NamedTuple):
    """A file or a folder in either kind of archive."""

    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None  # None for a folder


def archive_suffix(name: str) -> str:
    """Empty if the name is not an archive's. Those that we cannot open count too."""
    suffixes = (".zip", *_TARS, *_OTHER_KINDS)
    return next((each for each in suffixes if name.lower().endswith(each)), "")


def is_archive(path: Path) -> bool:
    return bool(archive_suffix(path.name)) and path.is_file()


def unpacked(archive: Path, scratch: Path, allowance: Allowance = ONE_SUBMISSION) -> Path:
    """A new folder in `scratch`. All is weighed before anything is written."""
    folder = Path(mkdtemp(dir=scratch))
    try:
        with _members_of(archive) as members:
            for parts, member in _wanted(archive, members, allowance):
                _write(member, folder.joinpath(*parts))
    except ArchiveError:
        raise
    except (RuntimeError, NotImplementedError):
        raise ArchiveError(archive, "has a password or an unusual compression") from None
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise ArchiveError(archive, "gives one name to both a file and a folder") from None
    except OSError as error:
        raise ArchiveError(archive, f"fails to unpack ({error.strerror or error})") from None
    except Exception:  # each format and each compression has errors of its own
        raise ArchiveError(archive, "is damaged, or is neither a zip nor a tar") from None
    return folder


@contextmanager
def _members_of(archive: Path) -> Iterator[Iterator[_Member]]:
    """By its contents, since a service may call any upload `handin.tar`."""
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive, encoding="utf-8", errors="replace") as tar:
            yield _tar_members(tar)
    else:
        with _open_zip(archive) as zipped:
            yield _zip_members(zipped)


def _tar_members(tar: tarfile.TarFile) -> Iterator[_Member]:
    """A hard link is a copy of its file. Symbolic links and devices are left out."""
    sizes: dict[str, int] = {}
    for each in tar:
        if each.isdir():
            yield _Member(each.name, 0, None)
        elif each.isfile():
            sizes[each.name] = each.size
            yield _Member(each.name, each.size, partial(tar.extractfile, each))
        elif each.islnk() and each.linkname in sizes:
            yield _Member(each.name, sizes[each.linkname], partial(tar.extractfile, each))
    # tarfile stops at a damaged header as if it were the end, which is a block of zeros.
    assert tar.fileobj
    tar.fileobj.seek(tar.offset)
    if not tar.fileobj.read(2**20).startswith(bytes(tarfile.BLOCKSIZE)):
        raise tarfile.ReadError


def _zip_members(zipped: zipfile.ZipFile) -> Iterator[_Member]:
    """A link is written as a plain file, and zipfile stops at the size that is declared."""
    for each in zipped.infolist():
        is_folder = each.filename.endswith(("/", "\\"))
        yield _Member(
            each.filename, each.file_size, None if is_folder else partial(zipped.open, each)
        )


def _open_zip(archive: Path) -> zipfile.ZipFile:
    """A name that is not marked as UTF-8 may be so all the same, if macOS wrote it."""
    with zipfile.ZipFile(archive, metadata_encoding="latin_1") as opened:  # a letter for a byte
        names = [each.filename for each in opened.infolist() if not each.flag_bits & _UTF8_NAMES]
    encoding = encoding_of("\n".join(names).encode("latin_1"), default="cp437")
    return zipfile.ZipFile(archive, metadata_encoding=encoding)


def _wanted(
    archive: Path, members: Iterator[_Member], allowance: Allowance
) -> list[tuple[list[str], _Member]]:
    """Each with its path. A tool's own folder can hold thousands of files, so it is left empty."""
    wanted = []
    weight, whole_weight = _Weight(archive, allowance), _Weight(archive, WHOLE_CLASS)
    for member in members:
        whole_weight.add(member.size)  # even what is left out takes time to pass over
        parts = _parts(member.name)
        if ".." in parts:
            raise ArchiveError(archive, f"holds a path that leads outside it, {member.name!r}")
        tools = [depth for depth, part in enumerate(parts[:-1], 1) if belongs_to_a_tool(part)]
        if tools:
            parts, member = parts[: tools[0]], member._replace(open=None)
        if member.open:
            weight.add(member.size)
        wanted.append((parts, member))
    return wanted


class _Weight:
    """Counts files and bytes, and refuses as soon as there are too many."""

    def __init__(self, archive: Path, allowance: Allowance) -> None:
        self._archive, self._allowance = archive, allowance
        self._files = self._bytes = 0

    def add(self, size: int) -> None:
        self._files += 1
        self._bytes += size
        files, megabytes = self._allowance
        if self._files > files:
            raise ArchiveError(self._archive, f"holds too many files; the limit is {files:,}")
        if self._bytes > megabytes * 2**20:
            raise ArchiveError(self._archive, f"unpacks to over the limit of {megabytes:,} MiB")


def _parts(name: str) -> list[str]:
    parts = name.replace("\\", "/").replace(":", "_").split("/")
    return [_shortened(part) for part in parts if part not in ("", ".")]


def _shortened(name: str) -> str:
    """The start of a name says whose it is, and the end what it is."""
    encoded, half = name.encode(), _LONGEST_NAME // 2
    if len(encoded) <= _LONGEST_NAME:
        return name
    return (encoded[:half] + encoded[-half:]).decode(errors="ignore")


def _write(member: _Member, target: Path) -> None:
    if not member.open:
        target.mkdir(parents=True, exist_ok=True)
    elif source := member.open():
        target.parent.mkdir(parents=True, exist_ok=True)
        with source, target.open("wb") as file:
            shutil.copyfileobj(source, file)
