"""Follow a recorded call in and out of the loops of its source."""

from functools import cache
from itertools import count
from typing import TypeAlias

from tetris.homework.runner.program import Program
from tetris.memory.model.outcome import Moment, SourceLine
from tetris.memory.model.snapshot import Site

# A loop's file and lines, and the line that called its function.
Loop: TypeAlias = tuple[str, range, SourceLine | None]


class LoopRuns:
    """Numbers each *run* of a loop: all its rounds, from entering it to leaving it.

    An inner loop has a new run in each round of the loop around it.
    """

    def __init__(self, program: Program) -> None:
        self._player = program.player
        self._loops_in = cache(program.index.loops)
        self._loops_at = cache(self._find_loops)
        self._numbers = count()
        self._runs: dict[Loop, int] = {}  # those that are under way, the outermost first

    def begin_call(self) -> None:
        self._runs = {}

    def at(self, moment: Moment) -> tuple[int, ...]:
        """The runs that hold a moment, the outermost first. Give it each moment in order."""
        for site in moment.passed:
            if self._player.locate(site[:1]):  # a library's code says nothing of their loops
                self._go_to(site)
        self._go_to(moment.site)
        return tuple(self._runs.values())

    def _go_to(self, site: Site) -> None:
        earlier, self._runs = self._runs, {}
        for loop in self._loops_at(site):
            self._runs[loop] = earlier[loop] if loop in earlier else next(self._numbers)

    def _find_loops(self, site: Site) -> list[Loop]:
        """A helper's line is also inside the loops around its call."""
        found: dict[tuple[str, range], Loop] = {}
        caller = None
        for line in reversed(self._player.stack(site)):
            around = [lines for lines in self._loops_in(line.file) if line.line in lines]
            for lines in sorted(around, key=len, reverse=True):
                # A comprehension is on the stack twice, as its line and as its own function.
                found.setdefault((line.file, lines), (line.file, lines, caller))
            caller = line
        return list(found.values())
