"""A submission that is ready to play, and the reasons why one may not be."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from tetris.errors import TetrisError
from tetris.homework.runner.cpp import index as cpp_text
from tetris.homework.runner.driver import Driver
from tetris.memory.model.kinds import Kind
from tetris.memory.model.observer import FIELDS
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import Site

Sources: TypeAlias = dict[str, list[str]]  # lines, by each file's path within the submission
Locate: TypeAlias = Callable[[Iterable[Site]], Mapping[Site, SourceLine | None]]


class Unrunnable(TetrisError):
    """The submission cannot be played at all."""

    def __init__(self, kind: Kind, detail: str, source: SourceLine | None = None) -> None:
        super().__init__(detail)
        self.kind, self.detail, self.source = kind, detail, source
        self.script = ""
        self.used: set[str] = set()  # the files that were read before it failed


@dataclass
class Program:
    driver: Driver
    cpp: bool
    sources: Sources
    locate_all: Locate
    methods: frozenset[str] = frozenset()
    remarks: list[str] = field(default_factory=list)
    hints: dict[str, SourceLine] = field(default_factory=dict)  # methods that lack a `return`

    def locate(self, site: Site) -> SourceLine | None:
        """The innermost frame that is in the student's own files."""
        return self.locate_all([site])[site]

    def used_sources(self) -> Sources:
        return {
            name: lines for name, lines in self.sources.items() if name in self.driver.used_files
        }

    def extra_members(self) -> dict[str, SourceLine | None]:
        """The fields beyond the three: as declared in C++, and as seen so far in Python."""
        used = self.used_sources()
        if not self.cpp:
            return {name: _assignment(name, used) for name in self.driver.extra_members}
        return {
            name: source_line(used, file, number)
            for file, lines in used.items()
            for name, number in cpp_text.data_members(cpp_text.code_of(lines))
            if name not in FIELDS
        }


def _assignment(attribute: str, sources: Sources) -> SourceLine | None:
    wanted = re.compile(rf"\.{re.escape(attribute.removeprefix('_Tetris'))}\b.*=")
    for file, lines in sources.items():
        for number, text in enumerate(lines, 1):
            if wanted.search(text):
                return source_line(sources, file, number)
    return None


def frames_of(site: Site) -> tuple[Site, ...]:
    return site if isinstance(site, tuple) else (site,) if site else ()


def source_line(sources: Sources, name: str, number: int) -> SourceLine | None:
    lines = sources.get(name, [])
    return SourceLine(name, number, lines[number - 1].strip()) if 0 < number <= len(lines) else None
