"""What exact fit costs, beside two other ways to store the same game.

Exact fit is read from the real board. Doubling and the fixed grid are computed from its
heights. Only column arrays count, and only copies from one array into another.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from tetris.calls import DEFINITIONS, NEW, Call
from tetris.memory.step import OUTER, Step
from tetris.memory.trace import TracedBoards

STRATEGIES = ("exact fit (measured)", "doubling (computed)", "fixed grid (computed)")
FIRST_CAPACITY = 4
EXPERIMENT_SIZES = (75, 150, 300, 600, 1200, 2400)
_SAMPLES = 1024


class Cost(NamedTuple):
    allocations: int
    cells_copied: int
    peak_cells: int
    spare_cells: int


class Sample(NamedTuple):
    """The running figures of exact fit and of doubling, after one step."""

    step: int
    copied: tuple[int, int]
    held: tuple[int, int]


@dataclass
class _Board:
    """What is known of one named board."""

    capacities: list[int] = field(default_factory=list)  # under doubling
    live: int = 0
    used: int = 0
    destroyed: bool = False
    widest: int = 0
    tallest: int = 0


class Costs:
    """Takes steps one at a time, and keeps none."""

    def __init__(self) -> None:
        self.samples: list[Sample] = []
        self.steps = 0
        self._boards: dict[str, _Board] = {}
        self._allocations, self._copied = [0, 0], [0, 0]
        self._held, self._peak = [0, 0], [0, 0]
        self._stride = 1

    def add(self, step: Step) -> None:
        board = self._boards.setdefault(step.board, _Board())
        if not board.destroyed:
            self._held[0] -= board.live
            self._held[1] -= sum(board.capacities)
        board.destroyed = not step._scene.after.heights
        if not board.destroyed:
            self._allocations[0] += sum(array.name not in OUTER for array in step.allocated)
            self._copied[0] += step.cells_copied
            self._double(board, step)
            self._held[0] += board.live
            self._held[1] += sum(board.capacities)
        self._peak = list(map(max, self._peak, self._held))
        self._sample()

    def _double(self, board: _Board, step: Step) -> None:
        scene = step._scene
        old = [] if scene.method in DEFINITIONS and step.allocated else board.capacities
        board.capacities = []
        for c, height in enumerate(scene.after.heights):
            capacity = old[c - scene.shift] if 0 <= c - scene.shift < len(old) else 0
            if height > capacity:
                capacity = max(capacity, FIRST_CAPACITY)
                while capacity < height:
                    capacity *= 2
                self._allocations[1] += 1
                self._copied[1] += len(scene.source(c))
            board.capacities.append(capacity)
        board.live, board.used = step.live_cells, sum(scene.after.heights)
        board.widest = max(board.widest, len(scene.after.heights))
        board.tallest = max(board.tallest, *scene.after.heights)

    def _sample(self) -> None:
        """Keep evenly spaced samples, and the latest, however many steps there are."""
        if self.samples and self.samples[-1].step % self._stride:
            self.samples.pop()
        if len(self.samples) == _SAMPLES:
            self.samples, self._stride = self.samples[::2], self._stride * 2
        copied, held = self._copied, self._held
        self.samples.append(Sample(self.steps, (copied[0], copied[1]), (held[0], held[1])))
        self.steps += 1

    def table(self) -> dict[str, Cost]:
        """Spare cells are those at the end, or just before a board was destroyed."""
        boards = self._boards.values()
        used = sum(board.used for board in boards)
        grids = [board.widest * board.tallest for board in boards]
        rooms = sum(board.live for board in boards), sum(sum(b.capacities) for b in boards)
        rows = [
            Cost(self._allocations[n], self._copied[n], self._peak[n], rooms[n] - used)
            for n in (0, 1)
        ]
        rows.append(Cost(sum(map(bool, grids)), 0, sum(grids), sum(grids) - used))
        return dict(zip(STRATEGIES, rows, strict=True))


def tower(pieces: int) -> Costs:
    """The costs of upright I pieces in one column."""
    boards, costs = TracedBoards(), Costs()
    for call in [Call(NEW, (1,)), *[Call("add_piece", ("I", 0, 0))] * pieces]:
        boards.perform(call)
        costs.add(*boards.take_steps())
    return costs
