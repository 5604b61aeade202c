"""What exact fit costs, beside two other ways to store the same game.

Exact fit is read from the real board. Doubling and the fixed grid are computed from its heights.
A trace takes whole snapshots; here only the columns that a call can reach are looked at, so
that a million calls stay quick. A test holds the two to the same figures.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tetris.files.reader import Source
from tetris.memory.strategies import Cost, Strategy, Tally, doubled
from tetris.script.boards import Boards
from tetris.script.calls import DEFINITIONS, QUERIES, Call, Method
from tetris.script.player import play_for_boards

EXPERIMENT_SIZES = (75, 150, 300, 600, 1200, 2400)
_MOST_SAMPLES = 1024
_WIDEST_PIECE = 4


class Sample(NamedTuple):
    """The running figures of exact fit and of doubling, after one step."""

    step: int
    copied: tuple[int, int]
    held: tuple[int, int]


@dataclass(slots=True)
class _Record:
    """What is known of one named board. A destroyed one keeps its last figures."""

    capacities: list[int] = field(default_factory=list)  # under doubling
    cells: int = 0
    widest: int = 0
    tallest: int = 0
    alive: bool = False


class Costs(Boards):
    """Named boards that count as they are played, and keep no steps."""

    def __init__(self) -> None:
        super().__init__()
        self.steps = 0
        self._records: dict[str, _Record] = {}
        self._exact, self._doubling = Tally(), Tally()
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
        if not self.steps % self._stride:
            self._keep_sample()
        self.steps += 1
        return result

    def _count_columns(self, name: str, first: int, before: Sequence[bytearray | None]) -> None:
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
                if height > record.capacities[c]:
                    self._outgrow(record, c, height, was)
                if height > record.tallest:
                    record.tallest = height
        record.cells += growth
        exact.held += growth
        if exact.held > exact.peak:
            exact.peak = exact.held

    def _outgrow(self, record: _Record, column: int, height: int, copied: int) -> None:
        doubling, room = self._doubling, doubled(record.capacities[column], height)
        doubling.allocations += 1
        doubling.copied += copied
        doubling.held += room - record.capacities[column]
        doubling.peak = max(doubling.peak, doubling.held)
        record.capacities[column] = room

    def _count_board(self, call: Call) -> None:
        """A board is made, replaced or destroyed, or its width changes."""
        board, record = self[call.board], self._records.setdefault(call.board, _Record())
        if record.alive:
            self._exact.held -= record.cells
            self._doubling.held -= sum(record.capacities)
        record.alive = board.width > 0
        if not record.alive:
            return
        record.widest = max(record.widest, board.width)
        if call.method in DEFINITIONS:
            record.capacities, record.cells = [0] * board.width, 0
            self._count_columns(call.board, 0, [None] * board.width)
            self._exact.copied += record.cells
            self._doubling.copied += record.cells
        else:
            padded = [0, *record.capacities, 0]
            record.capacities = padded[1 - call.shift :][: board.width]
            record.cells = sum(map(len, filter(None, board.data)))
            self._exact.held += record.cells
            self._doubling.held += sum(record.capacities)

    def _sample(self, step: int) -> Sample:
        exact, doubling = self._exact, self._doubling
        return Sample(step, (exact.copied, doubling.copied), (exact.held, doubling.held))

    def _keep_sample(self) -> None:
        self._samples.append(self._sample(self.steps))
        if len(self._samples) == _MOST_SAMPLES:
            self._samples, self._stride = self._samples[::2], self._stride * 2

    @property
    def samples(self) -> list[Sample]:
        """Evenly spaced, and the latest, however many steps there were."""
        last = self.steps - 1
        return [*(each for each in self._samples if each.step != last), self._sample(last)]

    def table(self) -> dict[Strategy, Cost]:
        """Spare cells are those at the end, or just before a board was destroyed."""
        records = self._records.values()
        used = sum(record.cells for record in records)
        in_arrays = sum(len(column) for b in self.values() for column in b.data or () if column)
        in_heights = sum(sum(board.heights or ()) for board in self.values())
        doubling_room = sum(sum(record.capacities) for record in records)
        grids = [record.widest * record.tallest for record in records]
        return {
            Strategy.EXACT_FIT: self._exact.cost(in_arrays - in_heights),
            Strategy.DOUBLING: self._doubling.cost(doubling_room - used),
            Strategy.FIXED_GRID: Cost(sum(map(bool, grids)), 0, sum(grids), sum(grids) - used),
        }


def costs_of(script: Source) -> Costs:
    costs = Costs()
    for _ in play_for_boards(script, costs):
        pass
    return costs


def tower(pieces: int) -> Costs:
    """The costs of upright I pieces in one column."""
    costs = Costs()
    for call in [Call(Method.NEW, (1,)), *[Call(Method.ADD_PIECE, ("I", 0, 0))] * pieces]:
        costs.perform(call)
    return costs
