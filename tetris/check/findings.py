"""The mistakes that the checker knows, and what it reports of them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tetris.calls import ASSIGN, COPY, NEW, QUERIES, WIDTH_CHANGES, Call

ERRORS = {
    "no-submission": "Nothing to check",
    "compile-error": "The code does not compile",
    "missing-method": "A method is missing",
    "missing-field": "A field is missing",
    "wrong-shape": "A piece has the wrong shape, letter or column",
    "overwrites-square": "A piece lands too low and overwrites a square",
    "lands-too-low": "A piece lands too low",
    "lands-too-high": "A piece lands too high",
    "wrong-squares": "Squares are lost or misplaced",
    "wrong-rows": "The wrong rows are removed",
    "air-on-top": "Air is left on top of a column",
    "wrong-width": "The width is wrong",
    "wrong-result": "A method returns the wrong value",
    "wrong-print": "The print is wrong",
    "shared-array": "An array is shared, so a change to one place shows in another",
    "oversized-array": "An array is larger than its height or width",
    "undersized-array": "An array is smaller than its height or width",
    "uninitialised": "A cell, height or pointer is left uninitialised",
    "leak": "Memory leak: an array is never freed",
    "double-free": "Double free: an array is freed twice",
    "out-of-bounds": "Out-of-bounds access",
    "use-after-free": "An array is used after it is freed",
    "bad-free": "Memory is freed in the wrong way",
    "crash": "Crash",
    "hang": "Hang: a call never returns",
    "memory-limit": "It runs out of memory",
}
NOTES = {
    "empty-array": "A zero-length array stands for null",
    "stale-pointer": "An empty column's pointer is not null",
    "recopied": "A column that did not change is copied",
    "spare-capacity": "Python keeps spare room in an array",
    "resized-in-place": "An array is resized in place, not reallocated",
}
TITLES = ERRORS | NOTES

SIZES, SAFETY, LIFETIME = "exact sizes", "memory safety", "clear, copy and destroy"
BASICS, WIDTHS = "constructor and queries", "width changes"
POINTS = {
    BASICS: 10,
    "add_piece": 25,
    "remove_full_rows": 20,
    WIDTHS: 15,
    LIFETIME: 10,
    SIZES: 10,
    SAFETY: 10,
}
AREA_OF_METHOD = {
    **dict.fromkeys((NEW, *QUERIES, "print"), BASICS),
    "add_piece": "add_piece",
    "remove_full_rows": "remove_full_rows",
    **dict.fromkeys(WIDTH_CHANGES, WIDTHS),
    **dict.fromkeys(("clear", "destroy", COPY, ASSIGN), LIFETIME),
}
_AREA_OF_KIND = {
    **dict.fromkeys(("oversized-array", "undersized-array", *NOTES), SIZES),
    **dict.fromkeys(
        ("uninitialised", "leak", "double-free", "out-of-bounds", "use-after-free", "bad-free"),
        SAFETY,
    ),
}


class Symptom(NamedTuple):
    """Something wrong after the last of `calls`."""

    kind: str
    detail: str
    calls: tuple[Call, ...] = ()
    where: Any = ()  # a place in the source, in the driver's own terms
    prints: tuple[str, str] | None = None  # expected and actual
    wrong_board: bool = False  # the call gave the wrong squares, or never returned
    beside: str = ""  # for a fault, what else was wrong after the same call

    @property
    def method(self) -> str:
        return self.calls[-1].method

    @property
    def areas(self) -> set[str]:
        own = AREA_OF_METHOD[self.method]
        return {_AREA_OF_KIND.get(self.kind, own), *([own] if self.wrong_board else [])}


class SourceLine(NamedTuple):
    file: str
    line: int
    text: str


@dataclass(frozen=True)
class Finding:
    kind: str
    detail: str
    areas: frozenset[str] = frozenset(POINTS)
    severity: str = "error"
    script: str = ""
    source: SourceLine | None = None
    prints: tuple[str, str] | None = None

    @property
    def message(self) -> str:
        return f"{TITLES[self.kind]}. {self.detail}"


class Unrunnable(Exception):
    """The submission cannot be played at all."""

    def __init__(self, kind: str, detail: str, source: SourceLine | None = None) -> None:
        self.finding = Finding(kind, detail, source=source)


@dataclass
class Result:
    path: str
    findings: list[Finding] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # how it was checked
    games: int = 0
    random_games: int = 0
    exercised: set[str] = field(default_factory=set)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def passed(self) -> bool:
        return not self.errors

    def points(self) -> dict[str, int]:
        """An area earns its points if it was really tried, and has no error."""
        earned = self.exercised.difference(*(finding.areas for finding in self.errors))
        return {area: points * (area in earned) for area, points in POINTS.items()}
