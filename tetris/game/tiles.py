"""Draw squares as characters, and lay blocks of lines side by side."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tetris.files.styled import Line
from tetris.game.shapes import Square


class Look(NamedTuple):
    """What a terminal can show."""

    columns: int
    rows: int
    colour: bool = True
    unicode: bool = True


class Tile(NamedTuple):
    """A square on the screen, of the falling piece or of one that has locked."""

    colour: str
    falling: bool = False


def full_row(tiles: Mapping[Square, Tile], row: int, width: int, look: Look, empty: str) -> Line:
    """A square is two characters wide. Without colour, the falling piece still stands out."""
    falling, locked = ("██", "██" if look.colour else "▒▒") if look.unicode else ("##", "[]")
    found = (tiles.get((column, row)) for column in range(width))
    return [(falling if t.falling else locked, t.colour) if t else (empty, "dim") for t in found]


def half_rows(tiles: Mapping[Square, Tile], row: int, width: int) -> Line:
    """`row` and the one beneath it, in one line."""
    spans = []
    for column in range(width):
        upper, lower = tiles.get((column, row)), tiles.get((column, row - 1))
        if upper and lower and upper.colour != lower.colour:
            spans.append(("▀", f"{upper.colour} on {lower.colour}"))
        elif upper:
            spans.append(("█" if lower else "▀", upper.colour))
        elif lower:
            spans.append(("▄", lower.colour))
        else:
            spans.append(("·", "dim"))
    return spans


def length(line: Line) -> int:
    return sum(len(text) for text, _ in line)


def beside(*blocks: Sequence[Line], gap: int = 2) -> list[Line]:
    widths = [max(map(length, block), default=0) + gap for block in blocks[:-1]] + [0]
    lines: list[Line] = [[] for _ in range(max(map(len, blocks)))]
    for block, width in zip(blocks, widths, strict=True):
        for index, line in enumerate(lines):
            part = block[index] if index < len(block) else []
            line += [*part, (" " * (width - length(part)), "")]
    return lines


def clipped(line: Line, columns: int) -> Line:
    spans = []
    for text, style in line:
        spans.append((text[:columns], style))
        columns = max(0, columns - len(text))
    return [span for span in spans if span[0]]
