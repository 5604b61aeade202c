"""Ways to store the same game, and what each has cost so far.

Only column arrays count, and only copies from one array into another.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from tetris.errors import FormatError, quoted, wrong_type

EXACT_FIT, FIXED_GRID = "exact fit", "fixed grid"
MAX_RULES = 6
_FIRST_CAPACITY = 4  # under a rule that multiplies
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

    def cost(self, spare: int) -> Cost:
        return Cost(self.allocations, self.copied, self.peak, spare)


class Rule(NamedTuple):
    """How a column with spare room grows: by a factor, or by a number of cells."""

    name: str
    factor: Fraction = Fraction(1)
    cells: int = 0

    def grown(self, capacity: int, height: int) -> int:
        """The room that a column takes when it outgrows `capacity`, which is 0 with no array."""
        if capacity == 0:
            capacity = self.cells or _FIRST_CAPACITY
        while capacity < height:
            capacity = ceil(capacity * self.factor) + self.cells
        return capacity


DOUBLING = Rule("doubling", factor=Fraction(2))


def label(strategy: str) -> str:
    """In a table or a plot."""
    return f"{strategy} ({'measured' if strategy == EXACT_FIT else 'computed'})"


def rules_from(typed: str | Iterable[str]) -> list[Rule]:
    """Doubling, and then each of the given rules once."""
    if isinstance(typed, str) or not isinstance(typed, Iterable):
        typed = [typed]
    rules = [DOUBLING]
    for rule in map(_rule, typed):
        if rule not in rules:
            rules.append(rule)
        if len(rules) > 1 + MAX_RULES:
            raise FormatError(f"at most {MAX_RULES} growth rules can be compared at once")
    return rules


def _rule(typed: object) -> Rule:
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
        return Rule(f"x{digits}", factor=number)
    if number.denominator != 1:
        raise FormatError(f"the rule {quoted(typed)} must add a whole number of cells")
    return Rule(f"+{digits}", cells=int(number))
