"""Tell the files that a command wrote in a folder from the user's own."""

import hashlib
import json
from enum import StrEnum
from pathlib import Path

from tetris.errors import FormatError
from tetris.files.writer import replace_file

_VERSION = 1


class Fate(StrEnum):
    """What became of a file. The values are what the commands print."""

    WRITTEN = "wrote"
    UNCHANGED = "up to date"
    KEPT = "kept your own"
    REMOVED = "removed"


class Manifest:
    """A file in the folder, with the digest of each file as it was last written."""

    def __init__(self, folder: Path, name: str) -> None:
        if folder.exists() and not folder.is_dir():
            raise FormatError(f"cannot write {folder}: it is a file, not a folder")
        self._folder, self._file = folder, folder / name
        try:
            self._digests = dict(json.loads(self._file.read_bytes())["files"])
        except (OSError, ValueError, KeyError, TypeError):  # then every file is taken for theirs
            self._digests = {}

    @property
    def names(self) -> set[str]:
        return set(self._digests)

    def is_edited(self, name: str) -> bool:
        """Whether something is there that we did not write."""
        path = self._folder / name
        if not path.is_file():
            return path.exists()
        contents = path.read_bytes()
        before_git = contents.replace(b"\r\n", b"\n")  # on Windows, a clone gets other line endings
        return self._digests.get(name) not in (digest(contents), digest(before_git))

    def note(self, name: str, contents: bytes) -> None:
        self._digests[name] = digest(contents)

    def remove(self, name: str) -> bool:
        """Forget a file. It goes only if it is still as we wrote it."""
        path = self._folder / name
        is_inside = path.resolve().is_relative_to(self._folder.resolve())
        is_ours = is_inside and path.is_file() and not self.is_edited(name)
        if is_ours:
            path.unlink()
        del self._digests[name]
        return is_ours

    def save(self) -> None:
        text = json.dumps({"version": _VERSION, "files": self._digests}, indent=1)
        replace_file(self._file, [text.encode(), b"\n"])


def digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()
