"""Measure how Python's own `list` grows, by watching its room as cells are appended."""

from typing import NamedTuple

from tetris.memory.observer import capacity


class ListGrowth(NamedTuple):
    """What a list did. It copied at most `copied` cells: `realloc` can extend an array in place."""

    capacities: list[int]
    copied: int


def list_growth(cells: int) -> ListGrowth:
    column: list[str] = []
    capacities, copied, room = [], 0, 0
    for held in range(cells):
        column.append("I")
        if held == room:  # it was full
            room = capacity(column)
            capacities.append(room)
            copied += held
    return ListGrowth(capacities, copied)
