"""Ways to store the same game, and what each has cost so far.

Only column arrays count, and only copies from one array into another.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from tetris.doubling import DoublingTetris, Growth
from tetris.errors import FormatError, quoted, wrong_type

EXACT_FIT, DOUBLING, FIXED_GRID = "exact fit", "doubling", "fixed grid"
MAX_RULES = 6
_RULE = re.compile(r"([-+x×*]) ?([0-9]{1,9}(?:\.[0-9]{1,9})?)", re.IGNORECASE)


class Cost(NamedTuple):
    """What one strategy has cost up to some call. Spare cells are held but unused."""

    allocations: int
    cells_copied: int
    peak_cells: int
    spare_cells: int


@dataclass(slots=True)
class Tally:
    """The running totals of one strategy. All but `allocations` count cells."""

    allocations: int = 0
    copied: int = 0
    held: int = 0
    peak: int = 0
    copied_before: int = 0  # the call that is being counted
    spike: int = 0  # the most that one call has copied since the last sample

    def cost(self, spare: int) -> Cost:
        return Cost(self.allocations, self.copied, self.peak, spare)


def label(strategy: str) -> str:
    """In a table or a plot."""
    return f"{strategy} ({'measured' if strategy == EXACT_FIT else 'computed'})"


def rules_from(typed: str | Iterable[str]) -> dict[str, Growth]:
    """Doubling, and then each of the given rules once, by name."""
    if isinstance(typed, str) or not isinstance(typed, Iterable):
        typed = [typed]
    rules = {DOUBLING: DoublingTetris.GROWTH}
    for name, growth in map(read_rule, typed):
        rules[name] = growth
        if len(rules) > 1 + MAX_RULES:
            raise FormatError(f"at most {MAX_RULES} growth rules can be compared at once")
    return rules


def read_rule(typed: object) -> tuple[str, Growth]:
    """A rule such as `x1.5` or `+100`, with its name as a table spells it."""
    if not isinstance(typed, str):
        raise wrong_type("a growth rule", "a string such as 'x1.5' or '+100'", typed)
    parts = _RULE.fullmatch(typed.strip())
    if not parts:
        raise FormatError(
            f"cannot read the growth rule {quoted(typed)}: write a factor such as x2 or x1.5, "
            "or a number of cells such as +100, with at most 9 digits on either side of a point"
        )
    sign, digits = parts.groups()
    number, adds = Fraction(digits), sign in "+-"
    if sign == "-" or number <= (0 if adds else 1):
        raise FormatError(
            f"the rule {quoted(typed)} does not grow: a factor must be more than 1, as in x1.5, "
            "and a number of cells at least 1, as in +100"
        )
    if not adds:
        return f"x{digits}", Growth(factor=number)
    if number.denominator != 1:
        raise FormatError(f"the rule {quoted(typed)} must add a whole number of cells")
    return f"+{digits}", Growth(added=int(number))
