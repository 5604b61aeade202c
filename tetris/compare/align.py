"""Line up two sequences in linear time. difflib is quadratic when boards repeat.

This finds the nearest agreement, which is not always the fewest edits.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

Pair: TypeAlias = tuple[int | None, int | None]  # None marks a missing or an extra item


def align(*keys: tuple[Sequence[str], Sequence[str]]) -> list[Pair]:
    """Pair items by their first key, those left between by the next, and the rest in order."""
    left, right = keys[0]
    pairs = list(_align(keys, range(len(left)), range(len(right))))
    if len(left) == len(right):
        # Repeats can fake a shift. Believe one only if it explains more than no shift does.
        faults = sum(i is None or j is None or left[i] != right[j] for i, j in pairs)
        if sum(a != b for a, b in zip(left, right, strict=True)) <= faults:
            return [(i, i) for i in range(len(left))]
    return pairs


def _align(
    keys: Sequence[tuple[Sequence[str], Sequence[str]]], lefts: range, rights: range
) -> Iterator[Pair]:
    if not keys:
        yield from zip(lefts, rights, strict=False)
        yield from ((i, None) for i in lefts[len(rights) :])
        yield from ((None, j) for j in rights[len(lefts) :])
        return
    left, right = keys[0]
    shortest, head, tail = min(len(lefts), len(rights)), 0, 0
    while head < shortest and left[lefts[head]] == right[rights[head]]:
        head += 1
    while head + tail < shortest and left[lefts[-1 - tail]] == right[rights[-1 - tail]]:
        tail += 1
    lefts, left_tail = lefts[: len(lefts) - tail], lefts[len(lefts) - tail :]
    rights, right_tail = rights[: len(rights) - tail], rights[len(rights) - tail :]
    while lefts or rights:
        if lefts and rights and left[lefts[0]] == right[rights[0]]:
            yield lefts[0], rights[0]
            i = j = 1
        else:
            i, j = _nearest_match(left, right, lefts, rights)
            yield from _align(keys[1:], lefts[:i], rights[:j])
        lefts, rights = lefts[i:], rights[j:]
    yield from zip(left_tail, right_tail, strict=True)


def _nearest_match(
    left: Sequence[str], right: Sequence[str], lefts: range, rights: range
) -> tuple[int, int]:
    """How many items to skip on each side. It costs no more than the items skipped."""
    seen_left: dict[str, int] = {}
    seen_right: dict[str, int] = {}
    surplus = len(lefts) - len(rights)
    for depth in range(max(len(lefts), len(rights))):
        a = left[lefts[depth]] if depth < len(lefts) else None
        b = right[rights[depth]] if depth < len(rights) else None
        if a == b:
            return depth, depth
        hits = [(depth, seen_right[a])] if a in seen_right else []
        hits += [(seen_left[b], depth)] if b in seen_left else []
        if hits:
            return min(hits, key=lambda hit: abs(surplus - (hit[0] - hit[1])))
        if a is not None:
            seen_left.setdefault(a, depth)
        if b is not None:
            seen_right.setdefault(b, depth)
    return len(lefts), len(rights)
