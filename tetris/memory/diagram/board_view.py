"""The board as a game would show it, with its heights beneath it as in the print."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count, pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tetris.memory.diagram.diagram import Diagram, cell_sign, number_sign
from tetris.memory.diagram.diagram_svg import Metrics
from tetris.memory.diagram.svg import LETTER, group, moved, path, rect, text
from tetris.memory.model.change import Change
from tetris.memory.model.snapshot import AIR, FROM_FREED, Array, Columns, Snapshot
from tetris.pieces import SHAPES

WHOLE = 40  # columns; of a wider board, those of the memory diagram are drawn
_LEAST_ROW, _LETTERED_ROW, DIGIT = 3, 16, 15
_NONE_PICKED: frozenset[int] = frozenset()
_LIKE_CELLS = re.compile(r"(?s)((.)\2*)")


class Scale(NamedTuple):
    """The sizes in which a board is drawn."""

    left: int
    across: int
    up: float
    floor: int
    rows: int  # how many fit; of a taller board, the top ones are drawn
    columns: int

    @property
    def width(self) -> int:
        return self.left + self.across * self.columns + 3


def scale_for(widest: int, tallest: int, metrics: Metrics, above: int, below: int) -> Scale:
    """It stands on the memory diagram's floor, unless it needs the room beneath as well."""
    across = metrics.across
    if widest > 14:
        across = 12
    elif widest > 9:
        across = 16
    up, digits = min(metrics.up, across + 4), len(str(tallest))
    floor = 0 if tallest * up <= above else max(0, below - DIGIT * digits - 6)
    height = max(_LEAST_ROW, min(up, (above + floor - 8) / max(1, tallest)))
    rows = int((above + floor - 4) // height)
    return Scale(LETTER * digits + 8, across, int(height * 4) / 4, floor, rows, widest)


def of_columns(columns: Columns) -> Snapshot:
    """A right board with these cells."""
    arrays = {
        c: Array(c, len(cells), len(cells), cells) for c, cells in enumerate(columns) if cells
    }
    outer = Array(-1, len(columns), len(columns))
    return Snapshot(len(columns), outer, outer, {c: a.size for c, a in arrays.items()}, arrays)


def shown_columns(board: Snapshot, diagram: Diagram, shift: int = 0) -> list[int | None]:
    width = board.width or 0
    if width <= WHOLE:
        return list(range(width))
    columns = [lane.position - shift if lane else None for lane in diagram.lanes]
    return [column for column in columns if column is None or 0 <= column < width]


def added_rows(change: Change) -> dict[int, Sequence[int]]:
    """The squares to pick out in each column. In a new board, none is more new than another."""
    if not change.before.data_array:
        return {}
    written = change.allocated | change.overwritten
    return {c: change.filled_rows(c) for _, c in written if c is not None}


def draw_board(
    board: Snapshot,
    columns: Sequence[int | None],
    scale: Scale,
    marked: Mapping[int, Collection[int]],
) -> Iterator[Element]:
    """`marked` has the rows to pick out in each column."""
    if not columns or not (board.data_array and board.data_array.usable):
        return
    heights = {c: board.known_height(c) for c in columns if c is not None}
    cells = {c: board.cells(c)[:h] if h and h > 0 else "" for c, h in heights.items()}
    signs = {c: number_sign(height) for c, height in heights.items()}
    tallest, digits = max(map(len, cells.values())), max(map(len, signs.values()))
    lowest = max(0, tallest - scale.rows)
    yield _row_labels(range(lowest, tallest), scale)
    for x, column in zip(count(scale.left, scale.across), columns, strict=False):
        if column is None:
            yield text(x + scale.across / 2, scale.floor + DIGIT + 1, "⋮", "faint")
            continue
        picked = _NONE_PICKED
        if column in marked:
            picked = frozenset([row - lowest for row in marked[column] if row >= lowest])
        yield _column(x, cells[column][lowest:], picked, signs[column].rjust(digits), scale)
    for row in board.full_rows():
        # A cell that came from freed memory may as well be air.
        if row >= lowest and all(column[row] != FROM_FREED for column in cells.values()):
            y = scale.floor - scale.up * (row - lowest + 1)
            yield group("full", rect(scale.left, y, scale.across * len(columns), scale.up, "box"))


def has_air_on_top(board: Snapshot) -> bool:
    return any(cells.endswith(AIR) for cells in board.contents())


def air_on_top(x: float, y: float, width: float, height: float) -> Element:
    """Hollow and crossed by stripes, so that it cannot be taken for a square of any piece."""
    across, up = width / 2, height / 2
    stripes = (
        f"M{x:g} {y + up:g}l{across:g} {-up:g}M{x:g} {y + height:g}l{width:g} {-height:g}"
        f"M{x + across:g} {y + height:g}l{across:g} {-up:g}"
    )
    return group("air alarm", rect(x, y, width, height, "box"), path(stripes, "rule"))


@lru_cache(maxsize=256)
def _row_labels(rows: range, scale: Scale) -> Element:
    every = 1
    if scale.up < _LETTERED_ROW:
        every = 5 if scale.up >= 4 else 10
    labels = []
    for row in rows:
        if row % every == 0:
            y = scale.floor - scale.up * (row - rows.start + 0.5) + 5
            labels.append(text(scale.left - 4, y, row, "label end faint"))
    return group("", *labels)


@lru_cache(maxsize=4096)
def _column(x: int, cells: str, picked: frozenset[int], height: str, scale: Scale) -> Element:
    across, up, top = scale.across, scale.up, len(cells.rstrip(AIR))
    parts = [path(f"M0 1h{across}", "floor")]
    cuts = sorted({0, top, len(cells), *(picked ^ {row + 1 for row in picked})})
    for start, stop in pairwise(cuts):
        parts += _run(cells[start:stop], start, start in picked, start >= top, across, up)
    for line, digit in enumerate(height, 1):
        if digit != " ":
            parts.append(text(across / 2, DIGIT * line + 2, digit, "label height"))
    return moved(x, scale.floor, *parts)


@lru_cache(maxsize=4096)
def _run(
    cells: str, row: int, is_picked: bool, is_on_top: bool, across: int, up: float
) -> Sequence[Element]:
    """Cells from `row` up. Where squares are too small for letters, like ones are joined."""
    parts: list[Element] = []
    for block in cells if up >= _LETTERED_ROW else [run for run, _ in _LIKE_CELLS.findall(cells)]:
        if block[0] != AIR or is_on_top:  # air on top would otherwise not show
            parts += _block(block, row, is_picked, across, up)
        row += len(block)
    return parts


@lru_cache(maxsize=8192)
def _block(cells: str, row: int, is_picked: bool, across: int, up: float) -> Sequence[Element]:
    cell, y = cells[0], -up * (row + len(cells))
    box = 0.5, y + 0.5, across - 1, up * len(cells) - 1
    if cell == AIR:
        return [air_on_top(*box)]
    tint = f"t{cell}" if cell in SHAPES else ""
    square = rect(*box, f"square {tint} {'piece' if is_picked else ''}")
    if up < _LETTERED_ROW:
        return [square]
    return [square, text(across / 2, y + up / 2 + 5, cell_sign(cell), "letter")]
