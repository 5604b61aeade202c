"""List the ways in which a board breaks the exact-size layout."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tetris.memory import fields


@dataclass(frozen=True)
class Problem:
    kind: str
    array: str
    message: str

    def __str__(self) -> str:
        return self.message


def audit(board: object) -> list[Problem]:
    """Every fault in the layout of any object with `width`, `heights` and `data`."""
    fields.require_board(board)
    width, heights, data = (fields.field(board, name) for name in fields.FIELDS)
    heights, data = fields.items(heights), fields.items(data)
    problems = [
        Problem("wrong-length", name, f"{name} has {len(outer)} entries, but the width is {width}")
        for name, outer in (("heights", heights), ("data", data))
        if len(outer) != width
    ]
    for c, column in enumerate(data):
        problems += _column_problems(c, column, heights[c] if c < len(heights) else None)
    owners: dict[int, str] = {}
    for name, array in fields.arrays(board).items():
        if (room := fields.capacity(array)) > len(array):
            message = f"{name} holds {len(array)} but has room for {room}"
            problems.append(Problem("spare-capacity", name, message))
        owner = owners.setdefault(id(array), name)
        if owner != name and not isinstance(array, fields.IMMUTABLE):
            problems.append(Problem("shared-array", name, f"{name} is the same array as {owner}"))
    return problems


def _column_problems(index: int, column: Any, height: int | None) -> Iterator[Problem]:
    name = f"data[{index}]"
    cells = "" if column is None else fields.cells(column)
    if height is not None and height != len(cells):
        has = "is null" if column is None else f"has {len(cells)} cells"
        yield Problem("wrong-height", name, f"{name} {has}, but heights[{index}] is {height}")
    if cells.endswith(" "):
        yield Problem("air-on-top", name, f"{name} has air on top")
    if column is not None and not cells:
        yield Problem("empty-array", name, f"{name} is an array of no cells; it should be null")
