"""Which functions a function leads to, by their names, in either language."""

from collections.abc import Callable, Collection, Sequence
from typing import Protocol, TypeVar


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Function = TypeVar("Function", bound=_Named)


def names_reached(
    start: Function, others: Sequence[Function], names_in: Callable[[Function], Collection[str]]
) -> set[str]:
    """The name of `start`, and those of the `others` that it leads to."""
    reached = [start]
    for caller in reached:  # it grows as we go
        named = names_in(caller)
        reached += [each for each in others if each.name in named]
        others = [each for each in others if each.name not in named]
    return {each.name for each in reached}
