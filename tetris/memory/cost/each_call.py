"""What each call of a game costs, for a blackboard or a spreadsheet."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from io import StringIO
from typing import Any, NamedTuple

from tetris.doubling import Growth
from tetris.memory.captions.call_captions import title
from tetris.memory.cost.counting import CountingBoards
from tetris.script.calls import QUERIES, Call


class Figures(NamedTuple):
    """One call under one strategy. All count cells."""

    copied: int  # by this call
    average: float  # copied so far, for each call since the first constructor
    held: int


class CallCost(NamedTuple):
    """One call, with the figures of exact fit and then of each rule."""

    step: int
    call: Call
    figures: list[Figures]


class ListingBoards(CountingBoards):
    """Counting boards that also queue each call's own cost."""

    def __init__(self, rules: Mapping[str, Growth]) -> None:
        super().__init__(rules)
        self._queue: list[CallCost] = []

    def perform(self, call: Call) -> Any:
        step, earlier = self.steps, [tally.copied for tally in self.tallies]
        result = super().perform(call)
        if call.method not in QUERIES:
            figures = [
                Figures(tally.copied - was, tally.copied / max(1, step), tally.held)
                for tally, was in zip(self.tallies, earlier, strict=True)
            ]
            self._queue.append(CallCost(step, call, figures))
        return result

    def listed(self, game: Iterable[object]) -> Iterator[CallCost]:
        """Play a game on these boards, and give each call as it is made."""
        for _ in game:
            yield from self._queue
            self._queue.clear()


def csv_lines(strategies: Iterable[str], calls: Iterable[CallCost]) -> Iterator[str]:
    """A heading does not start with its rule, since a spreadsheet would take `+100` for a sum."""
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["step", "call", *(f"{f} ({s})" for s in strategies for f in Figures._fields)])
    for step, call, figures in calls:
        numbers = [n for each in figures for n in (each.copied, f"{each.average:.2f}", each.held)]
        writer.writerow([step, title(call), *numbers])
        yield text.getvalue()
        text.seek(0)
        text.truncate()
