"""Points, in proportion to the cases that a class gets right.

Every submission meets the same calls from the same right boards. A case earns its share of its
method's area if every call of it is right. It earns a share of the two memory areas if it is
right *and* sound in that respect: otherwise a mistake that hid a leak would earn points. So one
more mistake can only lose cases, and mending one never lowers the score.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from math import floor
from typing import NamedTuple

from tetris.check.cases import AREA_OF_METHOD, Area, Case, Orientation
from tetris.check.symptoms import ABOUT_SAFETY, ABOUT_SIZES, NOTES, Symptom, Variety

POINTS = {
    Area.BASICS: 10,
    Area.ADD_PIECE: 25,
    Area.ROWS: 20,
    Area.WIDTHS: 15,
    Area.LIFETIME: 10,
    Area.SIZES: 10,
    Area.SAFETY: 10,
}
_METHOD_AREAS = tuple(dict.fromkeys(AREA_OF_METHOD.values()))


class Standing(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    NOT_WRITTEN = "not written"


class Credit(NamedTuple):
    points: float
    most: float
    cases_passed: int = 0
    cases: int = 0


@dataclass(slots=True)
class Marks:
    right: bool = True
    exact: bool = True
    safe: bool = True
    written: bool = False

    def earns(self, area: Area) -> bool:
        return self.right and {Area.SIZES: self.exact, Area.SAFETY: self.safe}.get(area, True)


class Scorecard:
    def __init__(self, strict: bool = False) -> None:
        self.cases: dict[Case, Marks] = defaultdict(Marks)
        self._forgiven = frozenset() if strict else NOTES

    def record(self, case: Case, symptoms: Iterable[Symptom] | None) -> None:
        """None is for a call that could not be made."""
        marks = self.cases[case]
        if symptoms is None:
            marks.right = False
            return
        written = True
        for symptom in symptoms:
            if symptom.kind not in self._forgiven:
                marks.right &= not symptom.spoils
                marks.exact &= symptom.kind not in ABOUT_SIZES
                marks.safe &= symptom.kind not in ABOUT_SAFETY
                written &= symptom.variety is not Variety.NOTHING_DONE
        marks.written |= written

    def orientations(self) -> dict[Orientation, Standing]:
        found = defaultdict(list)
        for case, marks in self.cases.items():
            if case.orientation:
                found[case.orientation].append(marks)
        return {orientation: _standing(marks) for orientation, marks in found.items()}

    def credits(self, points: Mapping[Area, float] = POINTS) -> dict[Area, Credit]:
        """Rounded down, so that full marks mean that every case passed."""
        credits = {}
        for area, most in points.items():
            parts = [area] if area in _METHOD_AREAS else _METHOD_AREAS
            passes = {part: self._passes(part, area) for part in parts}
            share = sum(
                Fraction(sum(passed), len(passed) or 1) * POINTS[part]
                for part, passed in passes.items()
            ) / sum(POINTS[part] for part in parts)
            every = [each for passed in passes.values() for each in passed]
            credits[area] = Credit(floor(Fraction(most) * share), most, sum(every), len(every))
        return credits

    def _passes(self, part: Area, area: Area) -> list[bool]:
        cases = {case: marks for case, marks in self.cases.items() if case.area is part}
        # Doing nothing when nothing is to be done counts once the method does something right.
        working = {
            case.method for case, marks in cases.items() if marks.earns(area) and not case.idle
        }
        return [marks.earns(area) and case.method in working for case, marks in cases.items()]


def _standing(marks: list[Marks]) -> Standing:
    if all(each.right for each in marks):
        return Standing.RIGHT
    return Standing.WRONG if any(each.written for each in marks) else Standing.NOT_WRITTEN
