"""The files that one student handed in, as text, and a clean copy of them."""

import os
import re
import shutil
from collections import deque
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from tetris.errors import FormatError
from tetris.files.reader import opened
from tetris.homework.assignment import Language
from tetris.homework.runner.index import Sources

MOST_FILES, MOST_MEGABYTES = 2_000, 64
MAX_SOURCE_BYTES = 2**20
CPP_BODIES = (".cpp", ".cc", ".cxx", ".c++", ".cp", ".c")
CPP_HEADERS = (".h", ".hpp", ".hh", ".hxx", ".inl", ".tpp", ".inc")
SOURCE_SUFFIXES = (*CPP_BODIES, *CPP_HEADERS, ".py")
_DEPTH = 6
_TOOL_FOLDERS = ("__MACOSX", "__pycache__", "venv", "node_modules", "CMakeFiles")
_DOWNLOAD_NUMBER = re.compile(r" ?\(\d+\)(?=\.[^.]+$)")
SET_ASIDE = re.compile(
    r"(?<![a-z])(old|older|backups?|bak|copy|orig|original|starter|provided|draft|tests?)(?![a-z])"
)


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def language_of(name: str) -> Language:
    return Language.PYTHON if suffix(name) == ".py" else Language.CPP


def original_name(name: str) -> str:
    """Without folders or capitals. A browser saves a second `tetris.h` as `tetris (1).h`."""
    return _DOWNLOAD_NUMBER.sub("", PurePosixPath(name).name.lower())


def is_named_tetris(name: str) -> bool:
    return PurePosixPath(original_name(name)).stem == "tetris"


def is_set_aside(name: str) -> bool:
    """Whether a name says that this is an earlier copy, or a test."""
    return bool(SET_ASIDE.search(name.lower()))


def belongs_to_a_tool(name: str) -> bool:
    return name.startswith(".") or name in _TOOL_FOLDERS


class Files:
    """One student's files. `named` is the one that the user pointed at, if any."""

    def __init__(self, root: Path, named: str | None = None, *, alone: bool = False) -> None:
        """With `alone`, no file but the named one is looked at."""
        self.root, self.named, self._alone = root, named, alone
        self.unreadable: dict[str, str] = {}  # why, for each source that `sources` leaves out

    @cached_property
    def names(self) -> list[str]:
        names = [] if self._alone else _listing(self.root)
        return list(dict.fromkeys([self.named, *names])) if self.named else names

    @cached_property
    def source_names(self) -> list[str]:
        return [name for name in self.names if suffix(name) in SOURCE_SUFFIXES]

    @cached_property
    def sources(self) -> Sources:
        """As text, however they were saved. An unreadable one matters only if it is needed."""
        sources = {}
        for name in self.source_names:
            if PurePosixPath(name).name.startswith("."):
                continue
            try:
                with opened(str((self.root / name).absolute()), MAX_SOURCE_BYTES) as source:
                    sources[name] = list(source.lines())
            except FormatError as error:
                self.unreadable[name] = str(error).replace(f"{self.root.absolute()}{os.sep}", "")
        return sources

    def sources_in(self, language: Language) -> Sources:
        return {k: lines for k, lines in self.sources.items() if language_of(k) is language}

    def copy_to(self, folder: Path, sources: Sources) -> None:
        """Write `sources`. Copy the other files as they are, nearest first, within the limit."""
        write_sources(folder, sources)
        room = MOST_MEGABYTES * 2**20
        for name in self.names:
            original, target = self.root / name, folder / name
            if name in sources or not os.access(original, os.R_OK):
                continue
            if (size := original.stat().st_size) <= room:
                room -= size
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, target)


def write_sources(folder: Path, sources: Sources) -> None:
    for name, lines in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")


def _listing(root: Path) -> list[str]:
    """The files under a folder, nearest first, up to the limit. Linked folders are skipped."""
    names: list[str] = []
    folders = deque([(root, "", 0)])
    while folders and len(names) < MOST_FILES:
        folder, prefix, depth = folders.popleft()
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                if entry.is_file():
                    names.append(prefix + entry.name)
                elif depth < _DEPTH and _may_hold_work(entry):
                    folders.append((Path(entry.path), f"{prefix}{entry.name}/", depth + 1))
    return names[:MOST_FILES]


def _may_hold_work(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False) and not belongs_to_a_tool(entry.name)
