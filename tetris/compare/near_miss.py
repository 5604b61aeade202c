"""Find what was meant for a board, where a stray character keeps it from being read as one."""

from tetris.compare.prints import Printed

_SEARCHED = 50  # lines beyond the board's own length
_COMPARED = 12  # lines about the dashes


def near_miss(expected: Printed, lines: list[str], start: int, stop: int) -> Printed | None:
    """The lines of `lines[start:stop]` that are most like the board, if at least half alike."""
    below = len(expected.lines) - expected.rows
    offsets = range(-min(expected.rows, _COMPARED), below)
    floors = range(start, min(stop, start + len(expected.lines) + _SEARCHED))

    def likeness(floor: int) -> float:
        pairs = [(expected.lines[expected.rows + n], floor + n) for n in offsets]
        return sum(_alike(text, lines[at]) for text, at in pairs if start <= at < stop) / len(pairs)

    floor = max(floors, key=likeness, default=None)
    if floor is None or likeness(floor) < 0.5:
        return None
    top = max(start, floor - expected.rows)
    found = lines[top : min(stop, floor + below)]
    return Printed(found, floor - top, top, expected.number, expected.caption, is_near_miss=True)


def _alike(expected: str, actual: str) -> float:
    """The share of characters that agree, in place or after one that is inserted or lost."""
    a, b = expected.strip()[:200], actual.strip()[:200]
    ends = ((a, b), (a[::-1], b[::-1]))
    same = max(sum(x == y for x, y in zip(*pair, strict=False)) for pair in ends)
    return same / max(len(a), len(b)) if a or b else 0.5
