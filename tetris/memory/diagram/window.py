"""Choose the rows or columns that a diagram shows. None stands for a run that is left out."""

from collections.abc import Callable, Iterable
from itertools import chain, islice, pairwise
from typing import NamedTuple


class Room(NamedTuple):
    """How much a diagram may show.

    What changed may fill `limit`. What did not is shown only up to `comfort`.
    But nothing is left out if all of it fits in `whole`.
    """

    comfort: int
    limit: int
    whole: int = 0


def window(
    span: range,
    needed: Iterable[int],
    wanted: Iterable[int],
    room: Room,
    cost: Callable[[int | None], int] = lambda _: 1,
) -> list[int | None]:
    """As much of `span` as fits: what is needed, its neighbours, what is wanted, the rest."""
    most = max(room.comfort, room.whole)
    if len(span) <= most and sum(map(cost, span)) <= most:
        return list(span)
    taken = {span.start - 1, span.stop}  # there is no gap beyond either end
    size = gap = cost(None)

    def offer(items: Iterable[int], budget: int) -> None:
        nonlocal size
        for item in islice(items, 400):
            if item not in taken and item in span:
                new_gaps = 1 - (item - 1 in taken) - (item + 1 in taken)
                grown = size + cost(item) + new_gaps * gap
                if grown <= budget or grown <= size or len(taken) == 2:
                    taken.add(item)
                    size = grown

    def neighbours() -> list[int]:
        return [n for item in sorted(taken)[1:-1] for n in (item - 1, item + 1)]

    offer(needed, room.limit)
    offer(neighbours(), room.comfort)
    offer(chain(wanted, span[:1]), room.comfort)
    count = -1
    while count != len(taken):
        count = len(taken)
        offer(neighbours(), room.comfort)
    shown: list[int | None] = []
    for last, item in pairwise(sorted(taken)):
        if item - last > 1:
            shown.append(None)
        shown.append(item)
    return shown[:-1]
