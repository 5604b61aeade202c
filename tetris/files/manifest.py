"""Tell the files that a command wrote in a folder from the user's own.

There is one rule: a file is ours if its bytes have the digest that we noted for its name.
"""

import hashlib
import json
from collections import defaultdict
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from tetris.errors import FormatError
from tetris.files.writer import remove_left_drafts, replace_file

REPORTS_MANIFEST = ".tetris-check.json"
_VERSION = 1


class Fate(StrEnum):
    """What became of a file. The values are what the commands print."""

    WRITTEN = "wrote"
    UNCHANGED = "up to date"
    KEPT = "kept your own"
    REMOVED = "removed"


class Manifest:
    """A file in the folder, with the digest of each file as it was last written.

    Until `save`, each new digest goes into a journal before its file is written. So a run that is
    killed leaves nothing that the next one takes for the user's.
    """

    def __init__(self, folder: Path, name: str) -> None:
        if folder.exists() and not folder.is_dir():
            raise FormatError(f"cannot write {folder}: it is a file, not a folder")
        self._folder, self._file, self._journal = folder, folder / name, folder / f"{name}.journal"
        self._digests, self._removed = self._stored(), set[str]()

    @property
    def names(self) -> set[str]:
        return set(self._digests)

    def is_edited(self, name: str) -> bool:
        """Whether something is there that we did not write."""
        return (self._folder / name).exists() and not self._digest_in_use(name)

    def why_theirs(self, name: str) -> str:
        if name in self._digests:
            return "it has been changed since it was written"
        return "it is not on record as an earlier output"

    def write(self, name: str, contents: bytes, *, is_program: bool = False) -> None:
        self.note(name, contents)
        replace_file(self._folder / name, [contents], is_program=is_program)

    def note(self, name: str, contents: bytes) -> None:
        new = digest(contents)
        self._digests[name].append(new)
        with self._journal.open("a", encoding="ascii") as journal:
            journal.write(f"\n{json.dumps([name, new])}")

    def remove(self, name: str) -> bool:
        """Forget a file. It goes only if it is still as we wrote it."""
        path = self._folder / name
        is_inside = path.resolve().is_relative_to(self._folder.resolve())
        is_ours = is_inside and bool(self._digest_in_use(name))
        if is_ours:
            path.unlink()
        self._removed.add(name)
        return is_ours

    def save(self) -> None:
        self._digests = self._stored()  # afresh, since another command may have written here too
        files = {
            name: self._digest_in_use(name) or digests[-1]
            for name, digests in self._digests.items()
            if name not in self._removed
        }
        text = json.dumps({"version": _VERSION, "files": files}, indent=1)
        replace_file(self._file, [text.encode(), b"\n"])
        self._journal.unlink(missing_ok=True)
        for folder in {self._folder, *((self._folder / name).parent for name in files)}:
            remove_left_drafts(folder)

    def _digest_in_use(self, name: str) -> str:
        """The one of ours that the file has now, if any."""
        path, ours = self._folder / name, self._digests.get(name)
        if not ours or not path.is_file():
            return ""
        contents = path.read_bytes()
        before_git = contents.replace(b"\r\n", b"\n")  # on Windows, a clone gets other line endings
        return next((each for each in map(digest, (contents, before_git)) if each in ours), "")

    def _stored(self) -> defaultdict[str, list[str]]:
        """What cannot be read is left out, so that its files are taken for the user's."""
        digests = defaultdict[str, list[str]](list)
        with suppress(OSError, ValueError, KeyError, TypeError):
            for name, each in dict(json.loads(self._file.read_bytes())["files"]).items():
                digests[name].append(each)
        with suppress(OSError):
            for entry in self._journal.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # the kill may have cut it short
                    name, each = json.loads(entry)
                    digests[name].append(each)
        return digests


def digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()
