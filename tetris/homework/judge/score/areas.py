"""Points, in proportion to the cases that a class gets right.

Every submission meets the same calls from the same right boards. A case earns its share of its
method's area if every call of it is right. It earns a share of the two memory areas if it is
right *and* sound in that respect: otherwise a mistake that hid a leak would earn points. So one
more mistake can only lose cases, and mending one never lowers the score. Spare cells can hide an
overrun, so an array that is too large is sound in neither respect.

A case is left out of an area if all that it fails by there is in doubt; see `trust`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from math import floor
from typing import NamedTuple

from tetris.homework.assignment import POINTS, Area
from tetris.homework.judge.cases import AREA_OF_METHOD, Case, Orientation
from tetris.homework.judge.evidence import (
    ABOUT_SAFETY,
    ABOUT_SIZES,
    NOTES,
    Occurrence,
    only_miscounts,
)
from tetris.memory.model.mistake import Kind, Mistake, Variety
from tetris.script.calls import Method

_METHOD_AREAS = tuple(dict.fromkeys(AREA_OF_METHOD.values()))


class Standing(StrEnum):
    """How a class does with one piece at one rotation."""

    RIGHT = "right"
    WRONG = "wrong"
    NOT_WRITTEN = "not written"
    NOT_KNOWN = "not known"


class Credit(NamedTuple):
    """What one area earns."""

    points: float
    most: float
    cases_passed: int = 0
    cases: int = 0


@dataclass(slots=True)
class Marks:
    """How all the calls of one case have gone so far."""

    right: bool = True
    exact: bool = True
    safe: bool = True
    written: bool = False
    miscounts: bool = False

    @property
    def is_flawless(self) -> bool:
        return self.right and self.exact and self.safe

    def earns(self, area: Area) -> bool:
        if area is Area.SIZES:
            return self.right and self.exact
        if area is Area.SAFETY:
            return self.right and self.safe
        return self.right


class Scorecard:
    """Collects the marks of each case, and works out the points."""

    def __init__(self, forgiven: Collection[Kind] = NOTES) -> None:
        self.cases: dict[Case, Marks] = defaultdict(Marks)
        self._doubts: dict[Case, Marks] = defaultdict(Marks)
        self._forgiven = forgiven

    def with_only(self, occurrences: Iterable[Occurrence]) -> "Scorecard":
        """The same cases, as they would stand if these were the only mistakes."""
        card = Scorecard(self._forgiven)
        card._doubts = self._doubts
        for case in self.cases:
            card.record(case, [])
        for each in occurrences:
            card.record(each.case, [each.mistake])
        return card

    def record(self, case: Case, mistakes: Iterable[Mistake] | None) -> None:
        """None is for a call that could not be made."""
        self._mark(self.cases[case], case, mistakes)

    def record_doubt(self, case: Case, mistakes: Iterable[Mistake] | None) -> None:
        """For a call that may have gone wrong only because of the checker."""
        self.cases.setdefault(case, Marks())
        self._mark(self._doubts[case], case, mistakes)

    def left_out(self) -> list[Case]:
        """Those that some area does not count."""
        areas = (Area.SIZES, Area.SAFETY)
        return [c for c in self._doubts if any(self._is_left_out(c, a) for a in (c.area, *areas))]

    def _is_left_out(self, case: Case, area: Area) -> bool:
        doubts = self._doubts.get(case)
        return doubts is not None and self.cases[case].earns(area) and not doubts.earns(area)

    def _mark(self, marks: Marks, case: Case, mistakes: Iterable[Mistake] | None) -> None:
        if mistakes is None:
            marks.right = False
            return
        written = True
        for mistake in mistakes:
            if mistake.kind in self._forgiven:
                continue
            if only_miscounts(mistake, case):
                marks.miscounts = True
            elif mistake.spoils:
                marks.right = False
            if mistake.kind in ABOUT_SIZES:
                marks.exact = False
            if mistake.kind in ABOUT_SAFETY or mistake.kind is Kind.OVERSIZED_ARRAY:
                marks.safe = False
            if mistake.variety is Variety.NOTHING_DONE:
                written = False
        if written:
            marks.written = True

    def orientations(self) -> dict[Orientation, Standing]:
        found = defaultdict(list)
        for case, marks in self.cases.items():
            if case.orientation:
                found[case.orientation].append(marks)
        standings = {orientation: _standing(marks) for orientation, marks in found.items()}
        for case in self._doubts:
            is_unknown = self._is_left_out(case, case.area)
            if case.orientation and is_unknown and standings[case.orientation] is Standing.RIGHT:
                standings[case.orientation] = Standing.NOT_KNOWN
        return standings

    def credits(self, points: Mapping[Area, float] = POINTS) -> dict[Area, Credit]:
        credits = {}
        for area, most in points.items():
            shares = self._shares(area, points)
            earned = [share for share, passes in shares.values() if passes]
            rounded = _rounded(most, sum(earned, Fraction()), points)
            credits[area] = Credit(rounded, most, len(earned), len(shares))
        return credits

    def ceiling(
        self, points: Mapping[Area, float], least: float, shared: Iterable[set[Method]]
    ) -> float:
        """The most that can be earned if each method with an error loses at least `least`.

        The methods of a group in `shared` count as one. A method whose area has no points is
        not asked for, and is exempt.
        """
        losses = dict[Method, Fraction]()
        for area, most in points.items():
            for case, (share, passes) in self._shares(area, points).items():
                if not passes and points.get(case.area):
                    losses[case.method] = losses.get(case.method, 0) + share * Fraction(str(most))
        together = [
            sum((losses.pop(method) for method in group if method in losses), Fraction())
            for group in shared
            if group & losses.keys()
        ]
        lost = [max(least, _floored(loss, points)) for loss in (*together, *losses.values())]
        return round(sum(points.values()) - sum(lost), 6)

    def extra_credit(self, most: float, points: Mapping[Area, float]) -> Credit:
        """For a card of the extra pieces alone. A case counts if nothing at all is wrong in it."""
        left_out = self.left_out()
        cases = [m for case, m in self.cases.items() if not (m.is_flawless and case in left_out)]
        passed = sum(marks.is_flawless for marks in cases)
        share = Fraction(passed, len(cases) or 1)
        return Credit(_rounded(most, share, points), most, passed, len(cases))

    def _shares(self, area: Area, points: Collection[Area]) -> dict[Case, tuple[Fraction, bool]]:
        """Each case's share of an area, and whether it earns that."""
        parts = [area] if area in _METHOD_AREAS else [k for k in _METHOD_AREAS if k in points]
        shares: dict[Case, tuple[Fraction, bool]] = {}
        for part in parts:
            weight = Fraction(POINTS[part], sum(POINTS[each] for each in parts))
            passes = self._passes(part, area)
            shares |= {case: (weight / len(passes), passed) for case, passed in passes.items()}
        return shares

    def _passes(self, part: Area, area: Area) -> dict[Case, bool]:
        """Whether each case of the methods in `part` earns its share of `area`.

        An empty remove_full_rows() is right whenever no row is full. It earns nothing for that
        until it also passes a case in which a row goes. One that only returns the wrong number
        fails one case, and no more if it fails some already: a wrong board hides the number.
        """
        cases = {case: marks for case, marks in self.cases.items() if case.area is part}
        has_work = {case.method for case in cases if not case.idle}
        cases = {case: marks for case, marks in cases.items() if not self._is_left_out(case, area)}
        working = {c.method for c, marks in cases.items() if not c.idle and marks.earns(area)}
        idling = has_work - working
        passes = {c: marks.earns(area) and c.method not in idling for c, marks in cases.items()}
        miscounted = [case for case, marks in cases.items() if marks.miscounts]
        if miscounted and area is part and all(passes.values()):
            passes[miscounted[0]] = False
        return passes


def _rounded(most: float, share: Fraction, points: Mapping[Area, float]) -> float:
    """A share of `most` points, rounded down so that full marks mean no error."""
    return most if share == 1 else _floored(Fraction(str(most)) * share, points)


def _floored(number: Fraction, points: Mapping[Area, float]) -> float:
    """To whole points. For a small total, to tenths or hundredths: a step is at most 1% of it."""
    total = sum(points.values())
    if total >= 100:
        return floor(number)
    steps = 10 if total >= 10 else 100  # to a point
    return floor(number * steps) / steps


def _standing(marks: list[Marks]) -> Standing:
    if all(each.right for each in marks):
        return Standing.RIGHT
    return Standing.WRONG if any(each.written for each in marks) else Standing.NOT_WRITTEN
