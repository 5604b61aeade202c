"""Count what exact fit costs, beside other ways to store the same game.

Exact fit is read from the real board. The others are computed from its heights, by the rule
of `doubling.py`, so that comparing seven rules does not take seven boards.
A trace takes whole snapshots; here only the columns that a call can reach are looked at, so
that a million calls stay quick. A test holds the two to the same figures.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tetris.doubling import Growth
from tetris.memory.cost.strategies import EXACT_FIT, FIXED_GRID, Cost, Tally
from tetris.pieces import Column
from tetris.script.boards import Boards
from tetris.script.calls import DEFINITIONS, QUERIES, Call, Method

_MOST_SAMPLES = 1024
_WIDEST_PIECE = 4


class Sample(NamedTuple):
    """The running figures after one step: those of exact fit, and then of each rule."""

    step: int
    copied: tuple[int, ...]
    held: tuple[int, ...]
    spikes: tuple[int, ...]  # the most that one call has copied since the sample before


@dataclass(slots=True)
class _Record:
    """What is known of one named board. A destroyed one keeps its last figures."""

    capacities: list[list[int]]  # under each rule, of each column
    cells: int = 0
    widest: int = 0
    tallest: int = 0
    alive: bool = False


class CountingBoards(Boards):
    """Named boards that count as they are played, and keep no steps."""

    def __init__(self, rules: Mapping[str, Growth]) -> None:
        super().__init__()
        self.steps = 0
        self._records: dict[str, _Record] = {}
        self._names, self._rules = list(rules), list(rules.values())
        self._exact, self._tallies = Tally(), [Tally() for _ in rules]
        self.tallies = [self._exact, *self._tallies]
        self._samples: list[Sample] = []
        self._stride = 1

    def perform(self, call: Call) -> Any:
        method, args, name = call
        if method in QUERIES:
            return super().perform(call)
        if method == Method.ADD_PIECE and type(left := args[2]) is int:
            before = self[name].data[left : left + _WIDEST_PIECE]
            result = super().perform(call)
            self._count_columns(name, left, before)
        elif method in (Method.REMOVE_FULL_ROWS, Method.CLEAR):
            before = self[name].data[:]
            result = super().perform(call)
            if result != 0:
                self._count_columns(name, 0, before)
        else:
            result = super().perform(call)
            if method != Method.ASSIGN or call.original != name:
                self._count_board(call)
        for tally in self.tallies:
            if tally.copied - tally.copied_before > tally.spike:
                tally.spike = tally.copied - tally.copied_before
            tally.copied_before = tally.copied
        if not self.steps % self._stride:
            self._keep_sample()
        self.steps += 1
        return result

    def _count_columns(self, name: str, first: int, before: Sequence[Column]) -> None:
        """`before` holds the old arrays, so an array that is not one of them is new."""
        record, exact, board = self._records[name], self._exact, self[name]
        data, growth = board.data, 0
        for c, old in enumerate(before, first):
            new = data[c]
            if new is old:
                continue
            was = len(old) if old else 0
            growth -= was
            if new:
                height = len(new)
                growth += height
                exact.allocations += 1
                exact.copied += was if was < height else height
                if height > was:
                    self._make_room(record, c, height, was)
                if height > record.tallest:
                    record.tallest = height
        record.cells += growth
        exact.held += growth
        if exact.held > exact.peak:
            exact.peak = exact.held

    def _make_room(self, record: _Record, column: int, height: int, in_use: int) -> None:
        for number, capacities in enumerate(record.capacities):
            if height > capacities[column]:
                tally = self._tallies[number]
                room = self._rules[number].grown(capacities[column], height)
                tally.allocations += 1
                tally.copied += in_use
                tally.held += room - capacities[column]
                tally.peak = max(tally.peak, tally.held)
                capacities[column] = room

    def _count_board(self, call: Call) -> None:
        """A board is made, replaced or destroyed, or its width changes."""
        board, record = self[call.board], self._records.setdefault(call.board, _Record([]))
        if record.alive:
            self._add_to_held(record, -1)
        record.alive = board.width > 0
        if not record.alive:
            return
        record.widest = max(record.widest, board.width)
        if call.method in DEFINITIONS:
            record.capacities, record.cells = [[0] * board.width for _ in self._rules], 0
            self._count_columns(call.board, 0, [None] * board.width)
            for tally in self.tallies:
                tally.copied += record.cells
        else:
            first = 1 - call.shift
            record.capacities = [
                [0, *capacities, 0][first : first + board.width] for capacities in record.capacities
            ]
            record.cells = sum(map(len, filter(None, board.data)))
            self._add_to_held(record, +1)

    def _add_to_held(self, record: _Record, sign: int) -> None:
        self._exact.held += sign * record.cells
        for tally, capacities in zip(self._tallies, record.capacities, strict=True):
            tally.held += sign * sum(capacities)

    def _sample(self, step: int) -> Sample:
        return Sample(step, *zip(*[(t.copied, t.held, t.spike) for t in self.tallies], strict=True))

    def _keep_sample(self) -> None:
        self._samples.append(self._sample(self.steps))
        for tally in self.tallies:
            tally.spike = 0
        if len(self._samples) > _MOST_SAMPLES:  # keep every other one, but lose no spike
            first, *others = self._samples
            self._samples, self._stride = [first], self._stride * 2
            for lost, kept in zip(others[::2], others[1::2], strict=True):
                spikes = tuple(map(max, lost.spikes, kept.spikes))
                self._samples.append(kept._replace(spikes=spikes))

    @property
    def samples(self) -> list[Sample]:
        """Evenly spaced, and the latest, however many steps there were."""
        last = self.steps - 1
        if self._samples[-1].step == last:
            return self._samples
        return [*self._samples, self._sample(last)]

    def table(self) -> dict[str, Cost]:
        """Spare cells are those at the end, or just before a board was destroyed."""
        records = self._records.values()
        used = sum(record.cells for record in records)
        in_arrays = sum(len(column) for b in self.values() for column in b.data or () if column)
        in_heights = sum(sum(board.heights or ()) for board in self.values())
        table = {EXACT_FIT: self._exact.cost(in_arrays - in_heights)}
        for number, name in enumerate(self._names):
            room = sum(sum(record.capacities[number]) for record in records)
            table[name] = self._tallies[number].cost(room - used)
        grids = [record.widest * record.tallest for record in records]
        table[FIXED_GRID] = Cost(sum(map(bool, grids)), 0, sum(grids), sum(grids) - used)
        return table
