"""From addresses in a compiled program to lines of its source."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from tetris.homework.runner.cpp import tool_output
from tetris.homework.runner.cpp.toolchain import run
from tetris.homework.runner.index import Sources
from tetris.homework.runner.protocol import frames_of
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import Site


class Locator:
    """Asks `addr2line` or its kin, and remembers the answers."""

    def __init__(self, program: Path, work: Path, sources: Sources) -> None:
        self._program, self._work, self._sources = program, work, sources
        self._known: dict[Site, SourceLine | None] = {}

    def locate(self, sites: Iterable[Site]) -> dict[Site, SourceLine | None]:
        sites = set(sites)
        frames = {frame for site in sites for frame in frames_of(site)}
        if new := [frame for frame in frames - self._known.keys() if isinstance(frame, int)]:
            self._known |= dict.fromkeys(new) | dict(zip(new, self._lines(new), strict=False))
        return {
            site: next(filter(None, map(self._known.get, frames_of(site))), None) for site in sites
        }

    def _lines(self, addresses: list[int]) -> list[SourceLine | None]:
        tools = {"addr2line": "-e", "llvm-addr2line": "-e", "atos": "-o"}
        for tool, flag in tools.items():
            if found := shutil.which(tool):
                # A return address is just past its call.
                asked = "".join(f"{address - 1:#x}\n" for address in addresses).encode()
                _, said = run([found, flag, str(self._program)], self._program.parent, asked)
                lines = tool_output.in_their_terms(said, self._work).splitlines()
                lines = [text for text in lines if not text.startswith((tool, found))]
                return [tool_output.symbolized(text, self._sources) for text in lines]
        return []
