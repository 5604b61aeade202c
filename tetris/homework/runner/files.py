"""The files that one student handed in, as text, and a clean copy of them."""

import os
import re
import shutil
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from tetris.errors import FormatError
from tetris.homework.assignment import Language
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.index import Sources
from tetris.homework.runner.source_file import SourceFile, read_source

MOST_FILES, MOST_MEGABYTES = 2_000, 64
CPP_BODIES = (".cpp", ".cc", ".cxx", ".c++", ".cp", ".c")
CPP_HEADERS = (".h", ".hpp", ".hh", ".hxx", ".inl", ".tpp", ".inc")
SOURCE_SUFFIXES = (*CPP_BODIES, *CPP_HEADERS, ".py")
_MOST_LISTED = 100_000
_TOOL_FOLDERS = ("__MACOSX", "__pycache__", "venv", "site-packages", "node_modules", "CMakeFiles")
_DOWNLOAD_NUMBER = re.compile(r" ?\(\d+\)(?=\.[^.]+$)")
_OLD = re.compile(r"(?<![a-z])(old|older|backups?)(?![a-z])")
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
    """Whether a name says that this is old, a copy, or a test."""
    return bool(SET_ASIDE.search(name.lower()))


def is_old(name: str) -> bool:
    """Whether a name says that this is not the latest. `final copy` and `Min Bak` do not."""
    return bool(_OLD.search(name.lower()))


def leads_out(root: Path, name: str) -> bool:
    """Whether a file is a link to something beyond `root`, which may be anyone's."""
    file = root / name
    return file.is_symlink() and not file.resolve().is_relative_to(root.resolve())


def belongs_to_a_tool(name: str) -> bool:
    return name.startswith(".") or name in _TOOL_FOLDERS


def project_root(folder: Path) -> Path:
    """A `src` needs the `include` beside it."""
    folder = folder.resolve()
    is_src = folder.name.lower() == "src" and (folder.parent / "include").is_dir()
    return folder.parent if is_src else folder


class Files:
    """One student's files: those in `names`, or else all that are under `root`, nearest first.

    No list is ever cut short, since the work might be in the part that is cut.
    """

    def __init__(self, root: Path, names: list[str] | None = None, named: str = "") -> None:
        """`named` is the one that the user pointed at, if any."""
        self.root, self.named = root, named
        self.names = _listing(root) if names is None else names
        self.withheld: list[str] = []  # a named file asks for these, and they do not come along
        self.elsewhere: list[str] = []  # the student's other files, outside this folder or archive
        self.sources_elsewhere: Sources = {}  # the text of those that are code

    @cached_property
    def sources(self) -> Sources:
        """As text, however they were saved. An unreadable one matters only if it is needed."""
        return {name: file.shown for name, file in self._read[0].items()}

    @property
    def unreadable(self) -> dict[str, str]:
        """Why, for each source that `sources` leaves out."""
        return self._read[1]

    @cached_property
    def _read(self) -> tuple[dict[str, SourceFile], dict[str, str]]:
        code = [name for name in self.names if suffix(name) in SOURCE_SUFFIXES]
        if len(code) > MOST_FILES:
            raise MachineError(f"it holds too many source files; the limit is {MOST_FILES:,}")
        sources, unreadable = {}, {}
        for name in code:
            if PurePosixPath(name).name.startswith("."):
                continue
            try:
                sources[name] = read_source(self.root / name, name)
            except FormatError as error:
                unreadable[name] = str(error)
        return sources, unreadable

    def sources_in(self, language: Language) -> Sources:
        return {k: lines for k, lines in self.sources.items() if language_of(k) is language}

    def verbatim_in(self, language: Language) -> Sources:
        """To be written and run, and never shown."""
        return {name: self._read[0][name].verbatim for name in self.sources_in(language)}

    def copy_to(self, folder: Path, sources: Sources) -> None:
        """Write `sources`. Copy the other files as they are, nearest first, within the limit."""
        write_sources(folder, sources)
        room = MOST_MEGABYTES * 2**20
        for name in self.names[:MOST_FILES]:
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
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8", "surrogateescape")


def _listing(root: Path) -> list[str]:
    names = list(islice(_walk(root), _MOST_LISTED + 1))
    if len(names) > _MOST_LISTED:
        raise MachineError(f"it holds too many files; the limit is {_MOST_LISTED:,}")
    links = {name for name in names if leads_out(root, name)}
    if code := sorted(name for name in links if suffix(name) in SOURCE_SUFFIXES):
        raise MachineError(f"{code[0]} is a link that leads out of its folder; copy the file in")
    return [name for name in names if name not in links]


def nearby(folder: Path) -> list[str]:
    """The nearest files, in a folder that may hold anything, such as a user's home."""
    return list(islice(_walk(folder, skips_shut_folders=True), MOST_FILES - 1))


def _walk(root: Path, *, skips_shut_folders: bool = False) -> Iterator[str]:
    """Nearest first. Linked folders, and those of tools, are skipped."""
    folders = deque([(root, "")])
    while folders:
        folder, prefix = folders.popleft()
        if skips_shut_folders and not os.access(folder, os.R_OK | os.X_OK):
            continue
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.is_dir(follow_symlinks=False):
                if not belongs_to_a_tool(entry.name):
                    folders.append((Path(entry.path), f"{prefix}{entry.name}/"))
            elif os.path.isfile(entry):  # noqa: PTH113 - Path raises for a link that is shut
                yield prefix + entry.name
