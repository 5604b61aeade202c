"""From addresses in a compiled program to lines of its source."""

from collections.abc import Iterable

from tetris.homework.runner.cpp import tool_output
from tetris.homework.runner.cpp.toolchain import Toolchain
from tetris.homework.runner.index import Sources
from tetris.homework.runner.protocol import frames_of
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import Site


class Locator:
    """Asks `addr2line` or its kin, and remembers the answers."""

    def __init__(self, toolchain: Toolchain, program: str, sources: Sources) -> None:
        self._toolchain, self._sources = toolchain, sources
        self._program, self._work = toolchain.folder / program, toolchain.folder / "work"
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
        # A return address is just past its call.
        said = self._toolchain.source_lines(self._program, [address - 1 for address in addresses])
        lines = (tool_output.in_their_terms(text, self._work) for text in said)
        return [tool_output.symbolized(text, self._sources) for text in lines]
