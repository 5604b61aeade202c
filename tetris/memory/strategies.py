"""Three ways to store the same game, and what each has cost so far.

Only column arrays count, and only copies from one array into another.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

FIRST_CAPACITY = 4


class Strategy(StrEnum):
    EXACT_FIT = "exact fit (measured)"
    DOUBLING = "doubling (computed)"
    FIXED_GRID = "fixed grid (computed)"


class Cost(NamedTuple):
    allocations: int
    cells_copied: int
    peak_cells: int
    spare_cells: int


@dataclass(slots=True)
class Tally:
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
