"""Which of the files that were handed in hold the class, and a clean copy of them all."""

import os
import re
import shutil
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from tetris.errors import FormatError
from tetris.files.reader import opened
from tetris.homework.assignment import Language
from tetris.homework.intake.archive import ONE_SUBMISSION
from tetris.homework.runner.cpp import index as cpp_text
from tetris.homework.runner.program import Sources, Unrunnable
from tetris.memory.model.kinds import Kind

MAX_SOURCE_BYTES = 2**20
CPP_BODIES = (".cpp", ".cc", ".cxx", ".c++", ".cp", ".c")
CPP_HEADERS = (".h", ".hpp", ".hh", ".hxx", ".inl", ".tpp", ".inc")
SOURCE_SUFFIXES = (*CPP_BODIES, *CPP_HEADERS, ".py")
_DEPTH = 6
_TOOL_FOLDERS = ("__MACOSX", "__pycache__", "venv", "node_modules", "CMakeFiles")
_SET_ASIDE = re.compile(
    r"(?<![a-z])(old|older|backups?|bak|copy|orig|original|starter|provided|draft|tests?)(?![a-z])"
)
_PYTHON_CLASS = re.compile(r"(?m)^\s*class\s+Tetris\b")
_PYTHON_NAME = re.compile(r"(?m)^(?:Tetris\s*=|from\s.*\simport\s.*\bTetris\b)")


def language_of(name: str) -> Language:
    return Language.PYTHON if suffix(name) == ".py" else Language.CPP


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def is_set_aside(name: str) -> bool:
    """Whether a name says that this is an earlier copy, or a test."""
    return bool(_SET_ASIDE.search(name.lower()))


def is_tools(name: str) -> bool:
    return name.startswith(".") or name in _TOOL_FOLDERS


def listing(root: Path) -> list[str]:
    """The files under a folder, nearest first, up to the limit. Linked folders are skipped."""
    names: list[str] = []
    folders = deque([(root, "", 0)])
    while folders and len(names) < ONE_SUBMISSION.files:
        folder, prefix, depth = folders.popleft()
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                if entry.is_file():
                    names.append(prefix + entry.name)
                elif entry.is_dir(follow_symlinks=False) and not is_tools(entry.name):
                    inner = Path(entry.path), f"{prefix}{entry.name}/", depth + 1
                    folders += [inner] * (depth < _DEPTH)
    return names[: ONE_SUBMISSION.files]


@dataclass
class Files:
    """One student's files. `named` is the one that the user pointed at, if any."""

    root: Path
    named: str | None = None
    alone: bool = False  # look at no other file

    def __post_init__(self) -> None:
        self._unreadable: dict[str, str] = {}

    @cached_property
    def names(self) -> list[str]:
        others = [] if self.alone else listing(self.root)
        return list(dict.fromkeys([*filter(None, [self.named]), *others]))

    @cached_property
    def source_names(self) -> list[str]:
        return [name for name in self.names if suffix(name) in SOURCE_SUFFIXES]

    @cached_property
    def sources(self) -> Sources:
        """As text, however they were saved. An unreadable one matters only if it is needed."""
        sources = {}
        for name in self.source_names:
            try:
                if not PurePosixPath(name).name.startswith("."):
                    with opened(str((self.root / name).absolute()), MAX_SOURCE_BYTES) as source:
                        sources[name] = list(source.lines())
            except FormatError as error:
                self._unreadable[name] = str(error).replace(f"{self.root.absolute()}{os.sep}", "")
        return sources

    def defines_class(self, name: str) -> bool:
        return bool(_PYTHON_CLASS.search("\n".join(self.sources.get(name, []))))

    def mains(self) -> list[str]:
        """The files that may hold the class, likeliest first."""
        ranked = [(rank, name) for name in self.sources if (rank := self._rank(name))]
        return [name for _, name in sorted(ranked)]

    def main(self, title: str, language: Language | None = None) -> str:
        found = self._main(title)
        if language and language_of(found) is not language:
            others = [name for name in self.mains() if language_of(name) is language]
            if self.named or not others:
                cause = f"The assignment is set in {language.spoken}, and {found} is not."
                raise Unrunnable(Kind.NO_SUBMISSION, cause)
            return others[0]
        return found

    def _main(self, title: str) -> str:
        named = self.named or ""
        body = named in self.sources and suffix(named) in CPP_BODIES and self._rank(named)
        if body or (named in self.sources and suffix(named) == ".py"):
            return named
        mains = [name for name in self.mains() if not self.named or suffix(name) != ".py"]
        for name, cause in self._unreadable.items():
            if name == self.named or (_is_named_tetris(name) and not is_set_aside(name)):
                raise Unrunnable(Kind.COMPILE_ERROR, cause)
        if not mains:
            raise Unrunnable(
                Kind.NO_SUBMISSION,
                f"{title} holds no tetris.cpp, and no other file with a Tetris class.",
            )
        return mains[0]

    def _rank(self, name: str) -> tuple[object, ...] | None:
        lines, python = self.sources[name], suffix(name) == ".py"
        if python:
            text = "\n".join(lines)
            weight = len(re.findall(r"\bdef\b", text)) + 1 if _PYTHON_CLASS.search(text) else 0
            found = weight or _is_named_tetris(name) or _PYTHON_NAME.search(text)
        else:
            code = cpp_text.code_of(lines)
            weight = len(cpp_text.defined_methods(code))
            found = weight or cpp_text.declares_class(code)
            found = found or (_is_named_tetris(name) and suffix(name) in CPP_BODIES)
        if not found:
            return None
        header = suffix(name) in CPP_HEADERS
        unnamed = not _is_named_tetris(name)
        borrowed = python and not weight and unnamed
        return borrowed, is_set_aside(name), python, header, unnamed, name.count("/"), -weight

    def copy_to(self, folder: Path, sources: Sources, *, with_data: bool) -> None:
        """Source goes as UTF-8. Other files go as they are, nearest first, within the limit."""
        room = ONE_SUBMISSION.megabytes * 2**20
        for name in self.names:
            original, target = self.root / name, folder / name
            if name in sources:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_text("\n".join(sources[name]) + "\n", "utf-8")
            elif with_data and os.access(original, os.R_OK) and original.stat().st_size <= room:
                room -= original.stat().st_size
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, target)


def _is_named_tetris(name: str) -> bool:
    return PurePosixPath(name).stem.lower() == "tetris"
