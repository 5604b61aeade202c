"""Points for each area, in proportion to the cases that a class gets right.

A case earns its share of its method's area if every call of it is right. It earns a share of the
two memory areas if it is right *and* sound in that respect: otherwise a mistake that hid a leak
would earn points. So one more occurrence can only lose cases, and never win one.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from enum import StrEnum
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from tetris.homework.assignment import POINTS, Area
from tetris.homework.judge.cases import AREA_OF_METHOD, THE_COUNT, Case, Orientation
from tetris.homework.judge.evidence import ABOUT_SAFETY, ABOUT_SIZES, Evidence, Occurrence
from tetris.homework.judge.settings import Settings
from tetris.memory.model.mistake import Kind, Variety
from tetris.script.calls import Method

MEMORY_AREAS = (Area.SIZES, Area.SAFETY)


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


def failures(occurrence: Occurrence) -> Iterator[tuple[Case, Area]]:
    """Each case that an error fails, with an area in which it does."""
    mistake, case = occurrence.mistake, occurrence.prepared_by or occurrence.case
    is_rows = case.method is Method.REMOVE_FULL_ROWS
    if is_rows and mistake.miscounts:
        yield from ((THE_COUNT, area) for area in (case.area, *MEMORY_AREAS))
    if mistake.spoils and not (is_rows and Kind.WRONG_RESULT in (mistake.kind, mistake.beside)):
        yield from ((case, area) for area in (case.area, *MEMORY_AREAS))
    if mistake.kind in ABOUT_SIZES:
        yield case, Area.SIZES
    if mistake.kind in ABOUT_SAFETY or mistake.kind is Kind.OVERSIZED_ARRAY:
        yield case, Area.SAFETY  # spare cells can hide an overrun


def _apart(causes: Mapping[Area, set[Hashable]]) -> Iterator[tuple[Area, ...]]:
    """Each set of areas in which every one can be given a cause of its own."""
    sets = [areas for size in range(len(causes) + 1) for areas in combinations(causes, size)]
    crowded = [
        set(each) for each in sets if len({c for area in each for c in causes[area]}) < len(each)
    ]
    return (areas for areas in sets if not any(each <= set(areas) for each in crowded))


class Scorecard:
    """Which cases earn their share of which areas."""

    def __init__(self, evidence: Evidence, settings: Settings) -> None:
        self._cases, self._settings = evidence.cases, settings
        self._points, forgiven = settings.assignment.points, settings.forgiven
        self.errors = [each for each in evidence.occurrences if each.mistake.kind not in forgiven]
        self._failed = {failure for each in self.errors for failure in failures(each)}
        self._failed |= set(self._idle_failures())

    def credits(self) -> dict[Area, Credit]:
        credits = {}
        for area, most in self._points.items():
            shares = self._shares(area)
            earned = [share for case, share in shares.items() if (case, area) not in self._failed]
            points = self._rounded(most, sum(earned, Fraction()))
            credits[area] = Credit(points, most, len(earned), len(shares))
        return credits

    def ceiling(self, least: float) -> float:
        """The most that can be earned, if the errors of an area's methods cost at least `least`.

        Areas whose only errors are slips on the same few lines pay that once for each line. An area
        with no points is not asked for, and is exempt.
        """
        losses = dict[Area, Fraction]()
        for area, most in self._points.items():
            for case, share in self._shares(area).items():
                if (case, area) in self._failed and self._points[case.area]:
                    losses[case.area] = losses.get(case.area, 0) + share * Fraction(str(most))
        lost = {area: self._settings.rounded_down(loss) for area, loss in losses.items()}
        causes = {area: set[Hashable]() for area in lost}
        for each in self.errors:
            if (area := (each.prepared_by or each.case).area) in causes:
                causes[area].add(each.line or area)
        shortfalls = (sum(max(0, least - lost[area]) for area in areas) for areas in _apart(causes))
        return sum(self._points.values()) - sum(lost.values()) - max(shortfalls)

    def extra_credit(self, most: float) -> Credit:
        """For a card of the extra pieces alone. A case counts if nothing at all is wrong in it."""
        passed = len(set(self._cases) - {case for case, _ in self._failed})
        share = Fraction(passed, len(self._cases) or 1)
        return Credit(self._rounded(most, share), most, passed, len(self._cases))

    def orientations(self) -> dict[Orientation, Standing]:
        standings = {case.orientation: Standing.RIGHT for case in self._cases if case.orientation}
        for orientation in standings:
            wrong = [e for e in self.errors if e.case.orientation == orientation]
            wrong = [each for each in wrong if each.mistake.spoils and not each.prepared_by]
            proved = [each for each in wrong if each.is_proved]
            is_idle = all(each.mistake.variety is Variety.NOTHING_DONE for each in proved)
            cases = {case for case in self._cases if case.orientation == orientation}
            if is_idle and cases == {each.case for each in proved}:
                standings[orientation] = Standing.NOT_WRITTEN
            elif wrong:
                standings[orientation] = Standing.WRONG if proved else Standing.NOT_KNOWN
        return standings

    def _idle_failures(self) -> Iterator[tuple[Case, Area]]:
        """An empty method is right where there is nothing to do. That alone earns nothing."""
        for idle in (case for case in self._cases if case.idle):
            others = [case for case in self._cases if case.method is idle.method and not case.idle]
            for area in (idle.area, *MEMORY_AREAS):
                if others and all((case, area) in self._failed for case in others):
                    yield idle, area

    def _shares(self, area: Area) -> dict[Case, Fraction]:
        """A memory area holds the cases of all the others, with those areas' usual weights."""
        parts = self._points.keys() & AREA_OF_METHOD.values() if area in MEMORY_AREAS else {area}
        cases = [case for case in self._cases if case.area in parts]
        counts, whole = Counter(case.area for case in cases), sum(POINTS[part] for part in parts)
        each = {part: Fraction(POINTS[part], whole * count) for part, count in counts.items()}
        return {case: each[case.area] for case in cases}

    def _rounded(self, most: float, share: Fraction) -> float:
        """A share of `most` points, rounded down so that full marks mean no error."""
        return most if share == 1 else self._settings.rounded_down(Fraction(str(most)) * share)
