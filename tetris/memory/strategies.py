"""Three ways to store the same game, and what each has cost so far.

Only column arrays count, and only copies from one array into another.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

FIRST_CAPACITY = 4


class Strategy(StrEnum):
    """A way to store the columns. The value is its label in a table or a plot."""

    EXACT_FIT = "exact fit (measured)"
    DOUBLING = "doubling (computed)"
    FIXED_GRID = "fixed grid (computed)"


class Cost(NamedTuple):
    """What one strategy has cost up to some call. Spare cells are held but unused."""

    allocations: int
    cells_copied: int
    peak_cells: int
    spare_cells: int


@dataclass(slots=True)
class Tally:
    """The running totals of one strategy. All but `allocations` count cells."""

    allocations: int = 0
    copied: int = 0
    held: int = 0
    peak: int = 0

    def cost(self, spare: int) -> Cost:
        return Cost(self.allocations, self.copied, self.peak, spare)


def doubled(capacity: int, height: int) -> int:
    """The room that a doubling column takes when it outgrows `capacity`."""
    capacity = max(capacity, FIRST_CAPACITY)
    while capacity < height:
        capacity *= 2
    return capacity
