"""The board as a player sees it, with its heights beneath it as in the print."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from tetris.memory.draw.diagram import Diagram, number_sign
from tetris.memory.draw.elements import LETTER, Metrics, rect, sign_of, text
from tetris.memory.model.snapshot import AIR, Array, Columns, Snapshot

WHOLE = 40  # columns; of a wider board, those of the memory diagram are drawn
_LEAST_ROW, _LETTERED_ROW, _DIGIT = 3, 16, 15
_PIECES = "IOTZSLJ"


class Scale(NamedTuple):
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
    across = metrics.across if widest <= 9 else 16 if widest <= 14 else 12
    up, digits = min(metrics.up, across + 4), len(str(tallest))
    floor = 0 if tallest * up <= above else max(0, below - _DIGIT * digits - 6)
    height = max(_LEAST_ROW, min(up, (above + floor - 8) / max(1, tallest)))
    rows = int((above + floor - 4) // height)
    return Scale(LETTER * digits + 8, across, int(height * 4) / 4, floor, rows, widest)


def of_columns(columns: Columns) -> Snapshot:
    arrays = {c: Array(c, len(s), len(s), s) for c, s in enumerate(columns) if s}
    outer = Array(-1, len(columns), len(columns))
    return Snapshot(len(columns), outer, outer, {c: a.size for c, a in arrays.items()}, arrays)


def shown_columns(board: Snapshot, diagram: Diagram, shift: int = 0) -> list[int | None]:
    width = board.width or 0
    if width <= WHOLE:
        return list(range(width))
    columns = [lane and lane.position - shift for lane in diagram.lanes]
    return [column for column in columns if column is None or 0 <= column < width]


def draw_board(
    board: Snapshot,
    columns: Sequence[int | None],
    scale: Scale,
    classes: str = "",
    marked: Mapping[int, Collection[int]] | None = None,
) -> Iterator[str]:
    """`marked` has the rows to pick out in each column."""
    if not columns or not (board.data_array and board.data_array.usable):
        return
    heights = {c: board.height(c) for c in columns if c is not None}
    cells = {c: board.cells(c)[: max(0, height or 0)] for c, height in heights.items()}
    tallest = max(map(len, cells.values()))
    lowest = max(0, tallest - scale.rows)
    digits = max(len(number_sign(height)) for height in heights.values())
    parts = ["".join(_row_labels(range(lowest, tallest), scale))]
    for index, column in enumerate(columns):
        x = scale.left + scale.across * index
        if column is None:
            parts.append(text(x + scale.across / 2, scale.floor + _DIGIT + 1, "⋮", "faint"))
            continue
        picked = frozenset(row - lowest for row in (marked or {}).get(column, ()))
        drawn = _column(
            cells[column][lowest:], picked, number_sign(heights[column]).rjust(digits), scale
        )
        parts.append(f'<g transform="translate({x} {scale.floor})">{drawn}</g>')
    for row in board.full_rows()[-scale.rows :]:
        y = scale.floor - scale.up * (row - lowest + 1)
        frame = rect(scale.left, y, scale.across * len(columns), scale.up, "box")
        parts += [f'<g class="full">{frame}</g>'] * (row >= lowest)
    yield from (f'<g class="{classes}">{part}</g>' if classes else part for part in parts)


def _row_labels(rows: range, scale: Scale) -> Iterator[str]:
    every = 1 if scale.up >= _LETTERED_ROW else 5 if scale.up >= 4 else 10
    for row in rows:
        if row % every == 0:
            y = scale.floor - scale.up * (row - rows.start + 0.5) + 5
            yield text(scale.left - 4, y, row, "label end faint")


@lru_cache(maxsize=4096)
def _column(cells: str, picked: frozenset[int], height: str, scale: Scale) -> str:
    across, up = scale.across, scale.up
    lettered = up >= _LETTERED_ROW
    parts = [f'<path d="M0 1h{across}" class="floor"/>']
    # Where squares are too small for letters, a run of them is one block.
    runs = groupby(
        enumerate(cells), lambda each: (each[1], each[0] in picked, lettered and each[0])
    )
    for (cell, is_picked, _), run in runs:
        rows = [row for row, _ in run]
        y, mark = -up * (rows[-1] + 1), " piece" * is_picked
        if cell != AIR:
            tint = f" t{cell}" * (cell in _PIECES)
            parts.append(rect(0.5, y + 0.5, across - 1, up * len(rows) - 1, f"square{tint}{mark}"))
            parts += [text(across / 2, y + up / 2 + 5, sign_of(cell), "letter")] * lettered
        elif rows[-1] == len(cells) - 1:  # air on top, which would otherwise not show
            parts.append(rect(0.5, y + 0.5, across - 1, up * len(rows) - 1, "spare"))
    for line, digit in enumerate(height, 1):
        parts += [text(across / 2, _DIGIT * line + 2, digit, "label height")] * (digit != " ")
    return "".join(parts)
